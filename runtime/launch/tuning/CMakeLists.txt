jitspec_library(jitspec-tuning
  SOURCES
    Guard.cpp
    Measurer.cpp
    PollList.cpp
    RouteTable.cpp
    Specializer.cpp
    VariantSet.cpp
  USES jitspec-modules)
