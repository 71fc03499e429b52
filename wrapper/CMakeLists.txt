find_library(JITSPEC_CLANG_LIBRARY
  NAMES libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR} clang-cpp
  HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)

add_subdirectory(common)
add_subdirectory(linker)
add_subdirectory(nvcc)
add_subdirectory(driver)
