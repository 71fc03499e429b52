jitspec_library(jitspec-editions
  SOURCES
    Edition.cpp
    Editions.cpp
    Replacements.cpp
    SuppliedCode.cpp
  USES jitspec-state)
