# Which folder may use which. A header is visible only to the targets that link
# its library, so checking the links checks the includes too.

include("${CMAKE_CURRENT_LIST_DIR}/TargetsUnder.cmake")

# A folder may also use what those that it names use. "cuda" is CUDA's headers.
set(JITSPEC_LAYERS
  "runtime/format:"
  "runtime/cache: runtime/format"
  "runtime/policy: runtime/format"
  "llvm-plugin: runtime/format"
  "runtime/compiler: llvm-plugin cuda"
  "runtime/worker: runtime/compiler runtime/cache"
  "runtime/launch: runtime/cache runtime/policy cuda"
  "runtime/api: runtime/launch"
  "wrapper: runtime/compiler")

# Sets Result to the layer of a library, or to nothing if it is not ours.
function(jitspec_layer_of Library Result)
  set(${Result} "" PARENT_SCOPE)
  if(Library STREQUAL "jitspec-cuda-headers")
    set(${Result} cuda PARENT_SCOPE)
  elseif(TARGET ${Library})
    get_target_property(Imported ${Library} IMPORTED)
    get_target_property(Folder ${Library} SOURCE_DIR)
    file(RELATIVE_PATH Folder "${PROJECT_SOURCE_DIR}" "${Folder}")
    if(NOT Imported AND Folder MATCHES "^(runtime/)?[^/]+")
      set(${Result} "${CMAKE_MATCH_0}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(jitspec_check_links Folder Allowed)
  jitspec_targets_under("${Folder}" Targets)
  foreach(Target IN LISTS Targets)
    get_target_property(Private ${Target} LINK_LIBRARIES)
    get_target_property(Public ${Target} INTERFACE_LINK_LIBRARIES)
    # Also finds the names inside generator expressions.
    string(REGEX MATCHALL "[A-Za-z0-9_-]+" Libraries "${Private};${Public}")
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
    string(REGEX MATCHALL "[^: ]+" Named "${Row}")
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
