jitspec_unittest(Compiler USES jitspec-cache jitspec-compiler LLVM)
target_include_directories(CompilerTests PRIVATE .)
