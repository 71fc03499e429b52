jitspec_library(jitspec-compiler
  SOURCES
    Assembler.cpp
    Compiler.cpp
    DeviceTarget.cpp
    ImageBuilder.cpp
    NvJitLink.cpp
    Optimizer.cpp
    Ptxas.cpp
    Recipe.cpp
    Scratch.cpp
    Specializer.cpp
    Toolkit.cpp
  USES jitspec-format jitspec-passes)
target_link_libraries(jitspec-compiler PRIVATE
  jitspec-cuda-headers zstd::libzstd_shared ${CMAKE_DL_LIBS})
set_source_files_properties(Toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS JITSPEC_CUDA_ROOT="${JITSPEC_CUDA_ROOT}")

# For a program that links LLVM statically.
set(JITSPEC_COMPILER_LLVM_COMPONENTS
  BitReader BitWriter Linker NVPTXCodeGen NVPTXDesc NVPTXInfo Passes
  CACHE INTERNAL "")
