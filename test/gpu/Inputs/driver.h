// Driver API calls without linking libcuda, which a build machine may lack.
#pragma once

#include "check.h"
#include <cuda.h>
#include <dlfcn.h>

inline void *driverSymbol(const char *name) {
  void *symbol = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  EXPECT(symbol != nullptr);
  return symbol;
}

// The extra level expands cuda.h's macros, which add version suffixes.
#define DRIVER_NAME(name) #name
#define DRIVER(name)                                                           \
  reinterpret_cast<decltype(&name)>(driverSymbol(DRIVER_NAME(name)))

#define CHECK_DRIVER(...) EXPECT_EQ(int(__VA_ARGS__), 0)
