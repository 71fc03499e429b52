# A project written for nvcc: a static library with separable compilation, a
# shared library, and a program that is linked as C++. The tests choose how it
# gets jitspec: not at all is for the toolchain file.
cmake_minimum_required(VERSION 3.25)
project(sample LANGUAGES CXX CUDA)

add_library(scale STATIC scale.cu factor.cu)
add_library(fill SHARED fill.cu)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE scale fill)

if(WITH_PACKAGE)
  find_package(JitSpec 0.1 REQUIRED)
  jitspec_enable(scale fill)
elseif(WITH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(jitspec GIT_REPOSITORY "${WITH_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(jitspec)
  jitspec_enable(scale fill)
endif()

set_target_properties(scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(scale PRIVATE --expt-relaxed-constexpr -lineinfo)
