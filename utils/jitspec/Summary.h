// The short form of `jitspec report`, which says whether a run has paid.

#ifndef JITSPEC_UTILS_SUMMARY_H
#define JITSPEC_UTILS_SUMMARY_H

#include "Profile.h"
#include "llvm/ADT/StringMap.h"

namespace jitspec {

std::string shortName(const Profile &P);
/// Why a kernel has no shapes, or gets no more. Empty if neither is so.
std::string whyDeclined(const Profile &P);
/// Who is the best for a shape, or why nobody is.
std::string verdictOf(const Profile &P, const Shape &S);
/// What the kernel gains, or why it does not.
std::string outcomeOf(const Profile &P);

/// The fullest account of each program's last run.
class LatestRuns {
public:
  explicit LatestRuns(llvm::ArrayRef<Profile> Profiles);

  /// \p P must be one of those profiles.
  const Account &of(const Profile &P) const {
    return ByProgram.at(P.LastRun.Program);
  }
  std::vector<const Account *> newestFirst() const;

private:
  llvm::StringMap<Account> ByProgram;
};

/// For each program, its account and a line for each kernel.
void printSummary(llvm::raw_ostream &OS, llvm::ArrayRef<Profile> Profiles,
                  const LatestRuns &Runs);
/// The time that was spent, by its causes.
void printCosts(llvm::raw_ostream &OS, const LatestRuns &Runs);

} // namespace jitspec

#endif
