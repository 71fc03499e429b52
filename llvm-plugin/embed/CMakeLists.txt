jitspec_library(jitspec-embed
  SOURCES
    ApproximateDivision.cpp
    Embedding.cpp
    GpuConversions.cpp
    KernelAttributes.cpp
    Libdevice.cpp
    LinkMarker.cpp
    LocalStubs.cpp
    Managed.cpp
    PureMath.cpp
    PureVirtual.cpp
    Relocatable.cpp
    Replaceable.cpp
    SurfaceReads.cpp
    Thunks.cpp
    WideConversions.cpp
  USES jitspec-ir-support)
