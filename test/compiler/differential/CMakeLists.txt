add_executable(differential CpuKernel.cpp Differential.cpp)
target_compile_options(differential PRIVATE -O0)
target_link_libraries(differential PRIVATE jitspec-compiler LLVM)
set_target_properties(differential PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/compiler/bin")
add_dependencies(jitspec-test-tools differential)
