jitspec_library(jitspec-graphs
  SOURCES
    GraphTable.cpp
    GraphTimer.cpp
    TunedGraph.cpp
  USES jitspec-state)
