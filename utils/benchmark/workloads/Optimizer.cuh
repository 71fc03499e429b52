// An Adam step. The step number changes with every launch.

#include "Harness.cuh"

namespace optimizer {

// clang-format off
DEVICE_CODE(
SHARED_FN void update(float &Weight, float &Mean, float &Square, float Gradient,
                      int Step, float Rate, float Beta1, float Beta2,
                      float Decay) {
  if (Decay != 0)
    Gradient += Decay * Weight;
  Mean = Beta1 * Mean + (1 - Beta1) * Gradient;
  Square = Beta2 * Square + (1 - Beta2) * Gradient * Gradient;
  float Size = sqrtf(Square / (1 - powf(Beta2, float(Step)))) + 1e-8f;
  Weight -= Rate * Mean / (1 - powf(Beta1, float(Step))) / Size;
}

KERNEL adamStep(float *Weights, float *Means, float *Squares,
                const float *Gradients, int Step, int Count, float Rate,
                float Beta1, float Beta2, float Decay) {
  BY_HAND
  if (int I = THREAD; I < Count)
    update(Weights[I], Means[I], Squares[I], Gradients[I], Step, Rate, Beta1,
           Beta2, Decay);
}
)
// clang-format on

inline void run() {
  int Count = 2000000;
  float Rate = 1e-3f, Beta1 = 0.9f, Beta2 = 0.999f, Decay = 0;
  Buffer Weights(Count), Means(Count), Squares(Count), Gradients(Count);
  auto Launch =
      LAUNCHER(adamStep, Count,
               FIX(Count) + FIX(Rate) + FIX(Beta1) + FIX(Beta2) + FIX(Decay));
  iterate([&](int Step) {
    Launch(Weights.Device, Means.Device, Squares.Device, Gradients.Device, Step,
           Count, Rate, Beta1, Beta2, Decay);
  });
  Weights.verify(
      [&](int I) {
        for (int Step = 1; Step <= Steps; ++Step)
          update(Weights.Host[I], Means.Host[I], Squares.Host[I],
                 Gradients.Host[I], Step, Rate, Beta1, Beta2, Decay);
        return Weights.Host[I];
      },
      997);
}

} // namespace optimizer
