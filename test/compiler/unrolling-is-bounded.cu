// The knob unroll gives way where it would make the kernel huge.

// RUN: %jitspec-cxx --offload-arch=sm_90 -O3 -c %s -o %t.o
// DEFINE: %{ir} = jitspec compile %t.o --kernel=smooth --arch=sm_90 --emit=ll -o -
// RUN: %{ir} --arg=1=100 --recipe=early --arg=2=0 > %t.small
// RUN: %{ir} --arg=1=100 --recipe=early+unroll --arg=2=0 > %t.longer
// RUN: not cmp -s %t.longer %t.small
// RUN: %{ir} --arg=1=100 --recipe=early+unroll --arg=2=1 > %t.unrolled
// RUN: %{ir} --arg=1=100 --recipe=early --arg=2=1 | cmp - %t.unrolled

template <int Loops> __device__ void sweep(volatile float *Data, int Count) {
  for (int I = 0; I < Count; ++I)
    Data[I] = (Data[I + 1] + Data[I + 2]) * Data[I + 3] + Data[I + Loops];
  if constexpr (Loops > 1)
    sweep<Loops - 1>(Data, Count);
}

extern "C" __global__ void smooth(float *Data, int Count, int Long) {
  sweep<1>(Data, Count);
  if (Long == 1)
    sweep<30>(Data, Count);
}
