// A replaceable function that several files and libraries reach.
#pragma once

#include <jitspec/jitspec.hpp>

JITSPEC_REPLACEABLE __device__ inline int force(int x, int) { return x; }

int forceElsewhere(int x), forceInLibrary(int x);
