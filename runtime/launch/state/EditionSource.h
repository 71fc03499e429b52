// What a kernel instance knows of its editions: the kernel compiled with code
// that the program supplies at run time. The folder replace/ has them.

#ifndef JITSPEC_LAUNCH_EDITIONSOURCE_H
#define JITSPEC_LAUNCH_EDITIONSOURCE_H

#include "Dispatch.h"
#include <functional>

namespace jitspec {

class EditionSource {
public:
  /// The kernel whose editions they are. What it refers to outlives them.
  struct Base {
    Home &Origin;
    const void *Stub;
    const KernelInfo &Kernel;
    const Dispatch &Original;
  };
  using Factory = std::function<std::unique_ptr<EditionSource>(const Base &)>;

  /// One edition. It stays loaded while it has an owner.
  class Choice {
  public:
    virtual ~Choice() = default;
    /// With the attributes that the program has set on the kernel.
    virtual const Dispatch &dispatch() = 0;
    /// The launch that was just made on \p Record's stream runs this code.
    virtual void noteLaunch(StreamRecord &Record) = 0;
    /// A graph or a handle refers to it, so it must stay for good.
    virtual void pin() = 0;
  };

  virtual ~EditionSource() = default;

  /// False if select() is sure to give null. Takes no lock.
  virtual bool mayApply() const = 0;
  /// Null for the original kernel. \p L is null if the arguments are not known,
  /// and \p Stream unless they are being launched now.
  virtual llvm::Expected<std::shared_ptr<Choice>>
  select(const Launch *L, CurrentStream *Stream) = 0;
  virtual void finish(bool InContext) = 0;
  virtual void unload(bool FreeCode) = 0;
};

} // namespace jitspec

#endif
