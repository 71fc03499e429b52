# What is installed and packaged. The component `runtime` is all that a machine
# needs to run programs, and depends on no LLVM package.

include(CMakePackageConfigHelpers)

set(Package "${CMAKE_CURRENT_LIST_DIR}/package")
set(Lib "${PROJECT_BINARY_DIR}/lib")
foreach(Name IN ITEMS Config Functions Toolchain)
  configure_file("${Package}/JitSpec${Name}.cmake"
    "${Lib}/cmake/JitSpec/JitSpec${Name}.cmake" COPYONLY)
endforeach()
write_basic_package_version_file(
  "${Lib}/cmake/JitSpec/JitSpecConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
configure_file("${Package}/jitspec.pc.in" "${Lib}/pkgconfig/jitspec.pc" @ONLY)
configure_file("${Package}/swap-compiler" "${Lib}/jitspec/swap-compiler"
  COPYONLY)

set(BuildTools jitspec-driver jitspec-linker-wrapper JitSpecPlugin JitSpecClang)
set_target_properties(${BuildTools} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS jitspec-runtime LIBRARY DESTINATION lib
  COMPONENT runtime NAMELINK_COMPONENT development)
install(TARGETS jitspec-worker DESTINATION libexec/jitspec COMPONENT runtime)
install(TARGETS jitspec DESTINATION bin COMPONENT runtime)
install(FILES LICENSE DESTINATION share/doc/jitspec COMPONENT runtime)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(TARGETS jitspec-driver jitspec-linker-wrapper DESTINATION bin)
install(FILES "${PROJECT_BINARY_DIR}/bin/jitspec-cuda" DESTINATION bin)
install(TARGETS JitSpecPlugin JitSpecClang DESTINATION lib/jitspec)
install(TARGETS jitspec-hooks DESTINATION lib)
install(DIRECTORY "${Lib}/cmake" "${Lib}/pkgconfig" DESTINATION lib)
install(DIRECTORY "${Lib}/jitspec" DESTINATION lib USE_SOURCE_PERMISSIONS
  PATTERN "*.so" EXCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" DESTINATION include)
install(DIRECTORY docs/ DESTINATION share/doc/jitspec)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The jitspec developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "JIT specialization of CUDA kernels")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# The CUDA toolkit comes from several sources, so no package of it is required.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME jitspec-runtime)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
  "What programs built with -fjit-specialize need to run.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS
  "libc6 (>= 2.36), libgcc-s1, libstdc++6 (>= 12), libzstd1, zlib1g")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME jitspec)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
  "The compiler driver, the headers and the CMake package.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
  "jitspec-runtime (= ${PROJECT_VERSION}), clang-22, libclang-cpp22, libllvm22, liblz4-1")
# The package has an OpenMP runtime of its own if utils/setup unpacked one.
if(NOT EXISTS "${Lib}/jitspec/openmp")
  string(APPEND CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS ", libomp-22-dev")
endif()
include(CPack)
