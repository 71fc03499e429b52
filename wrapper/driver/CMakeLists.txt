add_executable(jitspec-driver Arguments.cpp DriverMain.cpp JobFlags.cpp Jobs.cpp)
set_target_properties(jitspec-driver PROPERTIES OUTPUT_NAME jitspec-clang++)
target_link_libraries(jitspec-driver PRIVATE
  jitspec-wrapper-common "${JITSPEC_CLANG_LIBRARY}" LLVM)
add_dependencies(jitspec-driver jitspec-linker-wrapper JitSpecPlugin JitSpecClang)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK jitspec-clang++ "${PROJECT_BINARY_DIR}/bin/clang++" SYMBOLIC)
