jitspec_unittest(Compiler USES jitspec-compiler LLVM)
