jitspec_library(jitspec-ir-support
  SOURCES
    DeviceModule.cpp
    Effects.cpp
    Isolate.cpp
    Parameters.cpp
  USES jitspec-format)
