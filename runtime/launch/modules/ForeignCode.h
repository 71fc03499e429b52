// The driver's calls are not hooked, nor are those of a library that has none
// of our code. Some things are safe only while no loaded code is able to make
// certain calls unseen. The names that each loaded object imports or holds
// tell.

#ifndef JITSPEC_LAUNCH_FOREIGNCODE_H
#define JITSPEC_LAUNCH_FOREIGNCODE_H

#include "LoadGate.h"

namespace jitspec {

/// Whether unhooked code could change an instantiated graph.
bool foreignCodeMayEditGraphs();

/// Whether it could make a stream wait for the host, and whether any code could
/// capture a stream.
LoadGate::Unseen findUnseenStreamCalls();

} // namespace jitspec

#endif
