# Imitations of libcuda.so.1, libcudart.so.12 and libcudart.so.13. A program that
# was linked with the real cudart gets them through LD_LIBRARY_PATH.

set(CMAKE_CXX_VISIBILITY_PRESET default)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")

add_library(jitspec-double-driver SHARED Code.cpp DriverCode.cpp
  DriverGraphs.cpp DriverWork.cpp Machine.cpp Streams.cpp)
target_link_libraries(jitspec-double-driver
  PUBLIC jitspec-cuda-headers PRIVATE LLVMObject LLVMDemangle)
target_link_options(jitspec-double-driver PRIVATE
  LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(jitspec-double-driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1)

function(add_cudart Target Major Version)
  add_library(${Target} SHARED CudartCalls.cpp CudartRegistry.cpp
    CudartUnmodelled.cpp)
  target_compile_definitions(${Target} PRIVATE MODELLED_VERSION=${Version})
  target_include_directories(${Target} PRIVATE
    "${PROJECT_SOURCE_DIR}/runtime/launch/abi")
  target_link_libraries(${Target} PRIVATE jitspec-double-driver)
  configure_file(cudart.map.in cudart${Major}.map @ONLY)
  target_link_options(${Target} PRIVATE LINKER:-Bsymbolic
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/cudart${Major}.map")
endfunction()
add_cudart(jitspec-double 13 13000)
set_target_properties(jitspec-double PROPERTIES OUTPUT_NAME cudart SOVERSION 13)
add_cudart(jitspec-double-12 12 12060)
set_target_properties(jitspec-double-12 PROPERTIES
  OUTPUT_NAME cudart SUFFIX .so.12 EXPORT_COMPILE_COMMANDS OFF)

# A program that links this one also needs the driver's imitation.
add_library(jitspec-double-static STATIC CudartCalls.cpp CudartRegistry.cpp
  CudartUnmodelled.cpp)
target_compile_definitions(jitspec-double-static PRIVATE MODELLED_VERSION=13000)
target_link_libraries(jitspec-double-static PRIVATE jitspec-hook-abi)
set_target_properties(jitspec-double-static PROPERTIES
  OUTPUT_NAME cudart_static EXPORT_COMPILE_COMMANDS OFF
  ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(jitspec-double jitspec-double-12 jitspec-double-static)

add_library(jitspec-double-profiler MODULE Profiler.cpp)
target_link_libraries(jitspec-double-profiler PRIVATE jitspec-cuda-headers)
set_target_properties(jitspec-double-profiler PROPERTIES OUTPUT_NAME profiler)

# The contract is a stock program, part of which is built for an older GPU.
select_build(older)
cuda_objects(Older contract stock ${Arch} SOURCES Inputs/older.cu)
select_build(stock)
cuda_objects(Objects contract stock ${Arch} SOURCES contract.cu)
cuda_link(contract stock ${Arch} INPUTS ${Objects} ${Older})
cuda_programs_target(jitspec-contract ALL)
add_dependencies(jitspec-test-tools jitspec-double jitspec-double-profiler
  jitspec-contract)
