include_guard(GLOBAL)

# Sets Result to the targets of a folder and of those that it has added.
function(jitspec_targets_under Folder Result)
  get_directory_property(Targets DIRECTORY "${Folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(Children DIRECTORY "${Folder}" SUBDIRECTORIES)
  foreach(Child IN LISTS Children)
    jitspec_targets_under("${Child}" More)
    list(APPEND Targets ${More})
  endforeach()
  set(${Result} "${Targets}" PARENT_SCOPE)
endfunction()
