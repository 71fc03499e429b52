// What the generated kernels and the program that runs them agree on.

#ifndef JITSPEC_TEST_SIGNATURE_H
#define JITSPEC_TEST_SIGNATURE_H

/// Each thread owns this many words of every buffer, and touches no others.
constexpr unsigned Slots = 4;
constexpr unsigned MaxBlock = 16, MaxThreads = 1024, TableSize = 24;

struct Params {
  int Count;
  bool On;
  short Small;
  unsigned *Extra; ///< May be Out.
  int Dims[3];
  double Scale;
  const int *Sizes; ///< Three, which no kernel writes.
};

/// In may be Out, and Maybe may be null.
#define KERNEL_PARAMETERS                                                      \
  unsigned *Out, const unsigned *In, const unsigned *Maybe, int N, unsigned A, \
      long long B, bool Flag, float X, Params P

#endif
