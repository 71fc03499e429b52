# Makes CMake targets build with -fjit-specialize.
#
# A project's compiler is chosen before we are asked, and may be nvcc. So a
# launcher swaps it for our driver, which knows nvcc's options. A link may be
# done by any language's compiler, and -B makes that call our linker wrapper.

cmake_policy(VERSION 3.25)

function(_jitspec_import Prefix)
  if(TARGET JitSpec::link)
    return()
  endif()
  set_property(GLOBAL PROPERTY JITSPEC_PREFIX "${Prefix}")

  # As a library and not an option, this reaches the users of a static library
  # under any policy. Such a flag is not quoted for us.
  add_library(JitSpec::link INTERFACE IMPORTED GLOBAL)
  set_target_properties(JitSpec::link PROPERTIES
    INTERFACE_LINK_LIBRARIES "-B\"${Prefix}/lib/jitspec/ld/\"")

  add_library(JitSpec::runtime UNKNOWN IMPORTED GLOBAL)
  set_target_properties(JitSpec::runtime PROPERTIES
    IMPORTED_LOCATION "${Prefix}/lib/libjitspec.so"
    INTERFACE_INCLUDE_DIRECTORIES "${Prefix}/include")
endfunction()

function(_jitspec_swap_compiler Target)
  get_property(Prefix GLOBAL PROPERTY JITSPEC_PREFIX)
  get_property(Launcher TARGET ${Target} PROPERTY CUDA_COMPILER_LAUNCHER)
  get_property(Toolkit TARGET ${Target} PROPERTY JITSPEC_TOOLKIT)
  set_property(TARGET ${Target} PROPERTY CUDA_COMPILER_LAUNCHER
    "${Prefix}/lib/jitspec/swap-compiler" ${Launcher}
    "${Prefix}/bin/jitspec-cuda" "--cuda-path=${Toolkit}" --in-place-of)
endfunction()

# CMake's own device link works with neither clang nor bitcode. Ours is part of
# the host link.
function(_jitspec_link Target)
  get_property(Separable TARGET ${Target} PROPERTY CUDA_SEPARABLE_COMPILATION)
  if(Separable)
    target_compile_options(${Target} PRIVATE
      $<$<COMPILE_LANGUAGE:CUDA>:-fgpu-rdc>)
  endif()
  set_target_properties(${Target} PROPERTIES
    CUDA_SEPARABLE_COMPILATION OFF CUDA_RESOLVE_DEVICE_SYMBOLS OFF)

  # target_link_libraries would clash with the signature that the project uses.
  get_property(Toolkit TARGET ${Target} PROPERTY JITSPEC_TOOLKIT)
  set_property(TARGET ${Target} APPEND PROPERTY LINK_LIBRARIES JitSpec::link)
  if(Toolkit)
    target_link_options(${Target} PRIVATE "LINKER:--cuda-path=${Toolkit}")
  endif()
  get_property(Type TARGET ${Target} PROPERTY TYPE)
  if(Type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${Target} APPEND PROPERTY
      INTERFACE_LINK_LIBRARIES $<LINK_ONLY:JitSpec::link>)
  endif()
endfunction()

# Runs when the project has set all its properties.
function(_jitspec_finish)
  get_property(Targets GLOBAL PROPERTY JITSPEC_TARGETS)
  get_property(HasToolchain GLOBAL PROPERTY JITSPEC_TOOLCHAIN)
  if(HasToolchain)
    return()
  endif()
  list(REMOVE_DUPLICATES Targets)
  foreach(Target IN LISTS Targets)
    _jitspec_swap_compiler(${Target})
    _jitspec_link(${Target})
    if(TARGET jitspec-build)
      add_dependencies(${Target} jitspec-build)
    endif()
  endforeach()
endfunction()

# jitspec_enable(<target>...)
function(jitspec_enable)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "jitspec_enable needs the CUDA language: name it in "
      "project(), or call enable_language(CUDA) first.")
  endif()
  get_property(Earlier GLOBAL PROPERTY JITSPEC_TARGETS)
  if(NOT Earlier)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _jitspec_finish)
  endif()
  foreach(Target IN LISTS ARGN)
    if(NOT TARGET ${Target})
      message(FATAL_ERROR "jitspec_enable: there is no target '${Target}'.")
    endif()
    set_property(GLOBAL APPEND PROPERTY JITSPEC_TARGETS ${Target})
    set_property(TARGET ${Target} PROPERTY
      JITSPEC_TOOLKIT "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
  endforeach()
endfunction()

# For the toolchain file, which has chosen our compiler already.
function(_jitspec_link_all Folder)
  get_property(Languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "CUDA" IN_LIST Languages)
    return()
  endif()
  get_directory_property(Toolkit DIRECTORY "${Folder}"
    DEFINITION CMAKE_CUDA_COMPILER_TOOLKIT_ROOT)
  get_directory_property(Targets DIRECTORY "${Folder}" BUILDSYSTEM_TARGETS)
  foreach(Target IN LISTS Targets)
    get_property(Type TARGET ${Target} PROPERTY TYPE)
    if(NOT Type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
      set_property(TARGET ${Target} PROPERTY JITSPEC_TOOLKIT "${Toolkit}")
      _jitspec_link(${Target})
    endif()
  endforeach()
  get_directory_property(Children DIRECTORY "${Folder}" SUBDIRECTORIES)
  foreach(Child IN LISTS Children)
    _jitspec_link_all("${Child}")
  endforeach()
endfunction()
