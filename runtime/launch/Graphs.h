// The program's instantiated graphs that are being tuned; see TunedGraph.h.

#ifndef JITSPEC_LAUNCH_GRAPHS_H
#define JITSPEC_LAUNCH_GRAPHS_H

#include "Context.h"

namespace jitspec {

/// \p Exec has just been made from \p Graph, and the program has yet to see it.
void startTuningGraph(const Cudart &Runtime, CUgraphExec Exec, CUgraph Graph,
                      uint64_t Flags);

/// The program is about to change \p Exec.
void stopTuningGraph(CUgraphExec Exec);
/// ... or to destroy it.
void forgetGraph(CUgraphExec Exec);

/// Returns true if it has run the graph's work, so that \p Exec must not be
/// launched.
bool launchGraphForTuning(Context &Where, CUgraphExec Exec,
                          StreamRecord &Record, CurrentStream &Stream);

} // namespace jitspec

#endif
