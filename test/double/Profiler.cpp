// Stands in for a profiler that NVTX_INJECTION64_PATH names. It prints each
// range, and is slow to attach, so that other threads arrive meanwhile.

#define NVTX_NO_IMPL
#include <atomic>
#include <cstdio>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

static std::atomic<bool> Attached;
static std::atomic<nvtxRangeId_t> LastRange;

static nvtxRangeId_t startRange(const char *Text) {
  if (!Attached)
    std::fputs("FAULT: a range starts while the profiler attaches\n", stderr);
  nvtxRangeId_t Range = ++LastRange;
  std::fprintf(stderr, "range %lu starts: %s\n", Range, Text);
  return Range;
}

static void endRange(nvtxRangeId_t Range) {
  std::fprintf(stderr, "range %lu ends\n", Range);
}

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks it up by name.
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t GetTable) {
  const auto *Callbacks = static_cast<const NvtxExportTableCallbacks *>(
      GetTable(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable Table;
  unsigned Size;
  if (!Callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &Table, &Size))
    return 0;
  *Table[NVTX_CBID_CORE_RangeStartA] =
      reinterpret_cast<NvtxFunctionPointer>(startRange);
  *Table[NVTX_CBID_CORE_RangeEnd] =
      reinterpret_cast<NvtxFunctionPointer>(endRange);
  usleep(300'000);
  Attached = true;
  return 1;
}
