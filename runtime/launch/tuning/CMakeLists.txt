jitspec_library(jitspec-tuning
  SOURCES
    Guard.cpp
    Measurer.cpp
    MemoryMonitor.cpp
    PollList.cpp
    RouteTable.cpp
    Specializer.cpp
    VariantSet.cpp
    Verifier.cpp
  USES jitspec-modules)
