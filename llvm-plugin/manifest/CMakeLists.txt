jitspec_library(jitspec-manifest
  SOURCES
    AccessBounds.cpp
    CalledPointers.cpp
    Cells.cpp
    ComputeManifest.cpp
    ContentHasher.cpp
    Demand.cpp
    Fields.cpp
    Flatten.cpp
    Footprint.cpp
    Hazards.cpp
    Mergeable.cpp
    Remarks.cpp
    ValueBounds.cpp
    Variables.cpp
  USES jitspec-rounding)
