jitspec_library(jitspec-rounding
  SOURCES
    Approximations.cpp
    Flushing.cpp
    Fusion.cpp
    MaybeConstant.cpp
    RoundOnce.cpp
  USES jitspec-embed)
