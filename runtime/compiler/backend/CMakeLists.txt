jitspec_library(jitspec-backend
  SOURCES
    Decompress.cpp
    DeviceTarget.cpp
    ImageBuilder.cpp
    Optimizer.cpp
  USES jitspec-manifest)
target_link_libraries(jitspec-backend PRIVATE zstd::libzstd_shared)
