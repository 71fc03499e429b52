// Under jitspec-cuda, math on the host has the types that it has under nvcc.
// Under the flag it keeps clang's.
//
// RUN: jitspec-cuda -DRESULT=float --cuda-host-only -fsyntax-only %s
// RUN: %jitspec-cxx -DRESULT=double --cuda-host-only -fsyntax-only %s
// RUN: %if nvcc %{ nvcc -DRESULT=float -c %s -o %t.o %}

unsigned long long named() { return umin(1, 2) + llmax(1, 2) + ullmin(1, 2); }

void check() { static_assert(sizeof(sqrt(1.f)) == sizeof(RESULT), ""); }
