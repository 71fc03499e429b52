// A program's wrappers refer to every hooked call, so all must exist. Those that
// the double does not model stop the test that reaches them.

#include <cstdio>
#include <cstdlib>

#define UNMODELLED(Name)                                                       \
  extern "C" __attribute__((weak)) void Name() {                               \
    std::fputs("double: FAULT " #Name " is not modelled\n", stderr);           \
    std::abort();                                                              \
  }

#define HOOK(Name, Arity) UNMODELLED(Name)
#define PER_THREAD(Name, Arity, Suffix) UNMODELLED(Name##Suffix)
#include "Hooks.def"
