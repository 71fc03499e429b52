// Libraries linked without the flag call CUDA unseen. Some facts can be guarded
// only while no such library is able to make the calls that would break them.
// The dynamic string tables of the loaded objects tell.

#ifndef JITSPEC_LAUNCH_FOREIGNCODE_H
#define JITSPEC_LAUNCH_FOREIGNCODE_H

namespace jitspec {

/// Whether unhooked code could write a variable that was registered with us.
bool foreignCodeMayWriteSymbols();

/// Whether unhooked code could change an instantiated graph.
bool foreignCodeMayEditGraphs();

} // namespace jitspec

#endif
