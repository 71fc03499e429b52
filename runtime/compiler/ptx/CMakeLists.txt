jitspec_library(jitspec-ptx
  SOURCES
    JoinPtx.cpp
    Overlap.cpp
    Streaming.cpp
    PtxText.cpp
    Registers.cpp
  USES jitspec-format)
