jitspec_library(jitspec-body-linker
  SOURCES
    BodyBitcode.cpp
    BodyEntry.cpp
    BodyLibrary.cpp
    BodyLinker.cpp
    BodySource.cpp
    BodyTypes.cpp
    CalleeLinker.cpp
    IncludedHeaders.cpp
    LibraryLinker.cpp
    SharedVariables.cpp
  USES jitspec-backend jitspec-ptx jitspec-toolkit)
