jitspec_library(jitspec-support
  SOURCES
    FileIO.cpp
    InstallPrefix.cpp
    SharedLibrary.cpp
  USES ${CMAKE_DL_LIBS})
