jitspec_library(jitspec-client
  SOURCES
    Clerk.cpp
    Client.cpp
    Keeper.cpp
    Log.cpp
    Order.cpp
    ProfileReader.cpp
    ProfileStore.cpp
    ReadAhead.cpp
    Services.cpp
    Trace.cpp
    Warming.cpp
    WarmPlan.cpp
    WorkerProcess.cpp
  USES jitspec-cache jitspec-policy Threads::Threads)
# NVTX comes with the toolkit, but is no part of CUDA.
set_source_files_properties(Trace.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem${JITSPEC_CUDA_ROOT}/include")
