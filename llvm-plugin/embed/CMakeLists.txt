jitspec_library(jitspec-embed
  SOURCES
    ApproximateDivision.cpp
    Embedding.cpp
    KernelAttributes.cpp
    Libdevice.cpp
    LinkMarker.cpp
    LocalStubs.cpp
    Managed.cpp
    NarrowConversions.cpp
    PureVirtual.cpp
    Relocatable.cpp
    Replaceable.cpp
    WideConversions.cpp
  USES jitspec-ir-support)
