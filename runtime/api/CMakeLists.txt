add_library(jitspec-runtime SHARED Version.cpp)
# Nothing in the library calls the hooks, so their archive goes in whole.
target_link_libraries(jitspec-runtime PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,jitspec-launch>" LLVMSupport LLVMDemangle)
# nodelete: its threads and exit handler outlive a dlclose of its last user.
target_link_options(jitspec-runtime PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map"
  LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(jitspec-runtime PROPERTIES
  OUTPUT_NAME jitspec
  SOVERSION 1
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
