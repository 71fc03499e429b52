# Apart from the pass plugin, because opt has none of Clang's symbols.
add_library(JitSpecClang MODULE
  plugin/Adjustments.cpp
  plugin/AlignedCasts.cpp
  plugin/ArchConditionals.cpp
  plugin/ExecutionSpaces.cpp
  plugin/ExplicitInstantiations.cpp
  plugin/InlineAssembly.cpp
  plugin/KernelNames.cpp
  plugin/LambdaIdentity.cpp
  plugin/LambdaPlace.cpp
  plugin/LaterOverload.cpp
  plugin/Leniency.cpp
  plugin/LibraryBuiltins.cpp
  plugin/NvccMacro.cpp
  plugin/NvccPlugin.cpp
  plugin/PassNotes.cpp
  plugin/SharedInit.cpp
  plugin/StrayTokens.cpp
  plugin/TemplateKeyword.cpp
  plugin/UnusedFunctions.cpp)
target_link_libraries(JitSpecClang PRIVATE "${JITSPEC_CLANG_LIBRARY}" LLVM)
set_target_properties(JitSpecClang PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/jitspec")

set(Include "${PROJECT_BINARY_DIR}/lib/jitspec/include")
file(MAKE_DIRECTORY "${Include}")
file(GLOB Headers CONFIGURE_DEPENDS include/*.h)
foreach(Header IN LISTS Headers)
  configure_file("${Header}" "${Include}" COPYONLY)
endforeach()
