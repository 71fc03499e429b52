#include "Profile.h"
#include "Errors.h"
#include "ProfileUpgrade.h"
#include "Versions.h"

using namespace llvm;

namespace jitspec {

static constexpr size_t MaxStoredShapes = 24;
/// A kernel with less of the kernels' time is not worth another run.
static constexpr double SmallestShare = 0.005;

template <class IO> static void mapRecord(IO &Map, Trial &T) {
  Map("recipe", T.Recipe);
  Map("times", T.Times);
  Map("dropped", T.Dropped);
  Map("charged", T.Charged);
  Map("compile_time", T.CompileTime);
  Map("uses", T.Uses);
}

template <class IO> static void mapRecord(IO &Map, Handicaps::Entry &E) {
  Map("kind", E.Kind);
  Map("time", E.Time);
  Map("timings", E.Timings);
}

template <class IO> static void mapRecord(IO &Map, Shape &S) {
  Map("facts", S.Assumed);
  Map("trials", S.Trials);
  Map("winner", S.Winner);
  Map("leader", S.Leader);
  Map("heats", S.Heats);
  Map("typical", S.Typical);
  Map("quickest", S.Quickest);
  Map("spread", S.Spread);
  Map("gpu_time", S.GpuTime);
  Map("launches", S.Launches);
  Map("last_run", S.LastRun);
  Map("used", S.Used);
  Map("charged", S.Charged);
  Map("rare", S.Rare);
  Map("led", S.Led);
  Map("kinds", S.Kinds.Entries);
  Map("par", S.Kinds.Par);
}

template <class IO> static void mapRecord(IO &Map, Profile &P) {
  Map("kernel", P.Kernel);
  Map("generic", P.GenericKey);
  Map("device", P.Device);
  Map("arch", P.GPU);
  Map("fields", P.Fields);
  Map("runs", P.Runs);
  Map("launches", P.Launches);
  Map("gpu_time", P.GpuTime);
  Map("unclaimed_time", P.UnclaimedTime);
  Map("compile_time", P.CompileTime);
  Map("shapes", P.Shapes);
  Map("declined", P.Declined);
  Map("lambda", P.Lambda);
  Map("last_run", P.LastRun);
  Map("last_work", P.LastWork);
  Map("last_saved", P.LastSaved);
}

namespace {
struct StoredProfile {
  uint32_t Version = 0;
  Profile Contents;
};

template <class IO> void mapRecord(IO &Map, StoredProfile &S) {
  Map("version", S.Version);
  mapRecord(Map, S.Contents);
}
} // namespace

size_t countVariants(ArrayRef<Trial> Trials) {
  return count_if(Trials, [](const Trial &T) {
    return T.Recipe && (!T.Dropped || T.Dropped->Why != DropReason::SameCode);
  });
}

std::vector<uint32_t> Shape::neededTrials() const {
  std::vector<uint32_t> Needed;
  for (uint32_t I = 1; I < Trials.size(); ++I)
    if (Winner ? I == *Winner : !Trials[I].Dropped)
      Needed.push_back(I);
  return Needed;
}

void Shape::reopen() {
  if (!Winner)
    return;
  Leader = *std::exchange(Winner, std::nullopt);
  for (uint32_t I = 1; I < Trials.size(); ++I)
    if (I != Leader && !Trials[I].Dropped)
      Trials[I].Dropped = {DropReason::Slower};
}

void Shape::setTypical(double Time) {
  // A GPU at its power limit keeps more than half of its clock.
  constexpr double MostForClock = 1.8;
  Typical = Time;
  if (Time < Quickest || Time > MostForClock * Quickest)
    Quickest = Time;
}

std::string Profile::keyPrefix(StringRef Kernel) {
  return contentHash(Kernel).substr(0, KeyPrefixSize);
}

std::string Profile::key() const {
  return keyPrefix(Kernel) +
         contentHash(GenericKey + Device).substr(KeyPrefixSize);
}

std::optional<double> Profile::share() const {
  if (LastRun.Work <= 0)
    return std::nullopt;
  return std::min(LastWork / LastRun.Work, 1.0);
}

bool Profile::isUndecided(const Shape &S) const {
  return !S.Winner && S.LastRun >= Runs && share().value_or(1) >= SmallestShare;
}

bool Profile::isUndecided() const {
  return any_of(Shapes, [&](const Shape &S) { return isUndecided(S); });
}

std::vector<CompileRequest> Profile::variantRequests() const {
  std::vector<CompileRequest> Requests;
  for (const Shape &S : Shapes)
    for (uint32_t Index : S.neededTrials())
      Requests.push_back(
          {Unit::Kernel, Kernel, GPU, S.Assumed, S.Trials[Index].Recipe});
  return Requests;
}

std::string writeProfile(const Profile &P) {
  return toJsonText(StoredProfile{ProfileVersion, P});
}

Expected<Profile> readProfile(StringRef Text) {
  Expected<json::Value> Json = parseJson(Text);
  if (!Json)
    return withContext("damaged profile", Json.takeError());
  if (json::Object *Record = Json->getAsObject();
      Record && Record->getInteger("version") == 1)
    upgradeProfileFromVersion1(*Record);
  Expected<StoredProfile> Stored = fromJson<StoredProfile>(*Json);
  if (!Stored)
    return withContext("damaged profile", Stored.takeError());
  if (Stored->Version == 0 || Stored->Version > ProfileVersion)
    return makeError("profile has unknown version " + Twine(Stored->Version));
  for (const Shape &S : Stored->Contents.Shapes) {
    if (std::max(S.best(), S.Leader) >= S.Trials.size())
      return makeError("damaged profile: a winner is not among its trials");
    if (S.Trials[0].Dropped || S.Trials[S.best()].Dropped)
      return makeError("damaged profile: a winner has left its race");
    if (any_of(drop_begin(S.Trials), [](const Trial &T) { return !T.Recipe; }))
      return makeError("damaged profile: a variant has no recipe");
  }
  return std::move(Stored->Contents);
}

/// Orders two records of one shape by how much they know.
static auto progress(const Shape &S) {
  size_t Samples = 0;
  for (const Trial &T : S.Trials)
    Samples += T.Times.size() + T.Dropped.has_value();
  return std::tuple(S.Winner.has_value(), S.Heats, Samples);
}

template <class Shapes> static auto *findShape(Shapes &All, const Shape &Like) {
  auto Found =
      find_if(All, [&](const Shape &S) { return S.Assumed == Like.Assumed; });
  return Found == All.end() ? nullptr : &*Found;
}

/// Adds to \p Ours what only \p Theirs has tried. Their best must still meet
/// ours, unless it has.
static void adoptTrials(Shape &Ours, const Shape &Theirs) {
  for (const Trial &T : drop_begin(Theirs.Trials)) {
    auto Own = std::ranges::find(Ours.Trials, T.Recipe, &Trial::Recipe);
    if (Own == Ours.Trials.end()) {
      if (Ours.Trials.size() > MostTrials)
        continue;
      if (!T.Dropped)
        Ours.reopen();
      Ours.Trials.push_back(T);
      if (!T.Dropped)
        Ours.Trials.back().Times.clear();
    } else if (T.Dropped && !Own->Dropped && Own->Times.empty() &&
               Own != Ours.Trials.begin() + Ours.best()) {
      *Own = T;
    }
  }
}

Profile mergeProfiles(Profile Stored, const Profile &Start,
                      const Profile &Now) {
  Profile Result = Now;
  auto Add = [&](auto Member) {
    Result.*Member = Stored.*Member + Now.*Member - Start.*Member;
  };
  Add(&Profile::Runs);
  Add(&Profile::Launches);
  Add(&Profile::GpuTime);
  Add(&Profile::CompileTime);
  for (Shape &S : Result.Shapes)
    if (S.LastRun == Now.Runs)
      S.LastRun = Result.Runs;

  for (Shape &Theirs : Stored.Shapes) {
    if (Shape *Ours = findShape(Result.Shapes, Theirs)) {
      // A race that we have taken up again seems behind what we began with.
      const Shape *Begun = findShape(Start.Shapes, Theirs);
      if (progress(Theirs) > progress(*Ours) &&
          (!Begun || progress(*Begun) != progress(Theirs))) {
        std::swap(Ours->Trials, Theirs.Trials);
        std::swap(Ours->Winner, Theirs.Winner);
        std::swap(Ours->Leader, Theirs.Leader);
        std::swap(Ours->Heats, Theirs.Heats);
        std::swap(Ours->Kinds, Theirs.Kinds);
      }
      adoptTrials(*Ours, Theirs);
      Ours->Used |= Theirs.Used;
      Ours->LastRun = std::max(Ours->LastRun, Theirs.LastRun);
    } else if (!findShape(Start.Shapes, Theirs)) { // Else we gave it up.
      Result.Shapes.push_back(std::move(Theirs));
    }
  }
  sort(Result.Shapes, [](const Shape &A, const Shape &B) {
    return std::tie(B.LastRun, A.Assumed) < std::tie(A.LastRun, B.Assumed);
  });
  if (Result.Shapes.size() > MaxStoredShapes)
    Result.Shapes.resize(MaxStoredShapes);
  return Result;
}

} // namespace jitspec
