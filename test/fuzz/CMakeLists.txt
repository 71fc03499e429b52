# One program holds every fuzz target. The parsers are built again for it, with
# coverage and sanitizers; what they call comes from the ordinary libraries.
set(Runtime "${PROJECT_SOURCE_DIR}/runtime")
add_executable(jitspec-fuzz
  FuzzMain.cpp
  Targets.cpp
  ${Runtime}/cache/Bundle.cpp
  ${Runtime}/cache/Entry.cpp
  ${Runtime}/cache/SavedKernel.cpp
  ${Runtime}/cache/SourceRequest.cpp
  ${Runtime}/compiler/replace/BodyLibrary.cpp
  ${Runtime}/compiler/ptx/JoinPtx.cpp
  ${Runtime}/compiler/ptx/PtxText.cpp
  ${Runtime}/compiler/replace/SharedVariables.cpp
  ${Runtime}/format/Arch.cpp
  ${Runtime}/format/CheckFacts.cpp
  ${Runtime}/format/Cubin.cpp
  ${Runtime}/format/Facts.cpp
  ${Runtime}/format/Fatbinary.cpp
  ${Runtime}/format/Json.cpp
  ${Runtime}/format/LaunchRule.cpp
  ${Runtime}/format/Manifest.cpp
  ${Runtime}/format/Recipe.cpp
  ${Runtime}/format/Sealed.cpp
  ${Runtime}/format/Settings.cpp
  ${Runtime}/format/ToolJob.cpp
  ${Runtime}/format/WorkerMessages.cpp
  ${Runtime}/policy/Profile.cpp
  ${Runtime}/policy/ProfileUpgrade.cpp
  ${Runtime}/worker/RemoteAddress.cpp)
set(Sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
# Optimizing all those checks would take longer than the runs in the tests.
target_compile_options(jitspec-fuzz PRIVATE ${Sanitize} -O0 -gline-tables-only)
target_link_options(jitspec-fuzz PRIVATE ${Sanitize})
target_link_libraries(jitspec-fuzz PRIVATE
  jitspec-compiler jitspec-policy jitspec-supplier LLVMObject)
set_target_properties(jitspec-fuzz PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(jitspec-test-tools jitspec-fuzz)
