# The tests run through lit. A folder needs a CMakeLists.txt only if it has
# something to build.

find_package(GTest REQUIRED)

include(Programs.cmake)
include(../utils/cmake/TargetsUnder.cmake)

# Everything but the tests.
add_custom_target(jitspec-product)
get_directory_property(Folders DIRECTORY .. SUBDIRECTORIES)
list(REMOVE_ITEM Folders "${CMAKE_CURRENT_SOURCE_DIR}")
foreach(Folder IN LISTS Folders)
  jitspec_targets_under("${Folder}" Targets)
  if(Targets)
    add_dependencies(jitspec-product ${Targets})
  endif()
endforeach()

# Everything that the tests need beyond the product.
add_custom_target(jitspec-test-tools)

# jitspec_unittest(<name> [USES <target>...])
#
# Builds the *Test.cpp files in and below the folder as the target <name>Tests.
# It links LLVMSupport, or all of LLVM if USES names LLVM.
function(jitspec_unittest Name)
  cmake_parse_arguments(PARSE_ARGV 1 Arg "" "" "USES")
  file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *Test.cpp)
  if(NOT "LLVM" IN_LIST Arg_USES)
    list(APPEND Arg_USES LLVMSupport LLVMDemangle)
  endif()
  add_executable(${Name}Tests ${Sources})
  # Optimizing GoogleTest's macros takes longer than running them.
  target_compile_options(${Name}Tests PRIVATE -O0)
  target_link_libraries(${Name}Tests PRIVATE
    ${Arg_USES} GTest::gmock GTest::gtest_main)
  set_target_properties(${Name}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/Unit")
  add_dependencies(jitspec-test-tools ${Name}Tests)
endfunction()

file(GLOB_RECURSE Lists CONFIGURE_DEPENDS
  RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CMakeLists.txt)
# Projects under Inputs are built by the tests themselves.
list(FILTER Lists INCLUDE REGEX "/")
list(FILTER Lists EXCLUDE REGEX "(^|/)Inputs/")
foreach(List IN LISTS Lists)
  cmake_path(GET List PARENT_PATH Folder)
  add_subdirectory(${Folder})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

file(GLOB PythonLit "${LLVM_TOOLS_BINARY_DIR}/../lib/python3*/site-packages/lit")
find_path(JITSPEC_LIT_PACKAGE TestRunner.py
  HINTS "${LLVM_TOOLS_BINARY_DIR}/../utils/lit/lit" ${PythonLit}
  DOC "The folder of lit's Python package" REQUIRED)
