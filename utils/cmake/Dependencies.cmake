# Finds LLVM and the CUDA toolkit. utils/setup installs both where missing.

# conda's compiler has a C library of its own, which the system's libraries do
# not fit. So they all come from its environment.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH CompilerFolder)
cmake_path(GET CompilerFolder PARENT_PATH CompilerPrefix)
if(IS_DIRECTORY "${CompilerPrefix}/conda-meta")
  set(JITSPEC_CONDA_ROOT "${CompilerPrefix}" CACHE INTERNAL
    "The conda environment that the tools come from")
  list(PREPEND CMAKE_PREFIX_PATH "${JITSPEC_CONDA_ROOT}")
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
set(JITSPEC_STOCK_CLANG "${LLVM_TOOLS_BINARY_DIR}/clang++" CACHE INTERNAL
  "What the tests and benchmarks compare with")

find_path(JITSPEC_CUDA_ROOT bin/ptxas
  HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda "${PROJECT_BINARY_DIR}/cuda"
  DOC "The CUDA 13 toolkit")
set(CudartVersion "")
if(EXISTS "${JITSPEC_CUDA_ROOT}/include/cuda_runtime_api.h")
  file(STRINGS "${JITSPEC_CUDA_ROOT}/include/cuda_runtime_api.h" CudartVersion
    REGEX "^#define +CUDART_VERSION +13[0-9][0-9][0-9]")
endif()
if(NOT CudartVersion)
  message(FATAL_ERROR "No CUDA 13 toolkit at '${JITSPEC_CUDA_ROOT}'. Name one "
    "with -DJITSPEC_CUDA_ROOT=, or run utils/setup to install one.")
endif()

add_library(jitspec-cuda-headers INTERFACE)
target_include_directories(jitspec-cuda-headers SYSTEM INTERFACE
  "${JITSPEC_CUDA_ROOT}/include")
