# A project written for nvcc: a static library with separable compilation, a
# shared library, and a program that is linked as C++. The tests choose how it
# gets jitspec: not at all is for the toolchain file. WITH_PACKAGE and
# WITH_SCRIPT name where they put the manual's examples.
cmake_minimum_required(VERSION 3.25)
project(sample LANGUAGES CXX CUDA)

add_library(scale STATIC scale.cu factor.cu)
add_library(fill SHARED fill.cu)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE scale fill)

if(WITH_PACKAGE)
  find_package(JitSpec 0.1 REQUIRED)
  jitspec_enable(scale fill)
  add_subdirectory("${WITH_PACKAGE}" example)
elseif(WITH_SCRIPT)
  include("${WITH_SCRIPT}")
endif()

set_target_properties(scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(scale PRIVATE --expt-relaxed-constexpr -lineinfo)
