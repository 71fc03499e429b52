# The generated kernels of the differential test, for a GPU.

set(Generator "${PROJECT_SOURCE_DIR}/test/compiler/differential/Inputs")
set(Kernels "${CMAKE_CURRENT_BINARY_DIR}/GeneratedKernels.h")
add_custom_command(OUTPUT "${Kernels}"
  COMMAND python3 "${Generator}/generate.py" 1 24 "${Kernels}"
  DEPENDS "${Generator}/generate.py" VERBATIM)
add_custom_target(jitspec-generated-kernels DEPENDS "${Kernels}")

select_build(native)
function(generated_program Name Driver)
  cuda_objects(Objects native/${Name} ${Driver} ${Arch} SOURCES generated.cu
    FLAGS -w "-I${Generator}" "-I${CMAKE_CURRENT_BINARY_DIR}" ${ARGN})
  cuda_link(native/${Name} jitspec ${Arch} INPUTS ${Objects})
endfunction()
generated_program(generated jitspec)
generated_program(generated-fast jitspec -Xarch_device -ffast-math)
generated_program(generated-nvcc-fast jitspec-cuda --use_fast_math)

cuda_programs_target(jitspec-gpu-tests-generated)
add_dependencies(jitspec-gpu-tests-generated jitspec-product
  jitspec-generated-kernels)
add_dependencies(jitspec-gpu-tests jitspec-gpu-tests-generated)
