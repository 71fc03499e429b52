# Every *Command.cpp registers its own subcommands; see Command.h.
file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
llvm_map_components_to_libnames(CommandLLVM
  ${JITSPEC_COMPILER_LLVM_COMPONENTS} Object)
add_executable(jitspec ${Sources})
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS JITSPEC_VERSION="${PROJECT_VERSION}")
# The worker does the compiling, so this runs on machines without LLVM too.
target_link_libraries(jitspec PRIVATE
  jitspec-client jitspec-compiler jitspec-gpu jitspec-program-file
  jitspec-static-compression jitspec-supplier ${CommandLLVM} ${CMAKE_DL_LIBS})
add_dependencies(jitspec jitspec-worker)
