jitspec_library(jitspec-ptx
  SOURCES
    JoinPtx.cpp
    PtxText.cpp
    Registers.cpp
  USES jitspec-format)
