// One module on its way through LLVM, set up as the program's flags ask.

#ifndef JITSPEC_COMPILER_DEVICETARGET_H
#define JITSPEC_COMPILER_DEVICETARGET_H

#include "Manifest.h"
#include <memory>

namespace llvm {
struct DiagnosticHandler;
class Module;
class TargetMachine;
namespace cl {
class Option;
} // namespace cl
} // namespace llvm

namespace jitspec {

/// LLVM's options are global, so only one may exist at a time.
class DeviceTarget {
public:
  static llvm::Expected<std::unique_ptr<DeviceTarget>>
  create(llvm::Module &M, Arch Target, const CodegenFlags &Flags);
  ~DeviceTarget();

  /// Sets one of LLVM's options, as -mllvm does, for as long as this lives.
  /// Fails if LLVM has no such option, or refuses the value.
  llvm::Error setOption(llvm::StringRef Text);

  llvm::Module &module() const { return M; }
  llvm::TargetMachine &machine() const { return *Machine; }
  unsigned optLevel() const { return OptLevel; }

  /// Also fails if the optimizer reported an error.
  llvm::Expected<std::string> emitPTX();

private:
  DeviceTarget(llvm::Module &M, unsigned OptLevel);

  llvm::Module &M;
  unsigned OptLevel;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<llvm::DiagnosticHandler> OuterHandler;
  std::vector<llvm::cl::Option *> Options;
  std::string Errors;
};

} // namespace jitspec

#endif
