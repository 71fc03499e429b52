jitspec_unittest(Policy USES jitspec-policy)
