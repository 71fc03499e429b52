// The runtime's only global state. Hooks and the C API start from here, and
// hand each part what it needs. Nothing here is ever destroyed, because
// programs launch kernels from exit handlers and workers answer at any time.

#ifndef JITSPEC_LAUNCH_ROOTS_H
#define JITSPEC_LAUNCH_ROOTS_H

#include "Editions.h"
#include "GraphTable.h"
#include "Process.h"
#include "Services.h"
#include "ThreadState.h"

namespace jitspec {

struct Roots {
  Replacements Supplied;
  Process State{[this](const EditionSource::Base &From) {
                  return std::make_unique<Editions>(From, Supplied);
                },
                [this] { Graphs.flush(); }};
  GraphTable Graphs;
  const double Began = steadyNow();
};

/// Made before main, when the first module is registered.
inline Roots &roots() {
  static auto *Instance = new Roots;
  return *Instance;
}

/// Made at the first CUDA call, so that main can still set the environment.
inline Services &services() {
  static auto *Instance = new Services(roots().Began);
  return *Instance;
}

/// See ThreadState::enter.
inline ThreadState::View *enterContext(const Cudart &Runtime) {
  return ThreadState::enter(roots().State, services(), Runtime);
}

} // namespace jitspec

#endif
