jitspec_library(jitspec-compiler
  SOURCES
    Assembler.cpp
    BodyBitcode.cpp
    BodyCompiler.cpp
    BodyEntry.cpp
    BodyLibrary.cpp
    BodyLinker.cpp
    BodySource.cpp
    BodyTypes.cpp
    CalleeLinker.cpp
    Compiler.cpp
    Decompress.cpp
    DeviceTarget.cpp
    ImageBuilder.cpp
    IncludedHeaders.cpp
    JoinPtx.cpp
    LibraryLinker.cpp
    Lowering.cpp
    NvJitLink.cpp
    NvrtcLibrary.cpp
    Optimizer.cpp
    Ptxas.cpp
    PtxText.cpp
    Recipe.cpp
    Registers.cpp
    Scratch.cpp
    SharedVariables.cpp
    Specialize.cpp
    Stages.cpp
    Toolkit.cpp
  USES jitspec-format jitspec-passes)
target_link_libraries(jitspec-compiler PRIVATE
  jitspec-cuda-headers zstd::libzstd_shared ${CMAKE_DL_LIBS})
set_source_files_properties(Toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS JITSPEC_CUDA_ROOT="${JITSPEC_CUDA_ROOT}")

set_source_files_properties(BodySource.cpp PROPERTIES
  COMPILE_DEFINITIONS JITSPEC_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")

# For a program that links LLVM statically.
set(JITSPEC_COMPILER_LLVM_COMPONENTS
  BitReader BitWriter Linker NVPTXCodeGen NVPTXDesc NVPTXInfo Passes
  CACHE INTERNAL "")
