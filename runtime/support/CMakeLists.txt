jitspec_library(jitspec-support
  SOURCES
    FileIO.cpp
    FindClang.cpp
    InstallPrefix.cpp
    SharedLibrary.cpp
  USES ${CMAKE_DL_LIBS})
set_property(SOURCE InstallPrefix.cpp PROPERTY COMPILE_DEFINITIONS
  JITSPEC_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
