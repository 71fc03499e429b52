jitspec_unittest(Worker USES jitspec-supplier)
