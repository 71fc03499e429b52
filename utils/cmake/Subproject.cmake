# What FetchContent or add_subdirectory gets. jitspec is a tool of the build: it
# must be optimized and match its clang, whatever compiler and flags the project
# has. So it is built apart, and then used as an install would be.

include(ExternalProject)
include("${CMAKE_CURRENT_LIST_DIR}/package/JitSpecFunctions.cmake")

set(Prefix "${CMAKE_CURRENT_BINARY_DIR}/jitspec")
set(Settings "-DCMAKE_CXX_COMPILER_LAUNCHER:STRING=${CMAKE_CXX_COMPILER_LAUNCHER}")
foreach(Name IN ITEMS LLVM_DIR JITSPEC_CUDA_ROOT)
  if(${Name})
    list(APPEND Settings "-D${Name}:PATH=${${Name}}")
  endif()
endforeach()
if(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT AND NOT JITSPEC_CUDA_ROOT)
  list(APPEND Settings
    "-DJITSPEC_CUDA_ROOT:PATH=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
endif()

ExternalProject_Add(jitspec-build
  SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}"
  BINARY_DIR "${Prefix}"
  CMAKE_ARGS -DJITSPEC_INCLUDE_TESTS=OFF
  CMAKE_CACHE_ARGS ${Settings}
  INSTALL_COMMAND ""
  BUILD_BYPRODUCTS "${Prefix}/lib/libjitspec.so")

# An imported target's folder of headers must exist before it is built.
file(MAKE_DIRECTORY "${Prefix}/include")
_jitspec_import("${Prefix}")
add_dependencies(JitSpec::runtime jitspec-build)
