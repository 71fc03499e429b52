# CUPTI is an optional part of a toolkit, and only the benchmarks need it.
set(Cupti "${JITSPEC_CUDA_ROOT}" "${JITSPEC_CUDA_ROOT}/extras/CUPTI")
find_path(JITSPEC_CUPTI_INCLUDE cupti.h HINTS ${Cupti} PATH_SUFFIXES include)
find_library(JITSPEC_CUPTI cupti HINTS ${Cupti} PATH_SUFFIXES lib64 lib)
if(JITSPEC_CUPTI AND JITSPEC_CUPTI_INCLUDE)
  add_library(jitspec-gpu-time MODULE EXCLUDE_FROM_ALL GpuTime.cpp GpuTurns.cpp)
  target_include_directories(jitspec-gpu-time SYSTEM PRIVATE
    "${JITSPEC_CUPTI_INCLUDE}")
  target_link_libraries(jitspec-gpu-time PRIVATE
    jitspec-cuda-headers "${JITSPEC_CUPTI}")
endif()

add_executable(jitspec-cache-speed EXCLUDE_FROM_ALL CacheSpeed.cpp)
target_link_libraries(jitspec-cache-speed PRIVATE jitspec-cache LLVMSupport)
set_target_properties(jitspec-cache-speed PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(jitspec-cache-speed jitspec)
