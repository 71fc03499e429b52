#include "Chronicler.h"
#include "Services.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace jitspec {

Chronicler::Chronicler(Services &Support, const Subject &Target)
    : Support(Support), Kernel(Target.Kernel),
      Writes(learns(Support.Config.Mode)) {
  if (Support.Config.Mode != Policy::Always)
    Store = std::make_shared<ProfileStore>(Support,
                                           KeyInputs::of(Target.Image.module(),
                                                         Target.Request,
                                                         Target.Kernel.Hash),
                                           Target.Device);
}

void Chronicler::log(StringRef Verb, const Twine &Details) const {
  if (Support.Messages.wantsInfo())
    Support.Messages.info(Verb + " " + demangle(Kernel.Name) + ": " + Details);
}

void Chronicler::dismiss(Contest &C, uint32_t Trial, const Drop &Why) const {
  Support.Messages.warn("dropped the variant with recipe " +
                        C.shape().Trials[Trial].Recipe->str() + " of " +
                        demangle(Kernel.Name) + ": " + Why.text());
  C.drop(Trial, Why);
}

void Chronicler::follow(const Tuner &Policy, size_t Index) {
  const Contest &C = Policy.Contests[Index];
  const Shape &S = C.shape();
  if (C.stage(S.best()) != Contest::Stage::Loaded)
    return;
  Told Now{S.best(), S.Heats, S.Winner.has_value(), C.favourite() != S.best()};
  Told &Last = Shapes.try_emplace(Index, Told{0, S.Heats}).first->second;
  Told Before = std::exchange(Last, Now);
  if (Now.Heats != Before.Heats)
    saveSoon(Policy);
  if (Support.SearchUntil > 0 && Now.Decided && Now.Heats != Before.Heats &&
      !Support.Messages.wantsInfo())
    Support.Messages.progress(formatv("tried {0} variants of {1}: {2}",
                                      S.Trials.size() - 1,
                                      demangle(Kernel.Name), verdict(S)));
  if (!Support.Messages.wantsInfo())
    return;
  auto Tell = [&](StringRef Verb, const Twine &What) {
    log(Verb, What + ", for " + describe(S.Assumed, &Kernel));
  };
  if (Now.Decided && (!Before.Decided || Now.Best != Before.Best))
    Tell(Now.Best ? "chose variant of" : "declined", verdict(S));
  else if (Now.Best && Now.Best != Before.Best)
    Tell("leading variant of", verdict(S));
  else if (Now.Benched && !Before.Benched)
    Tell("set aside variant of", "the generic kernel has become faster");
  else if (Now.Best && Before.Benched && !Now.Benched)
    Tell("took back variant of", "it is faster again");
}

void Chronicler::saveSoon(const Tuner &Policy) {
  if (!Support.Books.isLimited())
    return save(Policy);
  Ledger::Meter Saving(Support.Books, Cost::Profiles);
  Store->saveLater(Policy.profile());
}

void Chronicler::save(const Tuner &Policy) {
  if (!Writes)
    return;
  Ledger::Meter Saving(Support.Books, Cost::Profiles);
  Support.Chores.drain();
  Store->save(Policy.profile());
}

} // namespace jitspec
