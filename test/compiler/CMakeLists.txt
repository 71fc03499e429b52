jitspec_unittest(Compiler USES jitspec-cache jitspec-compiler LLVM)
