jitspec_unittest(Format USES jitspec-format)
