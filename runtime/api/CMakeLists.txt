add_library(jitspec-runtime SHARED
  ApiSupport.cpp
  CacheAPI.cpp
  KernelAPI.cpp
  LoadedKernel.cpp
  PendingBody.cpp
  ReplaceAPI.cpp
  SourceAPI.cpp)
target_include_directories(jitspec-runtime PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# Nothing in the library calls the hooks, so their archive goes in whole.
target_link_libraries(jitspec-runtime PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,jitspec-launch>" LLVMSupport LLVMDemangle)
# nodelete: its threads and exit handler outlive a dlclose of its last user.
# now: binding symbols one by one would slow a kernel's first launch.
target_link_options(jitspec-runtime PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map"
  LINKER:-z,nodelete LINKER:-z,defs LINKER:-z,now)
set_target_properties(jitspec-runtime PROPERTIES
  OUTPUT_NAME jitspec
  SOVERSION 1
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

file(GLOB Headers CONFIGURE_DEPENDS
  RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/jitspec/*)
foreach(Header IN LISTS Headers)
  configure_file(${Header} "${PROJECT_BINARY_DIR}/${Header}" COPYONLY)
endforeach()
