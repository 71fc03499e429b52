# The programs that compare nvcc's options under jitspec-cuda and under nvcc.

function(options_program Name)
  foreach(Build IN ITEMS stock native older)
    select_build(${Build})
    set(Driver jitspec-cuda)
    if(Build STREQUAL "stock")
      set(Driver nvcc)
    endif()
    cuda_objects(Objects ${Build}/${Name} ${Driver} ${Arch}
      SOURCES ${Name}.cu FLAGS ${ARGN})
    cuda_link(${Build}/${Name} ${Compiler} ${Arch} INPUTS ${Objects})
  endforeach()
endfunction()
options_program(nvcc-defaults)
options_program(per-thread-macro -DCUDA_API_PER_THREAD_DEFAULT_STREAM)

cuda_programs_target(jitspec-gpu-tests-options)
add_dependencies(jitspec-gpu-tests-options jitspec-product)
add_dependencies(jitspec-gpu-tests jitspec-gpu-tests-options)
