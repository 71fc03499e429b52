jitspec_library(jitspec-embed
  SOURCES
    Embedding.cpp
    LinkMarker.cpp
    Managed.cpp
    PureVirtual.cpp
    Relocatable.cpp
    Replaceable.cpp
  USES jitspec-ir-support)
