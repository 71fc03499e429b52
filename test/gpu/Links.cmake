# The programs of the current Build whose device link is a step of its own, or
# that have nvcc's relocatable code.

# link_in_steps(<name> <input>...) makes <name>-by-host, which stock clang
# links with no flag of ours. Sets Linked to the device link's object.
function(link_in_steps Name)
  set(Linked "${CMAKE_CURRENT_BINARY_DIR}/objects/${Build}/${Name}.dlink.o")
  add_custom_command(OUTPUT "${Linked}"
    COMMAND jitspec-linker-wrapper --device-link=object
            "--cuda-path=${JITSPEC_CUDA_ROOT}" ${ARGN} -o "${Linked}"
    DEPENDS ${ARGN} jitspec-linker-wrapper jitspec-interposers VERBATIM)
  cuda_link(${Build}/${Name}-by-host stock ${Arch} INPUTS "${Linked}" ${ARGN})
  set(Linked "${Linked}" PARENT_SCOPE)
endfunction()

function(objects_of Variable Program)
  list(TRANSFORM ARGN REPLACE ".+"
    "${CMAKE_CURRENT_BINARY_DIR}/objects/${Build}/${Program}.\\0.o")
  set(${Variable} ${ARGN} PARENT_SCOPE)
endfunction()

objects_of(Parts rdc-archive main kernel variables)
if(Build STREQUAL "stock")
  foreach(Name IN ITEMS linked-by-host linked-again)
    cuda_link(stock/${Name} stock ${Arch} INPUTS ${Parts} "${Archive}"
      FLAGS ${RdcLink})
  endforeach()
  objects_of(Parts managed managed)
  cuda_link(stock/managed-by-host stock ${Arch} INPUTS ${Parts})
  return()
endif()

link_in_steps(linked ${Parts} "${Archive}")
cuda_link(${Build}/linked-again jitspec ${Arch}
  INPUTS ${Parts} "${Linked}" "${Archive}")
objects_of(Parts managed-rdc managed elsewhere)
link_in_steps(managed ${Parts})

if(Build STREQUAL "native")
  cuda_objects(Vendor vendor nvcc ${Arch} SOURCES Inputs/vendor/vendor.cu
    FLAGS -rdc=true -Xcompiler -fPIC)
  set(VendorArchive "${CMAKE_CURRENT_BINARY_DIR}/objects/libvendor.a")
  add_custom_command(OUTPUT "${VendorArchive}"
    COMMAND "${CMAKE_AR}" rcs "${VendorArchive}" ${Vendor} DEPENDS ${Vendor}
    VERBATIM)
  gpu_program(nvcc-archive FLAGS -fgpu-rdc INPUTS "${VendorArchive}")
  link_in_steps(nvcc-archive ${Objects} "${VendorArchive}")
endif()
