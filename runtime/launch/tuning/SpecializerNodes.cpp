// The specializer's part in a graph, whose launches it does not see one by one.

#include "Specializer.h"

namespace jitspec {

Specializer::Standing Specializer::visit(const Launch &L) {
  if (!Target.Original.allows(L))
    return {};
  Lock Held(Mutex);
  Tuner::Step Unmatched;
  Route *R = L.Stream ? meet(L, Held, Unmatched) : Routes.match(L);
  Standing Now = R ? standing(L, *R)
                   : Standing{.Open = Policy.hasHopes(),
                              .WantsSurvey = Policy.lacksTimes()};
  Now.Hurries = Now.WantsSurvey;
  if (Now.Open)
    Now.Credit = R ? Policy.Contests[R->Shape].credit() : Policy.Part.credit();
  Now.WantsTurns = R && L.Stream && Policy.Contests[R->Shape].wantsTurns();
  // A node's arguments are the same in every replay.
  constexpr unsigned MoreLooks = 7;
  if (!R && L.Stream && Now.Open && !Now.WantsSurvey) {
    Sample Seen = takeSample(L, Target.Kernel);
    for (unsigned Look = 0; Look < MoreLooks; ++Look)
      Policy.watchAgain(Seen);
    Now.Hurries = Policy.rest() == 0;
  }
  With.Polled.add(shared_from_this(), awaited());
  return Now;
}

void Specializer::count(const Standing &Node, uint64_t Replays) {
  Lock Held(Mutex);
  if (Node.Shape)
    Policy.Contests[*Node.Shape].count(Replays, Node.Trial);
  else
    Policy.pass(Replays);
}

Specializer::Plan Specializer::survey(std::optional<double> Known) {
  Lock Held(Mutex);
  Plan P{.Step = {{.Timed = true}}};
  if (Known) {
    Policy.Part.InFineGraph = true;
    Policy.report(P.Step, Known);
    return {};
  }
  begin(P);
  return P;
}

std::optional<Specializer::Plan> Specializer::turn(const Launch &L,
                                                   size_t Shape,
                                                   const void *Graph,
                                                   uint64_t Nodes) {
  Lock Held(Mutex);
  Contest &C = Policy.Contests[Shape];
  bool Raced = C.isRacingIn(Graph);
  collect();
  // Between two heats the graph takes in the new leader.
  if (Unloaded || C.Abandoned || (Raced && !C.isRacingIn(Graph)))
    return std::nullopt;
  std::optional<Tuner::Step> Turn = Policy.next(Shape, Graph, Nodes);
  if (!Turn)
    return C.isRacingIn(Graph) ? std::optional(Plan()) : std::nullopt;
  Plan P = planFor(L, *Turn);
  P.Launches = Nodes;
  begin(P);
  return P;
}

void Specializer::withdraw(size_t Shape, const void *Graph) {
  Lock Held(Mutex);
  Policy.Contests[Shape].withdraw(Graph);
}

} // namespace jitspec
