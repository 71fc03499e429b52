jitspec_library(jitspec-compiler
  SOURCES
    BodyCompiler.cpp
    Compiler.cpp
    Lowering.cpp
    Specialize.cpp
    Stages.cpp
  USES jitspec-body-linker jitspec-transforms)

# For a program that links LLVM statically.
set(JITSPEC_COMPILER_LLVM_COMPONENTS
  BitReader BitWriter Linker NVPTXCodeGen NVPTXDesc NVPTXInfo Passes
  CACHE INTERNAL "")
