jitspec_library(jitspec-cache
  SOURCES
    Bundle.cpp
    Cache.cpp
    CacheFolder.cpp
    Catalog.cpp
    Entry.cpp
    Eviction.cpp
    HeaderStamp.cpp
    Lease.cpp
    SavedKernel.cpp
    SourceRequest.cpp
    Verification.cpp
  USES jitspec-format Threads::Threads)
