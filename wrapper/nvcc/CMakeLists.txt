# Apart from the pass plugin, because opt has none of Clang's symbols.
add_library(JitSpecClang MODULE SharedInit.cpp)
target_link_libraries(JitSpecClang PRIVATE "${JITSPEC_CLANG_LIBRARY}" LLVM)
set_target_properties(JitSpecClang PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")

foreach(Header IN ITEMS nvcc_cache_hints.h nvcc_compat.h nvcc_host_math.h)
  configure_file(include/${Header}
    "${PROJECT_BINARY_DIR}/lib/jitspec/include/${Header}"
    COPYONLY)
endforeach()
