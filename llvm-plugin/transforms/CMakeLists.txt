jitspec_library(jitspec-transforms
  SOURCES
    ApplyFacts.cpp
    Distinct.cpp
    EdgeCases.cpp
    ExactMath.cpp
    MergeBlocks.cpp
    ShiftDivisions.cpp
  USES jitspec-manifest)
