add_library(JitSpecPlugin MODULE Plugin.cpp)
target_link_libraries(JitSpecPlugin PRIVATE jitspec-transforms LLVM)
set_target_properties(JitSpecPlugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")
