jitspec_library(jitspec-policy
  SOURCES FactChooser.cpp Profile.cpp Race.cpp Tuner.cpp
  USES jitspec-format)
