// Runs a command line of nvcc. Its phase, such as -c or -lib, says where the
// build stops, and so which runs of clang and of other programs it takes.

#ifndef JITSPEC_WRAPPER_NVCC_PHASES_H
#define JITSPEC_WRAPPER_NVCC_PHASES_H

#include "Installation.h"
#include "Scratch.h"
#include "Translate.h"

namespace jitspec {

/// A phase that makes one output of each source file.
struct FilePhase {
  Opt Id;
  llvm::StringRef ClangWords;
  llvm::StringRef Extension; ///< Without one, the output is printed.
};

class PhaseRunner {
public:
  PhaseRunner(const NvccLine &Line, Translation T, const Installation &Install)
      : Line(Line), T(std::move(T)), Install(Install) {}

  /// \returns the exit status.
  llvm::Expected<int> run();

private:
  using Input = Translation::Input;

  static bool failed(llvm::Expected<int> &Status) { return !Status || *Status; }
  const FilePhase *filePhase() const;

  llvm::Expected<int> runAsClang(const FilePhase *Phase);
  llvm::Expected<int> compileEach(const FilePhase &Phase);
  llvm::Expected<int> compile(const Input &File, const FilePhase &Phase,
                              const std::string &Output);
  llvm::Expected<int> assemble(const Input &File, const std::string &Output);
  llvm::Expected<int>
  compileAside(llvm::function_ref<bool(const Input &)> Chosen);
  llvm::Expected<int> link(const std::string &Output);
  llvm::Expected<int> linkDeviceCode();
  llvm::Expected<int> archive();
  llvm::Expected<int> linkAndRun();

  llvm::Expected<int> runTool(const Words &Command) const;
  std::string outputOr(const llvm::Twine &Default) const;
  void dropSpareArchs();

  const NvccLine &Line;
  Translation T;
  const Installation &Install;
  bool FallsBack = false;
  std::unique_ptr<Scratch> Objects;
};

} // namespace jitspec

#endif
