// RUN: %jitspec-cxx -std=c++17 -Werror --cuda-host-only %s -o %t && %t

#undef NDEBUG
#include <algorithm>
#include <cassert>
#include <type_traits>

enum Colour { Red, Green };
static_assert(std::is_same_v<decltype(min(1, 2U)), unsigned>);
static_assert(std::is_same_v<decltype(min('a', Green < Red)), int>);
static_assert(std::is_same_v<decltype(max(1.0F, 2.0)), double>);
static_assert(std::is_same_v<decltype(max(1.0F, 2.0F)), float>);

// What stock clang would call is still called.
namespace with_std {
using namespace std;
static_assert(std::is_same_v<decltype(min(1, 2)), const int &>);
} // namespace with_std
static long max(long, long) { return -1; }

int main() {
  assert(min(3, -4) == -4 && min(-1, 2U) == 2);
  assert(min(1ULL << 40, 1ULL << 41) == 1ULL << 40);
  assert(min(NAN, 1.5) == 1.5 && min(1.5F, NAN) == 1.5F);
  assert(max(1, 2) == -1);
  assert(isfinite(1.0) && isnan(NAN) && isinf(INFINITY) && signbit(-0.0));
}
