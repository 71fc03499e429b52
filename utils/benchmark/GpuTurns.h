#ifndef JITSPEC_BENCHMARK_GPUTURNS_H
#define JITSPEC_BENCHMARK_GPUTURNS_H

/// From now on, uses the GPU only while holding a lock on \p LockFile.
bool takeTurns(const char *LockFile);

#endif
