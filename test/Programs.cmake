# Builds the CUDA programs that tests run. Doing so here, not in RUN lines, lets
# tests share a program, keeps rebuilds incremental, and lets the GPU tests run
# on a host that has no clang.

set(JITSPEC_TEST_GPU_ARCH sm_90 CACHE STRING "The GPU that the GPU tests run on")

# Sets Compiler and Arch for one of these builds:
#   stock   by stock clang, for the GPU at hand
#   native  with -fjit-specialize, for the GPU at hand
#   older   with -fjit-specialize, for an arch whose SASS does not fit
macro(select_build Build)
  set(Compiler jitspec)
  set(Arch ${JITSPEC_TEST_GPU_ARCH})
  if("${Build}" STREQUAL "stock")
    set(Compiler stock)
  elseif("${Build}" STREQUAL "older" AND Arch MATCHES "^sm_[78].$")
    set(Arch sm_75)
  elseif("${Build}" STREQUAL "older")
    set(Arch sm_80)
  endif()
endmacro()

# Sets Command, and Tools to the files that the output depends on.
macro(cuda_compiler Compiler Arch)
  set(Tools "")
  set(Command -std=c++17 -O2 "-I${CMAKE_CURRENT_SOURCE_DIR}/Inputs"
    "-I${PROJECT_SOURCE_DIR}/test/gpu/Inputs")
  if("${Compiler}" STREQUAL "nvcc")
    list(PREPEND Command "${JITSPEC_CUDA_ROOT}/bin/nvcc" -arch=${Arch})
  elseif("${Compiler}" STREQUAL "jitspec-cuda")
    list(PREPEND Command "${PROJECT_BINARY_DIR}/bin/jitspec-cuda" -arch=${Arch})
  else()
    list(APPEND Command --offload-arch=${Arch} "--cuda-path=${JITSPEC_CUDA_ROOT}")
  endif()
  if("${Compiler}" STREQUAL "stock")
    list(PREPEND Command "${JITSPEC_STOCK_CLANG}" -Wno-unknown-cuda-version
      -isystem "${JITSPEC_CUDA_ROOT}/include/cccl")
  elseif("${Compiler}" STREQUAL "jitspec")
    list(PREPEND Command "${PROJECT_BINARY_DIR}/bin/clang++" -fjit-specialize)
  endif()
  if("${Compiler}" MATCHES "^jitspec")
    set(Tools "${PROJECT_BINARY_DIR}/bin/jitspec-linker-wrapper"
      "${PROJECT_BINARY_DIR}/lib/jitspec/JitSpecClang.so"
      "${PROJECT_BINARY_DIR}/lib/jitspec/JitSpecPlugin.so")
  endif()
endmacro()

# cuda_objects(<variable> <prefix> stock|jitspec|jitspec-cuda|nvcc <arch>
#              SOURCES <file>... [FLAGS <flag>...])
function(cuda_objects Variable Prefix Compiler Arch)
  cmake_parse_arguments(PARSE_ARGV 4 Arg "" "" "SOURCES;FLAGS")
  cuda_compiler(${Compiler} ${Arch})
  set(Objects "")
  foreach(Source IN LISTS Arg_SOURCES)
    cmake_path(ABSOLUTE_PATH Source)
    cmake_path(GET Source STEM Stem)
    set(Object "${CMAKE_CURRENT_BINARY_DIR}/objects/${Prefix}.${Stem}.o")
    add_custom_command(OUTPUT "${Object}"
      COMMAND ${Command} ${Arg_FLAGS} -c "${Source}" -o "${Object}"
              -MD -MF "${Object}.d"
      DEPENDS "${Source}" ${Tools} DEPFILE "${Object}.d" VERBATIM)
    list(APPEND Objects "${Object}")
  endforeach()
  set(${Variable} ${Objects} PARENT_SCOPE)
endfunction()

# cuda_link(<file> stock|jitspec <arch> INPUTS <file>... [FLAGS <flag>...])
#
# Makes programs/<file>, and adds it to the folder's list Programs.
function(cuda_link File Compiler Arch)
  cmake_parse_arguments(PARSE_ARGV 3 Arg "" "" "INPUTS;FLAGS")
  cuda_compiler(${Compiler} ${Arch})
  if(Compiler STREQUAL "jitspec")
    list(APPEND Tools "${PROJECT_BINARY_DIR}/lib/libjitspec_hooks.a")
  elseif(NOT "-lcudart_static" IN_LIST Arg_FLAGS)
    list(APPEND Arg_FLAGS -lcudart)
  endif()
  if(Compiler STREQUAL "stock")
    list(APPEND Arg_FLAGS -lrt -lpthread -ldl) # For glibc before 2.34.
  endif()
  set(Output "${CMAKE_CURRENT_BINARY_DIR}/programs/${File}")
  add_custom_command(OUTPUT "${Output}"
    COMMAND ${Command} ${Arg_INPUTS} "-L${JITSPEC_CUDA_ROOT}/lib64" ${Arg_FLAGS}
            -o "${Output}"
    DEPENDS ${Arg_INPUTS} ${Tools} VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY Programs "${Output}")
endfunction()

# cuda_programs_target(<name> [ALL]) builds the folder's list Programs.
function(cuda_programs_target Name)
  get_directory_property(Programs Programs)
  add_custom_target(${Name} ${ARGN} DEPENDS ${Programs})
  set_directory_properties(PROPERTIES Programs "")
endfunction()
