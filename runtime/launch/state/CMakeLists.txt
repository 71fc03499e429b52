jitspec_library(jitspec-state
  SOURCES
    Context.cpp
    Dispatch.cpp
    KernelInstance.cpp
    Process.cpp
    ThreadState.cpp
  USES jitspec-tuning)
