add_library(jitspec-hook-abi INTERFACE)
target_include_directories(jitspec-hook-abi INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(jitspec-hook-abi INTERFACE jitspec-cuda-headers)

add_library(jitspec-hooks STATIC Wrappers.cpp)
target_link_libraries(jitspec-hooks PRIVATE jitspec-cuda-headers)
set_target_properties(jitspec-hooks PROPERTIES
  OUTPUT_NAME jitspec_hooks
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The linker options that send cudart calls to the wrappers.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.def)
file(STRINGS Hooks.def Rows REGEX "^[A-Z_]+\\([A-Za-z0-9_]+, [0-9]")
list(TRANSFORM Rows REPLACE "^PER_THREAD\\(([^,]+), [0-9]+, (.*)\\)$" "--wrap=\\1\\2")
list(TRANSFORM Rows REPLACE "^[A-Z_]+\\(([^,]+),.*" "--wrap=\\1")
list(JOIN Rows "\n" Options)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/jitspec/hooks.rsp"
  CONTENT "${Options}\n")

add_library(jitspec-interposers STATIC Interposers.cpp)
target_link_libraries(jitspec-interposers PRIVATE jitspec-cuda-headers)
set_target_properties(jitspec-interposers PROPERTIES
  OUTPUT_NAME interposers
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")

# Only LLVM's own clang makes bitcode that the plugin is sure to read. This
# library is there for the linter.
add_library(jitspec-thunks-linted OBJECT EXCLUDE_FROM_ALL Thunks.cpp)
target_link_libraries(jitspec-thunks-linted PRIVATE jitspec-cuda-headers)
set(Thunks "${PROJECT_BINARY_DIR}/lib/jitspec/thunks.bc")
add_custom_command(OUTPUT "${Thunks}"
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/clang++" -std=c++20 -Os -Wall -Wextra -Werror
    -fPIC -fno-exceptions -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE
    -isystem "${JITSPEC_CUDA_ROOT}/include" -emit-llvm
    -c "${CMAKE_CURRENT_SOURCE_DIR}/Thunks.cpp" -o "${Thunks}"
  DEPENDS Thunks.cpp CudartVersions.h HookABI.h Hooks.def
  VERBATIM)
add_custom_target(jitspec-thunks ALL DEPENDS "${Thunks}")
