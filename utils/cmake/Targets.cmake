# How the project's own targets are built. A library exposes its own folder and
# nothing else, so a header is visible only to targets that link its library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(JITSPEC_ASSERTIONS)
  add_compile_options(-UNDEBUG)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the layout of an install.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
  -fno-exceptions -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
# Before glibc 2.34, threads are in a library of their own.
add_link_options(-pthread)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(-fuse-ld=lld)
endif()

# jitspec_library(<name> SOURCES <file>... [USES <target>...])
#
# Names no LLVM library: each program or shared object chooses between
# libLLVM and the static components.
function(jitspec_library Name)
  cmake_parse_arguments(PARSE_ARGV 1 Arg "" "" "SOURCES;USES")
  add_library(${Name} STATIC ${Arg_SOURCES})
  target_include_directories(${Name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${Name} PUBLIC ${Arg_USES})
endfunction()
