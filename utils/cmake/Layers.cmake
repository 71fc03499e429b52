# Which folder may use which. A header is visible only to the targets that link
# its library, so checking the links checks the includes too.

include("${CMAKE_CURRENT_LIST_DIR}/TargetsUnder.cmake")

# A folder may also use what those that it names use. "cuda" is CUDA's headers.
set(JITSPEC_LAYERS
  "runtime/support:"
  "runtime/format: runtime/support"
  "runtime/cache: runtime/format"
  "runtime/policy: runtime/format"

  "llvm-plugin/support: runtime/format"
  "llvm-plugin/embed: llvm-plugin/support"
  "llvm-plugin/rounding: llvm-plugin/embed"
  "llvm-plugin/manifest: llvm-plugin/rounding"
  "llvm-plugin/transforms: llvm-plugin/manifest"
  "llvm-plugin: llvm-plugin/transforms"

  "runtime/compiler/ptx: runtime/format"
  "runtime/compiler/toolkit: runtime/format cuda"
  "runtime/compiler/backend: llvm-plugin/manifest"
  "runtime/compiler/replace: runtime/compiler/backend runtime/compiler/ptx
    runtime/compiler/toolkit"
  "runtime/compiler: runtime/compiler/replace llvm-plugin/transforms"
  "runtime/worker: runtime/compiler runtime/cache"

  "runtime/gpu: runtime/format cuda"
  "runtime/client: runtime/cache runtime/policy"
  "runtime/launch/abi: cuda"
  "runtime/launch/modules: runtime/launch/abi runtime/gpu runtime/client"
  "runtime/launch/tuning: runtime/launch/modules"
  "runtime/launch/state: runtime/launch/tuning"
  "runtime/launch/replace: runtime/launch/state"
  "runtime/launch/graphs: runtime/launch/state"
  "runtime/launch/hooks: runtime/launch/replace runtime/launch/graphs"
  "runtime/api: runtime/launch/hooks"

  "wrapper: runtime/compiler/backend runtime/compiler/ptx
    runtime/compiler/toolkit")

# Sets Result to the layer of a library, which is the nearest of Layers that
# holds it, or to nothing if it is not ours.
function(jitspec_layer_of Library Result)
  set(${Result} "" PARENT_SCOPE)
  if(Library STREQUAL "jitspec-cuda-headers")
    set(${Result} cuda PARENT_SCOPE)
  elseif(TARGET ${Library})
    get_target_property(Imported ${Library} IMPORTED)
    get_target_property(Folder ${Library} SOURCE_DIR)
    file(RELATIVE_PATH Folder "${PROJECT_SOURCE_DIR}" "${Folder}")
    while(Folder MATCHES "/" AND NOT Folder IN_LIST Layers)
      cmake_path(GET Folder PARENT_PATH Folder)
    endwhile()
    if(NOT Imported)
      set(${Result} "${Folder}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(jitspec_check_links Folder Allowed)
  jitspec_targets_under("${Folder}" Targets)
  foreach(Target IN LISTS Targets)
    get_target_property(Private ${Target} LINK_LIBRARIES)
    get_target_property(Public ${Target} INTERFACE_LINK_LIBRARIES)
    # Also finds the names inside generator expressions, but not inside paths.
    string(REGEX REPLACE "/[^;]*" "" Libraries "${Private};${Public}")
    string(REGEX MATCHALL "[A-Za-z0-9_-]+" Libraries "${Libraries}")
    foreach(Library IN LISTS Libraries)
      jitspec_layer_of(${Library} Layer)
      if(Layer AND NOT Layer IN_LIST Allowed)
        message(FATAL_ERROR "${Target} must not use ${Library}: see Layers.cmake")
      endif()
    endforeach()
  endforeach()
endfunction()

# Adds each layer's folder, and utils/, which may use anything. The links are
# checked last, since a target can name one that comes later.
function(jitspec_add_layers)
  foreach(Row IN LISTS JITSPEC_LAYERS)
    string(REGEX MATCHALL "[^: \n]+" Named "${Row}")
    list(GET Named 0 Layer)
    list(APPEND Layers ${Layer})
    foreach(Used IN LISTS Named)
      list(APPEND Allowed/${Layer} ${Used} ${Allowed/${Used}})
    endforeach()
    add_subdirectory(${Layer})
  endforeach()
  add_subdirectory(utils)
  foreach(Layer IN LISTS Layers)
    jitspec_check_links("${PROJECT_SOURCE_DIR}/${Layer}" "${Allowed/${Layer}}")
  endforeach()
endfunction()
