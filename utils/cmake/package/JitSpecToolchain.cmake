# cmake --toolchain <this file> builds all of a project's CUDA code with
# -fjit-specialize, with no edit to the project.

include("${CMAKE_CURRENT_LIST_DIR}/JitSpecConfig.cmake")

# The flags are part of the compiler's name, where no project overwrites them.
# Like nvcc, optimize device code even if the build type does not ask for it.
set(CMAKE_CUDA_COMPILER "${JitSpec_PREFIX}/bin/jitspec-clang++")
set(CMAKE_CUDA_COMPILER_ARG1 "-fjit-specialize --dopt=on")

# CMake reads a toolchain file more than once.
get_property(_jitspec_seen GLOBAL PROPERTY JITSPEC_TOOLCHAIN)
if(NOT _jitspec_seen)
  set_property(GLOBAL PROPERTY JITSPEC_TOOLCHAIN ON)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL _jitspec_link_all "${CMAKE_SOURCE_DIR}")
endif()
