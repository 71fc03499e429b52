# Libraries are linked statically, so that the worker runs wherever CUDA does.
find_library(JITSPEC_STATIC_ZLIB libz.a REQUIRED)
find_library(JITSPEC_STATIC_ZSTD libzstd.a REQUIRED)
find_path(JITSPEC_HIREDIS_INCLUDE hiredis/hiredis.h REQUIRED)
find_library(JITSPEC_HIREDIS NAMES libhiredis.a hiredis REQUIRED)

# Whole, and named early, so that they win over the shared ones that LLVM names.
add_library(jitspec-static-compression INTERFACE)
target_link_options(jitspec-static-compression INTERFACE
  "LINKER:--whole-archive,${JITSPEC_STATIC_ZLIB},${JITSPEC_STATIC_ZSTD},--no-whole-archive")

# The part that needs no compiler.
jitspec_library(jitspec-supplier
  SOURCES
    RedisConnection.cpp
    RemoteAddress.cpp
    RemoteCache.cpp
    Supplier.cpp
  USES jitspec-cache "${JITSPEC_HIREDIS}")
target_include_directories(jitspec-supplier SYSTEM PRIVATE
  "${JITSPEC_HIREDIS_INCLUDE}")

# Also needs LLVMObject.
jitspec_library(jitspec-program-file SOURCES ProgramFile.cpp USES jitspec-format)

llvm_map_components_to_libnames(WorkerLLVM
  ${JITSPEC_COMPILER_LLVM_COMPONENTS} Object)
add_executable(jitspec-worker
  EntryMakers.cpp
  Jobs.cpp
  Replies.cpp
  WorkerMain.cpp)
target_compile_definitions(jitspec-worker PRIVATE
  JITSPEC_VERSION="${PROJECT_VERSION}")
target_link_libraries(jitspec-worker PRIVATE
  jitspec-compiler jitspec-program-file jitspec-supplier
  jitspec-static-compression ${WorkerLLVM} ${CMAKE_DL_LIBS})
# A process is started for every job. At a fixed address, it need not relocate
# LLVM's tables each time.
target_link_options(jitspec-worker PRIVATE -no-pie)
set_target_properties(jitspec-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/jitspec")
