# Finds LLVM and the CUDA toolkit.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)

find_path(JITSPEC_CUDA_ROOT bin/ptxas
  HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda "${PROJECT_BINARY_DIR}/cuda"
  DOC "The CUDA 13 toolkit" REQUIRED)

add_library(jitspec-cuda-headers INTERFACE)
target_include_directories(jitspec-cuda-headers SYSTEM INTERFACE
  "${JITSPEC_CUDA_ROOT}/include")
