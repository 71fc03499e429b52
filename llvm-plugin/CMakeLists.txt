jitspec_library(jitspec-passes
  SOURCES
    ApplyFacts.cpp
    CalledPointers.cpp
    CheckFacts.cpp
    ComputeManifest.cpp
    ContentHasher.cpp
    Demand.cpp
    DeviceModule.cpp
    Distinct.cpp
    EdgeCases.cpp
    Effects.cpp
    Embedding.cpp
    ExactMath.cpp
    Fields.cpp
    Flatten.cpp
    Hazards.cpp
    Isolate.cpp
    Managed.cpp
    MergeBlocks.cpp
    Parameters.cpp
    PureVirtual.cpp
    Relocatable.cpp
    Remarks.cpp
    Replaceable.cpp
    ShiftDivisions.cpp
    Variables.cpp
  USES jitspec-format)

add_library(JitSpecPlugin MODULE Plugin.cpp)
target_link_libraries(JitSpecPlugin PRIVATE jitspec-passes LLVM)
set_target_properties(JitSpecPlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")
