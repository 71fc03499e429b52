jitspec_library(jitspec-toolkit
  SOURCES
    Assembler.cpp
    HostCompiler.cpp
    NvJitLink.cpp
    NvrtcLibrary.cpp
    Ptxas.cpp
    ResourceReport.cpp
    Scratch.cpp
    Toolkit.cpp
  USES jitspec-format)
target_link_libraries(jitspec-toolkit PRIVATE jitspec-cuda-headers)
set_source_files_properties(Toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS JITSPEC_CUDA_ROOT="${JITSPEC_CUDA_ROOT}")
