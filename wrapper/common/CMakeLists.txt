jitspec_library(jitspec-wrapper-common
  SOURCES Installation.cpp PtxChoice.cpp
  USES jitspec-backend jitspec-ptx jitspec-toolkit)
set_property(SOURCE Installation.cpp PROPERTY COMPILE_DEFINITIONS
  JITSPEC_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
