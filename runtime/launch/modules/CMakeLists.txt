jitspec_library(jitspec-modules
  SOURCES
    ForeignCode.cpp
    Home.cpp
    KernelRecords.cpp
    LoadedObject.cpp
    Module.cpp
    Registry.cpp
    StandIn.cpp
  USES jitspec-client jitspec-gpu jitspec-hook-abi)
