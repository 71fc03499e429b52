// The host linker's command, with what a program needs from us added to it.

#ifndef JITSPEC_WRAPPER_HOSTLINK_H
#define JITSPEC_WRAPPER_HOSTLINK_H

#include "Files.h"
#include "Installation.h"
#include "WrapperArgs.h"

namespace jitspec {

class HostLink {
public:
  HostLink(const WrapperArgs &Args, const Installation &Install)
      : Args(Args), Install(Install), Words(Args.ForLinker) {}

  /// Adds the object of Registration.h.
  void addRegistration(std::string Path);

  /// Lets -lcudart, -lcublas and -lcuda be found, as nvcc does.
  void addToolkitPaths(const Toolkit &Kit);

  /// Adds the hooks, libjitspec, cudart unless one is named, and the rpaths.
  llvm::Error addRuntime(const Toolkit &Kit);

  /// \p Linker is a path or a name. Returns its exit status.
  llvm::Expected<int> run(llvm::StringRef Linker, Intermediates &Files) const;

private:
  bool namesCudart() const;
  llvm::Expected<std::string> findLinker(llvm::StringRef Linker) const;

  const WrapperArgs &Args;
  const Installation &Install;
  std::vector<std::string> Words;
  bool Registers = false;
};

} // namespace jitspec

#endif
