jitspec_unittest(Launch USES jitspec-launch)

# One scripted program, built and linked in the ways that the tests need.

cuda_objects(Script script jitspec sm_80 SOURCES Inputs/script.cu)
cuda_link(script jitspec sm_80 INPUTS ${Script})
cuda_link(script-with-llvm jitspec sm_80 INPUTS ${Script}
  FLAGS -Wl,--no-as-needed "-L${LLVM_LIBRARY_DIR}" -lLLVM)
cuda_link(script-with-tsan jitspec sm_80 INPUTS ${Script}
  FLAGS -Xarch_host -fsanitize=thread)

cuda_objects(WithPtx with-ptx jitspec sm_80 SOURCES Inputs/script.cu
  FLAGS --cuda-include-ptx=all)
cuda_link(script-with-ptx jitspec sm_80 INPUTS ${WithPtx})

cuda_objects(Library library jitspec sm_80 SOURCES Inputs/library.cu
  FLAGS -fPIC --offload-arch=sm_90a)
cuda_link(library.so jitspec sm_80 INPUTS ${Library} FLAGS -shared)

add_executable(jitspec-restamp Inputs/Restamp.cpp)
target_link_libraries(jitspec-restamp PRIVATE jitspec-format LLVMSupport)
set_target_properties(jitspec-restamp PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/programs")
add_dependencies(jitspec-test-tools jitspec-restamp)

# libjitspec again, with the code that threads share under ThreadSanitizer.
add_library(jitspec-runtime-tsan SHARED)
foreach(Library IN ITEMS jitspec-cache jitspec-client jitspec-editions jitspec-gpu
    jitspec-graphs jitspec-launch jitspec-modules jitspec-policy jitspec-state
    jitspec-support jitspec-tuning)
  get_target_property(Folder ${Library} SOURCE_DIR)
  get_target_property(Sources ${Library} SOURCES)
  list(TRANSFORM Sources PREPEND "${Folder}/")
  target_sources(jitspec-runtime-tsan PRIVATE ${Sources})
endforeach()
set_property(SOURCE "${PROJECT_SOURCE_DIR}/runtime/support/InstallPrefix.cpp"
  PROPERTY COMPILE_DEFINITIONS JITSPEC_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
target_compile_options(jitspec-runtime-tsan PRIVATE -O0 -fsanitize=thread)
target_link_libraries(jitspec-runtime-tsan PRIVATE
  jitspec-launch LLVMSupport LLVMDemangle)
set_target_properties(jitspec-runtime-tsan PROPERTIES
  OUTPUT_NAME jitspec SOVERSION 1 EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/tsan")

cuda_programs_target(jitspec-launch-programs ALL)
add_dependencies(jitspec-launch-programs jitspec-product)
add_dependencies(jitspec-test-tools jitspec-launch-programs
  jitspec-runtime-tsan)
