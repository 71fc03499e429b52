# A compiler cache takes the driver's file to stand for the whole compiler. So
# that file holds a hash of the other tools, and changes whenever they do.
set(Tools jitspec-linker-wrapper JitSpecPlugin JitSpecClang)
list(TRANSFORM Tools REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE Files)
set(Thunks "${PROJECT_BINARY_DIR}/lib/jitspec/thunks.bc")
list(APPEND Files "${Thunks}")
add_custom_command(OUTPUT ToolsHash.cpp
  COMMAND "${CMAKE_COMMAND}" "-DFiles=${Files}" -DOutput=ToolsHash.cpp
    -P "${CMAKE_CURRENT_SOURCE_DIR}/ToolsHash.cmake"
  DEPENDS ${Tools} jitspec-thunks "${Thunks}" ToolsHash.cmake
  VERBATIM)

add_executable(jitspec-driver
  ArchFlags.cpp Arguments.cpp Build.cpp CompileJobs.cpp DeviceJobs.cpp
  DeviceView.cpp DriverMain.cpp JobFlags.cpp Jobs.cpp Programs.cpp ToolsHash.cpp
  nvcc/Archs.cpp nvcc/Fallback.cpp nvcc/FilePhases.cpp nvcc/HostFlags.cpp
  nvcc/Identity.cpp nvcc/NvccLine.cpp nvcc/Options.cpp nvcc/Phases.cpp
  nvcc/Translate.cpp nvcc/Values.cpp)
target_include_directories(jitspec-driver PRIVATE . nvcc)
set_target_properties(jitspec-driver PROPERTIES OUTPUT_NAME jitspec-clang++)
target_link_libraries(jitspec-driver PRIVATE
  jitspec-wrapper-common "${JITSPEC_CLANG_LIBRARY}" LLVM)

# What the driver's options need inside the compile jobs.
target_sources(JitSpecClang PRIVATE plugin/FamilyArch.cpp plugin/LateStreamMacro.cpp)

# An install must not shadow the system's clang++, so it lacks the first.
file(MAKE_DIRECTORY
  "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/lib/jitspec/bin")
file(CREATE_LINK jitspec-clang++ "${PROJECT_BINARY_DIR}/bin/clang++" SYMBOLIC)
file(CREATE_LINK jitspec-clang++ "${PROJECT_BINARY_DIR}/bin/jitspec-cuda" SYMBOLIC)
file(CREATE_LINK ../../../bin/jitspec-clang++
  "${PROJECT_BINARY_DIR}/lib/jitspec/bin/clang++" SYMBOLIC)
