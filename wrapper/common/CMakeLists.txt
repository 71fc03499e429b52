jitspec_library(jitspec-wrapper-common
  SOURCES Installation.cpp PtxChoice.cpp
  USES jitspec-backend jitspec-ptx jitspec-toolkit)
