add_executable(jitspec-oversized Inputs/oversized.cpp)
target_link_libraries(jitspec-oversized PRIVATE jitspec-cache LLVMSupport)
set_target_properties(jitspec-oversized PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(jitspec-test-tools jitspec-oversized)
