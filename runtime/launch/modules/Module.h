// One fatbinary that the program has registered, and the host symbols that name
// its contents.

#ifndef JITSPEC_LAUNCH_MODULE_H
#define JITSPEC_LAUNCH_MODULE_H

#include "Arch.h"
#include "HookABI.h"
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace jitspec {

class Home;
struct Services;

class Module : public std::enable_shared_from_this<Module> {
public:
  enum class SymbolKind : uint8_t { Kernel, Variable, ManagedVariable };
  struct Symbol {
    const void *Host; ///< A stub, a shadow, or a managed variable's pointer.
    const char *Name;
    SymbolKind Kind;
  };

  Module(const Cudart &Runtime, void **Handle, const void *Wrapper);
  ~Module();

  /// The same for all GPUs of one arch.
  Home &home(Arch GPU, Services &Support);
  /// Gives back what the homes have registered with cudart.
  void releaseHomes();

  const Cudart &Runtime;
  void **const Handle;
  const void *const Fatbinary;
  std::vector<Symbol> Symbols;

private:
  std::mutex Mutex;
  std::map<Arch, std::unique_ptr<Home>> Homes;
};

} // namespace jitspec

#endif
