jitspec_library(jitspec-ir-support
  SOURCES
    DeviceModule.cpp
    Effects.cpp
    Inliner.cpp
    Isolate.cpp
    Parameters.cpp
    SoleCalls.cpp
    StructCopies.cpp
    Unrolling.cpp
  USES jitspec-format)
