#include "Measurer.h"

namespace jitspec {

void Measurer::end(const Tuner::Step &Step, std::optional<Stopwatch> Watch,
                   uint64_t Launches) {
  assert(Step.Timed);
  if (Watch && Launches) {
    Policy.Part.Books.spend(Cost::Events, Ledger::TimingCost);
    Running.push_back({Step, *Watch, Launches});
    return;
  }
  if (Watch)
    Pool.giveBack(*Watch);
  Policy.report(Step, std::nullopt);
}

std::optional<double> Measurer::await(CUstream Stream,
                                      llvm::function_ref<bool()> SetUp,
                                      llvm::function_ref<bool()> Work) {
  std::optional<Stopwatch> Watch = begin();
  if (!Watch)
    return std::nullopt;
  bool Ran = SetUp() && Watch->start(Stream) && Work() && Watch->stop(Stream) &&
             !driver().StreamSynchronize(Stream);
  std::optional<double> Time = Ran ? Watch->microseconds() : std::nullopt;
  Pool.giveBack(*Watch);
  return Time;
}

Measurer::Sequence *Measurer::beginSequence(const Tuner::Step &Step,
                                            CUstream Stream) {
  assert(Step.Sequence && !sequence(*Step.Shape));
  std::optional<Stopwatch> Watch = begin();
  if (Watch && Watch->start(Stream))
    return &(Sequences[*Step.Shape] = {Step, *Watch, Stream});
  end(Step, Watch, 0);
  return nullptr;
}

Measurer::Sequence *Measurer::sequence(size_t Shape) {
  auto Found = Sequences.find(Shape);
  return Found == Sequences.end() ? nullptr : &Found->second;
}

void Measurer::endSequence(size_t Shape, CUstream Stream) {
  Sequence Done = Sequences.extract(Shape).mapped();
  bool Whole = Stream == Done.Stream && Done.Watch.stop(Stream);
  end(Done.Step, Done.Watch, Whole ? Done.Launches : 0);
}

void Measurer::collect() {
  for (; !Running.empty() && !Running.front().Watch.isRunning();
       Running.pop_front()) {
    auto [Step, Watch, Launches] = Running.front();
    std::optional<double> Time = Watch.microseconds();
    if (Time)
      *Time /= static_cast<double>(Launches);
    Policy.report(Step, Time);
    Pool.giveBack(Watch);
  }
}

Need Measurer::need() const {
  Need Most = Need::Nothing;
  // A probe is read at the next launch.
  for (const Timing &T : Running)
    if (T.Step.Heat || (!T.Step.Shape && Policy.lacksTimes()))
      Most = Need::Time;
    else if (!T.Step.Shape)
      Most = std::max(Most, Need::Later);
  return Most;
}

void Measurer::discard() {
  for (auto &[Shape, Open] : std::exchange(Sequences, {}))
    Pool.giveBack(Open.Watch);
  for (; !Running.empty(); Running.pop_front())
    Pool.giveBack(Running.front().Watch);
}

} // namespace jitspec
