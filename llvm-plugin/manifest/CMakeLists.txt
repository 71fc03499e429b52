jitspec_library(jitspec-manifest
  SOURCES
    CalledPointers.cpp
    ComputeManifest.cpp
    ContentHasher.cpp
    Demand.cpp
    Fields.cpp
    Flatten.cpp
    Footprint.cpp
    Hazards.cpp
    Mergeable.cpp
    Remarks.cpp
    Variables.cpp
  USES jitspec-embed)
