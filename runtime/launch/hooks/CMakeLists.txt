jitspec_library(jitspec-launch
  SOURCES
    Connect.cpp
    GraphHooks.cpp
    KernelHooks.cpp
    LaunchHooks.cpp
    PyTorch.cpp
    Redirect.cpp
    RegistrationHooks.cpp
    SyncHooks.cpp
    TableHooks.cpp
    Translate.cpp
  USES jitspec-editions jitspec-graphs)
