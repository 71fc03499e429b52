# Cache keys change whenever a file that decides the generated code does.
file(GLOB_RECURSE CompilerSources CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/llvm-plugin/*" "${PROJECT_SOURCE_DIR}/runtime/compiler/*")
foreach(File IN ITEMS AddressTable.h Knobs.def LaunchRule.h Occupancy.h Recipe.cpp)
  list(APPEND CompilerSources "${CMAKE_CURRENT_SOURCE_DIR}/${File}")
endforeach()
add_custom_command(OUTPUT BuildID.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=BuildID.cpp "-DSOURCES=${CompilerSources}"
          -DVERSION=${PROJECT_VERSION} -DLLVM_VERSION=${LLVM_PACKAGE_VERSION}
          -P "${CMAKE_CURRENT_SOURCE_DIR}/BuildID.cmake"
  DEPENDS ${CompilerSources} BuildID.cmake
  VERBATIM)

jitspec_library(jitspec-format
  SOURCES
    AddressTable.cpp
    Arch.cpp
    Bodies.cpp
    BuildID.cpp
    CheckFacts.cpp
    Cubin.cpp
    CudaVersion.cpp
    Facts.cpp
    Fatbinary.cpp
    Formula.cpp
    Json.cpp
    LaunchRule.cpp
    Manifest.cpp
    Ranges.cpp
    Recipe.cpp
    Request.cpp
    Sealed.cpp
    Settings.cpp
    ToolJob.cpp
    WorkerMessages.cpp
  USES jitspec-support)
