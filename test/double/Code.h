// Reads just enough of device code to know what it defines and where it runs.
// It shares nothing with runtime/format, whose mistakes it must not repeat.

#ifndef JITSPEC_TEST_DOUBLE_CODE_H
#define JITSPEC_TEST_DOUBLE_CODE_H

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fake {

struct Code {
  bool IsPTX = false;
  std::string Bytes;
  /// With the size of each parameter.
  std::map<std::string, std::vector<size_t>> Kernels;
  /// With its initial bytes. Those of PTX are zeros.
  std::map<std::string, std::string> Variables;
};

/// Takes a fatbinary, a cubin or PTX. Gives nothing if none of it fits the GPU.
std::optional<Code> readCode(const void *Image, unsigned SM);

std::string plainName(const std::string &Mangled);

/// Of each of the program's kernels.
int ownRegisters();

} // namespace fake

#endif
