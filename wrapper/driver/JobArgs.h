// Reads and edits the jobs that clang's driver has planned.

#ifndef JITSPEC_WRAPPER_JOBARGS_H
#define JITSPEC_WRAPPER_JOBARGS_H

#include "ArchFlags.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"
#include "llvm/Option/ArgList.h"

namespace jitspec {

using clang::driver::Command;
using clang::driver::Compilation;
using ArgPosition = const char *const *;

inline ArgPosition findArg(const Command &Job, llvm::StringRef Text) {
  return llvm::find(Job.getArguments(), Text);
}

inline bool hasArg(const Command &Job, llvm::StringRef Text) {
  return llvm::is_contained(Job.getArguments(), Text);
}

/// Puts \p Args in the place of those from \p Begin up to \p End.
inline void replaceArgs(Compilation &C, Command &Job, ArgPosition Begin,
                        ArgPosition End, llvm::ArrayRef<std::string> Args) {
  llvm::opt::ArgStringList Edited(Job.getArguments().begin(), Begin);
  for (const std::string &A : Args)
    Edited.push_back(C.getArgs().MakeArgString(A));
  Edited.append(End, Job.getArguments().end());
  Job.replaceArguments(std::move(Edited));
}

inline void insertArgs(Compilation &C, Command &Job, ArgPosition Before,
                       llvm::ArrayRef<std::string> Args) {
  replaceArgs(C, Job, Before, Before, Args);
}

inline void appendArgs(Compilation &C, Command &Job,
                       llvm::ArrayRef<std::string> Args) {
  insertArgs(C, Job, Job.getArguments().end(), Args);
}

inline void setValue(Compilation &C, Command &Job, llvm::StringRef Option,
                     const std::string &Value) {
  ArgPosition At = findArg(Job, Option) + 1;
  replaceArgs(C, Job, At, At + 1, Value);
}

/// The file on the command line that \p Job works on.
inline llvm::StringRef sourceOf(const Command &Job) {
  return Job.getInputInfos().empty()
             ? ""
             : Job.getInputInfos().front().getBaseInput();
}

/// The arch that \p Job works for, if it works for one.
inline std::optional<Arch> archOf(const Command &Job) {
  const clang::driver::Action &Source = Job.getSource();
  if (!Source.isDeviceOffloading(clang::driver::Action::OFK_Cuda) ||
      !Source.getOffloadingArch())
    return std::nullopt;
  return archNamedByClang(Source.getOffloadingArch());
}

inline void setJobs(Compilation &C, llvm::ArrayRef<Command> Jobs) {
  C.getJobs().clear();
  for (const Command &Job : Jobs)
    C.addCommand(std::make_unique<Command>(Job));
}

} // namespace jitspec

#endif
