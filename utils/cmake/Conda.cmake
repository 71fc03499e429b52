# What differs when the tools come from conda-forge.

# The runtime is loaded beside a program's C++ library, which may be older than
# conda's.
target_link_options(jitspec-runtime PRIVATE -static-libstdc++)

# Programs name the OpenMP runtime as Debian and LLVM do, whoever built jitspec.
set(OpenMP "${PROJECT_BINARY_DIR}/lib/jitspec/openmp")
if(NOT EXISTS "${OpenMP}/libomp.so.5" AND EXISTS "${JITSPEC_CONDA_ROOT}/lib/libomp.so")
  find_program(JITSPEC_PATCHELF patchelf REQUIRED)
  file(MAKE_DIRECTORY "${OpenMP}")
  execute_process(COMMAND "${JITSPEC_PATCHELF}" --set-soname libomp.so.5
    --output "${OpenMP}/libomp.so.5" "${JITSPEC_CONDA_ROOT}/lib/libomp.so"
    COMMAND_ERROR_IS_FATAL ANY)
endif()
