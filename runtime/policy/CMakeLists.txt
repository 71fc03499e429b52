jitspec_library(jitspec-policy
  SOURCES
    Budget.cpp
    Contest.cpp
    FactChooser.cpp
    Handicaps.cpp
    Heat.cpp
    Ledger.cpp
    Lookout.cpp
    Profile.cpp
    ProfileUpgrade.cpp
    Race.cpp
    Reasons.cpp
    Search.cpp
    SearchSpace.cpp
    Tuner.cpp
    Watcher.cpp
  USES jitspec-format)
