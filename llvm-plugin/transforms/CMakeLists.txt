jitspec_library(jitspec-transforms
  SOURCES
    ApplyFacts.cpp
    CertainReads.cpp
    Distinct.cpp
    EdgeCases.cpp
    ExactMath.cpp
    MemoryFacts.cpp
    MemoryGuard.cpp
    MergeBlocks.cpp
    ShiftDivisions.cpp
    WrapIntegers.cpp
  USES jitspec-manifest)
