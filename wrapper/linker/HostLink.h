// The host linker's command, with what a program needs from us added to it.

#ifndef JITSPEC_WRAPPER_HOSTLINK_H
#define JITSPEC_WRAPPER_HOSTLINK_H

#include "Files.h"
#include "Installation.h"
#include "Selection.h"

namespace jitspec {

/// Lets -lcudart, -lcublas and -lcuda be found, as nvcc does.
std::vector<std::string> libraryFoldersOf(const Toolkit &Kit);

class HostLink {
public:
  HostLink(const WrapperArgs &Args, const Installation &Install)
      : Args(Args), Install(Install), Given(Args.ForLinker) {}

  /// Adds the object of Registration.h.
  void addRegistration(std::string Path);

  void addFolders(llvm::ArrayRef<std::string> Folders);

  /// Makes LLVM's OpenMP runtime the only one, if the link needs it.
  llvm::Error addOpenMp(const Selection &Selected);

  /// Adds libjitspec, cudart unless one is named, and the rpaths.
  llvm::Error addRuntime(const Toolkit &Kit);

  /// Adds the note of LinkNotes.h, if it is true and the link needs it.
  llvm::Error noteLookUps(const Selection &Selected, Intermediates &Files);
  /// Sends the calls of cudart to libjitspec.
  void addHooks();

  /// Instead of the link that was asked for, only makes one object of
  /// \p Registration and of what lets any later link reach libjitspec.
  void onlyJoin(llvm::StringRef Registration, bool WithInterposers);

  /// \p Linker is a path or a name. Returns its exit status.
  llvm::Expected<int> run(llvm::StringRef Linker, Intermediates &Files) const;

private:
  bool names(llvm::ArrayRef<llvm::StringRef> Libraries) const;
  llvm::Expected<std::string> findLinker(llvm::StringRef Linker) const;

  const WrapperArgs &Args;
  const Installation &Install;
  std::vector<LinkerArg> Given;
  std::vector<std::string> Before, After;
  bool Registers = false;
};

} // namespace jitspec

#endif
