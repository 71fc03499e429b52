// Code that launches of a kernel can be sent to, in one context: the kernel's
// own generic code, or an edition of it.

#ifndef JITSPEC_LAUNCH_DISPATCH_H
#define JITSPEC_LAUNCH_DISPATCH_H

#include "HookABI.h"
#include "Specializer.h"

namespace jitspec {

class Context;
class Home;

class Dispatch {
public:
  /// cudart knows the code as \p Handle.
  Dispatch(Context &Where, const Cudart &Runtime, const void *Handle)
      : Where(Where), Runtime(Runtime), Handle(Handle) {}

  /// Waits for every running kernel.
  bool load();
  /// Gives the loaded code variants. \p Generic is the request for this code.
  void specialize(Home &Origin, KernelInfo Kernel, CompileRequest Generic,
                  std::vector<uint64_t> Addresses);

  /// Sets an attribute as the program would, so that cudart reports it too.
  bool setAttribute(CUfunction_attribute Name, int Value) const;

  void finish(uint64_t Launches, bool InContext, bool Must = true) const {
    if (Tuning)
      Tuning->finish(Launches, InContext, Must);
  }
  void unload(bool FreeCode) const {
    if (Tuning)
      Tuning->unload(FreeCode);
  }

  /// Null if the code gets no variants.
  Specializer *specializer() const { return Tuning.get(); }

  Context &Where;
  const Cudart &Runtime;
  const void *Handle; ///< Fixed once it is loaded.
  Prototype Loaded;

private:
  std::shared_ptr<Specializer> Tuning;
};

} // namespace jitspec

#endif
