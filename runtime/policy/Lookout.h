// Says when a winner must race the generic kernel again, because its data may
// have changed. Now and then one launch is timed as a probe, and two in a row
// that are far from the usual time call for a rematch. So does age, ever more
// rarely. All times are in microseconds.

#ifndef JITSPEC_POLICY_LOOKOUT_H
#define JITSPEC_POLICY_LOOKOUT_H

#include "Dice.h"
#include <optional>

namespace jitspec {

class Lookout {
public:
  /// Whether \p Time is too far from \p Usual for the same data.
  static bool departs(double Time, double Usual);

  /// Launches take \p Time from now on, and each saves \p Saving.
  void expect(double Time, double Saving);
  /// A rematch has changed nothing, so the probes that led to it were normal.
  void uphold();

  void count(uint64_t More) { Launches += More; }
  bool wantsRematch() const { return Departures >= 2 || Launches >= RematchAt; }

  /// Whether to time this launch. Then report() is owed. The kernel has \p
  /// Share of the GPU's time.
  bool probes(double Now, double Share);
  /// After a probe of launches that differ, and take \p Time on average. Their
  /// probes are a sample too, so the next comes soon and at random.
  void scatter(double Time, Dice &Random);
  void report(std::optional<double> Time);
  bool isWaiting() const { return Probing; }

  /// How many launches may pass before the next probe.
  uint64_t gap() const { return ProbeAt > Launches ? ProbeAt - Launches : 0; }

  /// Launches that have become much slower follow each other at longer
  /// intervals. So a probe is also due after such a pause, but not often.
  struct Alarm {
    double NotBefore = 0, Pause = 0;
  };
  /// The longest kind of launch takes \p Weight times the expected time.
  Alarm alarm(double Weight) const {
    return {AlarmAt, 2 * Highest * Weight + 100};
  }
  void noteAlarm() { Alarmed = true; }

private:
  double Lowest = 0, Highest = 0, Last = 0;
  uint64_t Launches = 0, Period = 0, ProbeAt = 0, RematchAt = 0;
  unsigned Departures = 0;
  bool Probing = false, Alarmed = false;
  double AlarmAt = 0;
};

} // namespace jitspec

#endif
