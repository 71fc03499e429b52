// The C API for saved kernels.

#include "ApiSupport.h"
#include "Catalog.h"
#include "LoadedKernel.h"
#include "Translate.h"

using namespace llvm;
using namespace jitspec;

struct jitspec_kernel : LoadedKernel {
  using LoadedKernel::LoadedKernel;
};

jitspec_status jitspec_variant_key(const void *Function, jitspec_key *Key) {
  if (!Function || !Key)
    return reportNull(__func__);
  if (std::optional<std::string> Current = currentVariantKey(Function))
    return give(*Current, Key);
  return report(
      apiError(JITSPEC_ERROR_NOT_FOUND,
               "no variant of this kernel has run; JITSPEC_POLICY=always makes "
               "one at its first launch"));
}

jitspec_status jitspec_kernel_save(jitspec_cache *Tools, const char *Key,
                                   const char *Name, const char *Path) {
  if (!Tools || !Key || !Path)
    return reportNull(__func__);
  Expected<Entry> Found = lookUpEntry(Tools->cache(), Key);
  if (!Found)
    return report(Found.takeError());
  Expected<SavedKernel> Saved = extractKernel(*Found, Name ? Name : "");
  if (!Saved)
    return report(Saved.takeError());
  return report(writeWholeFile(Path, encodeSavedKernel(*Saved)));
}

jitspec_status jitspec_kernel_open(const char *Path, jitspec_kernel **Kernel) {
  if (!Path || !Kernel)
    return reportNull(__func__);
  Expected<SavedKernel> Saved = readSavedKernel(Path);
  if (!Saved)
    return report(Saved.takeError());
  *Kernel = new jitspec_kernel(std::move(*Saved));
  return JITSPEC_SUCCESS;
}

void jitspec_kernel_close(jitspec_kernel *Kernel) { delete Kernel; }

const jitspec_kernel_info *
jitspec_kernel_describe(const jitspec_kernel *Kernel) {
  return Kernel ? &Kernel->info() : nullptr;
}

jitspec_status jitspec_kernel_bind(jitspec_kernel *Kernel, const char *Variable,
                                   void *Address, size_t Size) {
  if (!Kernel || !Variable || !Address)
    return reportNull(__func__);
  return report(
      Kernel->bind(Variable, reinterpret_cast<CUdeviceptr>(Address), Size));
}

jitspec_status jitspec_kernel_load(jitspec_kernel *Kernel,
                                   CUfunction *Function) {
  if (!Kernel)
    return reportNull(__func__);
  Expected<CUfunction> Loaded = Kernel->load();
  if (Loaded && Function)
    *Function = *Loaded;
  return report(Loaded.takeError());
}

jitspec_status jitspec_kernel_check(jitspec_kernel *Kernel,
                                    const jitspec_launch *Launch,
                                    unsigned Grid[3]) {
  if (!Kernel || !Launch || !Grid)
    return reportNull(__func__);
  if (Kernel->rule().Threads)
    return report(apiError(JITSPEC_ERROR_WRONG_FACTS,
                           "this variant needs blocks of another size, which "
                           "jitspec_kernel_check_block gives"));
  unsigned Block[3];
  return jitspec_kernel_check_block(Kernel, Launch, Grid, Block);
}

jitspec_status jitspec_kernel_check_block(jitspec_kernel *Kernel,
                                          const jitspec_launch *Launch,
                                          unsigned Grid[3], unsigned Block[3]) {
  if (!Kernel || !Launch || !Grid || !Block)
    return reportNull(__func__);
  Expected<Extent> Shrunk = Kernel->check(*Launch);
  if (!Shrunk)
    return report(Shrunk.takeError());
  const unsigned *Given = Launch->block;
  Extent Threads = Kernel->rule().block({Given[0], Given[1], Given[2]});
  copy(std::array{Shrunk->X, Shrunk->Y, Shrunk->Z}, Grid);
  copy(std::array{Threads.X, Threads.Y, Threads.Z}, Block);
  return report(Error::success());
}

jitspec_status jitspec_kernel_launch(jitspec_kernel *Kernel,
                                     const jitspec_launch *Launch) {
  if (!Kernel || !Launch)
    return reportNull(__func__);
  Expected<CUfunction> Function = Kernel->load();
  if (!Function)
    return report(Function.takeError());
  unsigned Grid[3], Block[3];
  if (jitspec_status Status =
          jitspec_kernel_check_block(Kernel, Launch, Grid, Block))
    return Status;
  return report(checkDriver(
      driver().LaunchKernel(*Function, Grid[0], Grid[1], Grid[2], Block[0],
                            Block[1], Block[2], Launch->shared_bytes,
                            Launch->stream, Launch->arguments, nullptr),
      "cuLaunchKernel"));
}
