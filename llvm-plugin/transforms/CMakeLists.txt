jitspec_library(jitspec-transforms
  SOURCES
    ApplyFacts.cpp
    CertainReads.cpp
    Distinct.cpp
    EdgeCases.cpp
    ExactMath.cpp
    LoadAhead.cpp
    MemoryFacts.cpp
    MemoryGuard.cpp
    MergeBlocks.cpp
    Reciprocals.cpp
    Regroup.cpp
    RepeatLoops.cpp
    ShiftDivisions.cpp
    WrapIntegers.cpp
  USES jitspec-manifest)
