jitspec_library(jitspec-launch
  SOURCES
    Allocations.cpp
    Constants.cpp
    Context.cpp
    Driver.cpp
    Edition.cpp
    Editions.cpp
    ForeignCode.cpp
    GraphHooks.cpp
    Graphs.cpp
    Guard.cpp
    Home.cpp
    Keeper.cpp
    KernelHooks.cpp
    KernelInstance.cpp
    LaunchHooks.cpp
    Log.cpp
    Module.cpp
    Order.cpp
    Process.cpp
    ProfileStore.cpp
    Prototype.cpp
    RegistrationHooks.cpp
    Registry.cpp
    Replacements.cpp
    Services.cpp
    Specializer.cpp
    StandIn.cpp
    StreamTracker.cpp
    SuppliedCode.cpp
    SymbolHooks.cpp
    SyncHooks.cpp
    TableHooks.cpp
    ThreadState.cpp
    TimedGraph.cpp
    Trace.cpp
    Translate.cpp
    TunedGraph.cpp
    Variant.cpp
    WorkerProcess.cpp
  USES jitspec-cache jitspec-policy jitspec-cuda-headers Threads::Threads
       ${CMAKE_DL_LIBS})

add_library(jitspec-hooks STATIC Wrappers.cpp)
target_link_libraries(jitspec-hooks PRIVATE jitspec-cuda-headers)
set_target_properties(jitspec-hooks PROPERTIES
  OUTPUT_NAME jitspec_hooks
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# The linker options that send cudart calls to the wrappers.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.def)
file(STRINGS Hooks.def Rows REGEX "^[A-Z_]+\\([A-Za-z0-9_]+, [0-9]")
list(TRANSFORM Rows REPLACE "^PER_THREAD\\(([^,]+), [0-9]+, (.*)\\)$" "--wrap=\\1\\2")
list(TRANSFORM Rows REPLACE "^[A-Z_]+\\(([^,]+),.*" "--wrap=\\1")
list(JOIN Rows "\n" Options)
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/lib/jitspec/hooks.rsp"
  CONTENT "${Options}\n")

add_library(jitspec-interposers STATIC Interposers.cpp)
target_link_libraries(jitspec-interposers PRIVATE jitspec-cuda-headers)
set_target_properties(jitspec-interposers PROPERTIES
  OUTPUT_NAME interposers
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")
