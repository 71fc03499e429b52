# The programs that compare nvcc's language under jitspec-cuda and under nvcc.

set(Arch ${JITSPEC_TEST_GPU_ARCH})
set(Lister "${PROJECT_SOURCE_DIR}/test/wrapper/nvcc/Inputs/list_arithmetic.py")
set(List "${CMAKE_CURRENT_BINARY_DIR}/arithmetic.def")
add_custom_command(OUTPUT "${List}"
  COMMAND python3 "${Lister}" "${JITSPEC_CUDA_ROOT}/bin/nvcc" "${List}"
  DEPENDS "${Lister}" VERBATIM)
add_custom_target(jitspec-gpu-arithmetic-list DEPENDS "${List}")

cuda_objects(Main arithmetic stock ${Arch} SOURCES arithmetic.cu)
function(arithmetic_program Name)
  set(Flags ${ARGN} --expt-relaxed-constexpr -w "-I${CMAKE_CURRENT_BINARY_DIR}")
  cuda_objects(Theirs ${Name}-nvcc nvcc ${Arch}
    SOURCES Inputs/arithmetic/functions.cu FLAGS ${Flags} -DLIST=functionsByNvcc)
  cuda_objects(Ours ${Name}-jitspec jitspec-cuda ${Arch}
    SOURCES Inputs/arithmetic/functions.cu FLAGS ${Flags} -DLIST=functionsByJitspec)
  cuda_link(native/${Name} jitspec ${Arch} INPUTS ${Main} ${Theirs} ${Ours})
endfunction()
arithmetic_program(arithmetic)
arithmetic_program(arithmetic-fast --use_fast_math)

# These need sm_90, so their "older" build has the SASS of another family.
set(Foreign sm_120)
if(Arch MATCHES "^sm_12")
  set(Foreign sm_100)
endif()
function(cluster_program Name Build Compiler Arch)
  cuda_objects(Objects ${Build}/${Name} ${Compiler} ${Arch}
    SOURCES ${Name}.cu FLAGS --extended-lambda ${ARGN})
  string(REPLACE "-cuda" "" Linker ${Compiler})
  string(REPLACE "nvcc" "stock" Linker ${Linker})
  cuda_link(${Build}/${Name} ${Linker} ${JITSPEC_TEST_GPU_ARCH} INPUTS ${Objects})
endfunction()
if(NOT Arch MATCHES "^sm_[78].$")
  foreach(Name IN ITEMS kernel-attributes nvcc-language)
    cluster_program(${Name} stock nvcc ${Arch})
    cluster_program(${Name} native jitspec-cuda ${Arch})
    cluster_program(${Name} older jitspec-cuda compute_90 -code=${Foreign})
  endforeach()
endif()

cuda_programs_target(jitspec-gpu-tests-language)
add_dependencies(jitspec-gpu-tests-language jitspec-product jitspec-gpu-arithmetic-list)
add_dependencies(jitspec-gpu-tests jitspec-gpu-tests-language)
