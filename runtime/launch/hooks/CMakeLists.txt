jitspec_library(jitspec-launch
  SOURCES
    GraphHooks.cpp
    KernelHooks.cpp
    LaunchHooks.cpp
    RegistrationHooks.cpp
    SyncHooks.cpp
    TableHooks.cpp
    Translate.cpp
  USES jitspec-editions jitspec-graphs)
