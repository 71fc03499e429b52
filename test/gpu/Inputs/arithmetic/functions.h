// What a compiler's build of functions.cu gives to the test.
#pragma once

#include <cstdint>
#include <vector>

constexpr int MaxArguments = 4;

// One argument, as each type.
struct Argument {
  float asFloat;
  double asDouble;
  int64_t asInteger;
};

struct Number {
  enum Kind : int64_t { None, Integer, Float, Double } kind;
  int64_t bits;
};

// The result, and what was written through each argument that is a pointer.
struct Outcome {
  Number numbers[1 + MaxArguments];
};

struct Function {
  const char *name, *parameters;
  void (*launch)(int samples, const Argument *, Outcome *);
};

std::vector<Function> functionsByNvcc();
std::vector<Function> functionsByJitspec();
