jitspec_library(jitspec-tuning
  SOURCES
    Chronicler.cpp
    Guard.cpp
    Measurer.cpp
    MemoryMonitor.cpp
    PollList.cpp
    Replayer.cpp
    RouteTable.cpp
    Specializer.cpp
    SpecializerNodes.cpp
    VariantSet.cpp
    Verifier.cpp
  USES jitspec-modules)
