# find_package(JitSpec) gives jitspec_enable(<target>...), and JitSpec::runtime
# for the C and C++ API.

# Links first: on Debian this file is also found under /lib.
get_filename_component(JitSpec_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(JitSpec_PREFIX "${JitSpec_PREFIX}/../../.." ABSOLUTE)

include("${CMAKE_CURRENT_LIST_DIR}/JitSpecFunctions.cmake")
_jitspec_import("${JitSpec_PREFIX}")
