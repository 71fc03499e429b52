jitspec_library(jitspec-graphs
  SOURCES
    GraphTable.cpp
    TunedGraph.cpp
  USES jitspec-state)
