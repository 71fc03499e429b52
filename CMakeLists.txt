cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(utils/cmake/Subproject.cmake)
  return()
endif()

# The plugin is loaded into this clang, so build with it unless told otherwise.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER clang++-22)
  find_program(CMAKE_C_COMPILER clang-22)
endif()
project(jitspec VERSION 0.1.0 LANGUAGES C CXX)

option(JITSPEC_INCLUDE_TESTS "Build the tests and benchmarks" ON)
option(JITSPEC_ASSERTIONS "Check invariants, and abort if one fails"
  ${JITSPEC_INCLUDE_TESTS})

include(utils/cmake/Dependencies.cmake)
include(utils/cmake/Targets.cmake)
include(utils/cmake/Layers.cmake)

jitspec_add_layers()
if(JITSPEC_CONDA_ROOT)
  include(utils/cmake/Conda.cmake)
endif()
include(utils/cmake/Install.cmake)

if(JITSPEC_INCLUDE_TESTS)
  add_subdirectory(utils/benchmark)
  add_subdirectory(test)
endif()
include(utils/cmake/Precompile.cmake)
