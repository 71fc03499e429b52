jitspec_library(jitspec-ir-support
  SOURCES
    BitCounts.cpp
    DeviceModule.cpp
    EarlyResults.cpp
    Effects.cpp
    Inliner.cpp
    Isolate.cpp
    LocalTables.cpp
    Parameters.cpp
    RelaxedSwaps.cpp
    SoleCalls.cpp
    StructCopies.cpp
    Unrolling.cpp
  USES jitspec-format)
