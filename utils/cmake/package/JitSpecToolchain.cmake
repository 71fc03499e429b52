# cmake --toolchain <this file> builds all of a project's CUDA code with
# -fjit-specialize, with no edit to the project.

include("${CMAKE_CURRENT_LIST_DIR}/JitSpecConfig.cmake")

# Under this name the driver needs no flag, so no project can overwrite it. CMake
# is to write clang's commands, which clangd can read.
set(CMAKE_CUDA_COMPILER "${JitSpec_PREFIX}/bin/jitspec-cuda" --identify-as=clang)

# CMake reads a toolchain file more than once.
get_property(_jitspec_seen GLOBAL PROPERTY JITSPEC_TOOLCHAIN)
if(NOT _jitspec_seen)
  set_property(GLOBAL PROPERTY JITSPEC_TOOLCHAIN ON)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
    CALL _jitspec_link_all "${CMAKE_SOURCE_DIR}")
endif()
