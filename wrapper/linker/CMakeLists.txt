add_custom_command(OUTPUT WrapperOptions.inc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs
    -I "${LLVM_INCLUDE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/WrapperOptions.td"
    -o WrapperOptions.inc
  DEPENDS WrapperOptions.td
  VERBATIM)

find_library(JITSPEC_LZ4 lz4 REQUIRED)

add_executable(jitspec-linker-wrapper
  Archives.cpp
  DeviceLink.cpp
  DeviceOutput.cpp
  DevicePlan.cpp
  Files.cpp
  HostLink.cpp
  HostModule.cpp
  LinkInputs.cpp
  LinkJob.cpp
  LinkObject.cpp
  LinkerScript.cpp
  NvccObject.cpp
  NvccRegistration.cpp
  Packaging.cpp
  Registration.cpp
  Selection.cpp
  StaticNames.cpp
    Symbols.cpp
  WrapperArgs.cpp
  WrapperMain.cpp
  WrapperOptions.inc)
target_include_directories(jitspec-linker-wrapper SYSTEM PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(jitspec-linker-wrapper PRIVATE
  jitspec-wrapper-common LLVM "${JITSPEC_LZ4}")
add_dependencies(jitspec-linker-wrapper
  jitspec-hooks jitspec-interposers jitspec-runtime)

# A folder in which `g++ -B` finds us instead of the linker.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec/ld")
foreach(Name IN ITEMS ld ld.bfd ld.gold ld.lld ld.mold)
  file(CREATE_LINK ../../../bin/jitspec-linker-wrapper
    "${PROJECT_BINARY_DIR}/lib/jitspec/ld/${Name}" SYMBOLIC)
endforeach()
