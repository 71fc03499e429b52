jitspec_library(jitspec-ptx
  SOURCES
    JoinPtx.cpp
    Overlap.cpp
    PtxText.cpp
    Registers.cpp
    Streaming.cpp
  USES jitspec-format)
