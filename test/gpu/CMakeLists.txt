# Each program is built in the three ways of select_build, into programs/BUILD/.

# gpu_program(<name> [SOURCES <file>...] [FLAGS <flag>...] [INPUTS <file>...]
#             [LINK <flag>...])
#
# The sources default to <name>.cu. Sets Objects.
function(gpu_program Name)
  cmake_parse_arguments(PARSE_ARGV 1 Arg "" "" "SOURCES;FLAGS;INPUTS;LINK")
  if(NOT Arg_SOURCES)
    set(Arg_SOURCES ${Name}.cu)
  endif()
  cuda_objects(Objects ${Build}/${Name} ${Compiler} ${Arch}
    SOURCES ${Arg_SOURCES} FLAGS ${Arg_FLAGS})
  cuda_link(${Build}/${Name} ${Compiler} ${Arch}
    INPUTS ${Objects} ${Arg_INPUTS} FLAGS ${Arg_LINK})
  set(Objects ${Objects} PARENT_SCOPE)
endfunction()

function(gpu_program_with_either_cudart Name)
  gpu_program(${Name})
  cuda_link(${Build}/${Name}-static ${Compiler} ${Arch} INPUTS ${Objects}
    FLAGS -lcudart_static)
endfunction()

function(gpu_library Name Source)
  gpu_program(lib${Name}.so SOURCES ${Source} FLAGS -fPIC ${ARGN}
    LINK -shared -Wl,-soname,lib${Name}.so)
endfunction()

# What the programs that mix compilers link, whichever way they are built.
select_build(stock)
cuda_objects(NvccObject foreign-nvcc nvcc ${Arch}
  SOURCES Inputs/libraries/foreign.cu FLAGS -DNAMESPACE=by_nvcc)
cuda_objects(StockObject foreign-stock stock ${Arch}
  SOURCES Inputs/libraries/foreign.cu FLAGS -DNAMESPACE=by_stock)
cuda_objects(LibraryObject foreign-library stock ${Arch}
  SOURCES Inputs/libraries/foreign.cu FLAGS -DNAMESPACE=in_library -fPIC)
cuda_link(libforeign.so stock ${Arch} INPUTS ${LibraryObject}
  FLAGS -shared -Wl,-soname,libforeign.so)
set(Built "${CMAKE_CURRENT_BINARY_DIR}/programs")

add_custom_target(jitspec-gpu-tests)
add_dependencies(jitspec-gpu-tests jitspec-contract)
foreach(Build IN ITEMS stock native older)
  select_build(${Build})

  foreach(Name IN ITEMS
      aliasing barrier-exchange big-shared-memory changing-arguments
      constant-rewrite contexts cooperative device-globals device-library
      exact-division footprints fork-and-reset function-pointers gated-stream graph-edit graphs
      green-context integer-division knobs launch-attributes launch-errors memory-facts
      one-launch resources spinning-partner thrust unseen-calls zeros)
    gpu_program(${Name})
  endforeach()
  gpu_program(threads FLAGS -DCUDA_API_PER_THREAD_DEFAULT_STREAM)
  gpu_program(exact-floats FLAGS -ffp-contract=off)
  gpu_program(unoptimized SOURCES device-globals.cu FLAGS -O0 -g)
  gpu_program(with-ptx SOURCES device-globals.cu FLAGS --cuda-include-ptx=all)
  gpu_program(demo SOURCES "${PROJECT_SOURCE_DIR}/utils/examples/convolution.cu"
    FLAGS -O3)
  gpu_program(lifetime SOURCES Inputs/lifetime-kernel.cu lifetime.cu)
  gpu_program(same-names SOURCES Inputs/same-names/main.cu
    Inputs/same-names/first.cu Inputs/same-names/second.cu)

  gpu_program(every-call-per-thread SOURCES every-call.cu
    FLAGS -DCUDA_API_PER_THREAD_DEFAULT_STREAM)
  gpu_program(gated-stream-capturing SOURCES gated-stream.cu FLAGS -DCAPTURES)
  gpu_program_with_either_cudart(every-call)
  gpu_program_with_either_cudart(unseen-graph-edits)

  gpu_library(first Inputs/libraries/member.cu -DENTRY=first)
  gpu_library(second Inputs/libraries/member.cu -DENTRY=second)
  gpu_library(plugin Inputs/libraries/member.cu -DENTRY=plugin
    -fvisibility=hidden)
  gpu_program(libraries LINK -Wl,-rpath,$ORIGIN:$ORIGIN/..
    INPUTS ${NvccObject} ${StockObject} "${Built}/libforeign.so"
      "${Built}/${Build}/libfirst.so" "${Built}/${Build}/libsecond.so")

  # Stock clang needs more flags for what -fjit-specialize does by itself.
  set(Rdc -fgpu-rdc)
  set(RdcLink -fgpu-rdc)
  set(DeviceRuntime -lcudadevrt)
  if(Build STREQUAL "stock")
    list(APPEND Rdc -foffload-lto)
    list(APPEND RdcLink -foffload-lto --offload-link)
    list(APPEND DeviceRuntime
      -Xoffload-linker "${JITSPEC_CUDA_ROOT}/lib64/libcudadevrt.a")
  endif()
  gpu_program(device-launch FLAGS ${Rdc} LINK ${RdcLink} ${DeviceRuntime})
  cuda_objects(Callee ${Build}/rdc-archive ${Compiler} ${Arch}
    SOURCES Inputs/rdc-archive/callee.cu FLAGS ${Rdc})
  set(Archive "${CMAKE_CURRENT_BINARY_DIR}/objects/${Build}/libcallee.a")
  add_custom_command(OUTPUT "${Archive}"
    COMMAND "${CMAKE_AR}" rcs "${Archive}" ${Callee} DEPENDS ${Callee} VERBATIM)
  gpu_program(rdc-archive FLAGS ${Rdc} INPUTS "${Archive}" LINK ${RdcLink}
    SOURCES Inputs/rdc-archive/main.cu Inputs/rdc-archive/kernel.cu
      Inputs/rdc-archive/variables.cu)

  if(Compiler STREQUAL "jitspec")
    gpu_program(saved-kernels)
  endif()

  # Stock clang cannot compile these, so nvcc is the reference.
  if(Build STREQUAL "stock")
    foreach(Name IN ITEMS reworked-code written-for-nvcc managed)
      cuda_objects(Objects stock/${Name} nvcc ${Arch} SOURCES ${Name}.cu)
      cuda_link(stock/${Name} stock ${Arch} INPUTS ${Objects})
    endforeach()
    cuda_link(stock/managed-rdc stock ${Arch} INPUTS ${Objects})
  else()
    gpu_program(reworked-code)
    gpu_program(written-for-nvcc)
    gpu_program(managed)
    gpu_program(managed-rdc SOURCES managed.cu Inputs/managed/elsewhere.cu
      FLAGS -fgpu-rdc -DOTHER_FILE)
  endif()

  # These are about jitspec itself, so a stock build has nothing to show.
  if(Compiler STREQUAL "jitspec")
    set(Examples "${PROJECT_SOURCE_DIR}/utils/examples")
    gpu_program(endurance)
    gpu_program_with_either_cudart(graph-gain)
    gpu_program(overlap)
    gpu_program(replay)
    gpu_program(self-race)
    gpu_program(verify)
    gpu_program(line-info FLAGS -gline-tables-only)
    gpu_program(plot SOURCES "${Examples}/plot.cu")
    gpu_program(simulator SOURCES "${Examples}/simulator/simulator.cu")
    gpu_library(replace Inputs/replace/other.cu -DENTRY=forceInLibrary)
    gpu_program(replace SOURCES replace.cu Inputs/replace/other.cu
      FLAGS -DENTRY=forceElsewhere LINK -Wl,-rpath,$ORIGIN
      INPUTS "${Built}/${Build}/libreplace.so")
  endif()

  include(Links.cmake)

  cuda_programs_target(jitspec-gpu-tests-${Build})
  add_dependencies(jitspec-gpu-tests jitspec-gpu-tests-${Build})
  if(Compiler STREQUAL "jitspec")
    add_dependencies(jitspec-gpu-tests-${Build} jitspec-product
      jitspec-gpu-tests-stock)
  endif()
endforeach()

include(Generated.cmake)
include(Language.cmake)
include(Options.cmake)
