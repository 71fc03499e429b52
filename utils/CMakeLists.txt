add_subdirectory(jitspec)
