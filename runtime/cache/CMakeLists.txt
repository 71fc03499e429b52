jitspec_library(jitspec-cache
  SOURCES
    Cache.cpp
    CacheFolder.cpp
    Entry.cpp
    Eviction.cpp
    FileIO.cpp
    Lease.cpp
  USES jitspec-format Threads::Threads)
