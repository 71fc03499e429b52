# Most of our files are short, and take far less time to compile or to lint than
# the headers that nearly all of them include. So larger targets precompile those.
# A compiler cache does better without, and so turns this off.

include("${CMAKE_CURRENT_LIST_DIR}/TargetsUnder.cmake")

function(jitspec_precompile_headers Folder)
  jitspec_targets_under("${Folder}" Targets)
  foreach(Target IN LISTS Targets)
    get_target_property(Sources ${Target} SOURCES)
    list(FILTER Sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH Sources Count)
    if(Count LESS 4)
      continue()
    endif()
    target_precompile_headers(${Target} PRIVATE <chrono> <map> <mutex>
      <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
      <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>)
    if(Target MATCHES
        "^jitspec-(ir-support|embed|manifest|transforms|backend|body-linker|compiler)$")
      target_precompile_headers(${Target} PRIVATE <llvm/IR/IRBuilder.h>
        <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
    elseif(Target STREQUAL "JitSpecClang")
      target_precompile_headers(${Target} PRIVATE <clang/Lex/Preprocessor.h>
        <clang/Sema/Sema.h>)
    elseif(Target STREQUAL "jitspec")
      target_precompile_headers(${Target} PRIVATE <llvm/Support/CommandLine.h>)
    endif()
  endforeach()
endfunction()

if(NOT CMAKE_CXX_COMPILER_LAUNCHER AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  jitspec_precompile_headers("${PROJECT_SOURCE_DIR}")
endif()
