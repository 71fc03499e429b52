jitspec_library(jitspec-gpu
  SOURCES
    Brake.cpp
    CellReader.cpp
    Driver.cpp
    LoadGate.cpp
    Prototype.cpp
    Rehearsal.cpp
    StreamTracker.cpp
    TimedGraph.cpp
    Variant.cpp
  USES jitspec-format jitspec-cuda-headers)
# This folder knows only the driver. These include guards leave cudart's headers
# empty.
target_compile_definitions(jitspec-gpu PRIVATE
  __CUDA_RUNTIME_API_H__ __DRIVER_TYPES_H__)
