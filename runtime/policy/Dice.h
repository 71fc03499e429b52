// Keeps samples and trials from falling into step with the program's loops. The
// rolls are the same in every run.

#ifndef JITSPEC_POLICY_DICE_H
#define JITSPEC_POLICY_DICE_H

#include <cstdint>

namespace jitspec {

class Dice {
public:
  uint64_t roll() {
    State = State * 6364136223846793005 + 1442695040888963407;
    return State >> 33;
  }

private:
  uint64_t State = 1;
};

} // namespace jitspec

#endif
