// What is asked of the compiler, what comes back, and the name under which the
// result is cached.

#ifndef JITSPEC_FORMAT_REQUEST_H
#define JITSPEC_FORMAT_REQUEST_H

#include "Bodies.h"
#include "LaunchRule.h"

namespace jitspec {

enum class Unit : uint8_t {
  Kernel, ///< One kernel without hazards; variables through an address table.
  Home,   ///< Every variable and every kernel with a hazard.
  Module, ///< A home with all kernels, for programs that load eagerly.
  Body,   ///< Bodies[0], compiled and checked against the image's module.
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Unit);

/// Goes with a bitcode image.
struct CompileRequest {
  Unit What = Unit::Kernel;
  std::string Kernel;
  Arch GPU;
  Facts Assumed;
  /// None, with no facts, for the generic kernel: the stock build's pipeline.
  std::optional<jitspec::Recipe> Recipe;
  /// For a kernel, these are results of Unit::Body.
  std::vector<Body> Bodies;
  std::vector<Callee> Callees;

  bool isGeneric() const { return Assumed.empty() && !Recipe; }

  /// Whether the kernel may reach more than its manifest says. Its address
  /// table then has every variable of the module, in the manifest's order.
  bool addsCode() const { return !Bodies.empty() || !Callees.empty(); }
};

/// PTX where there is no assembler for the GPU: the driver then takes it.
/// Unit::Body yields a Body, as JSON.
enum class CodeKind : uint8_t { Cubin, PTX, Body };
llvm::ArrayRef<llvm::StringLiteral> enumNames(CodeKind);

/// What a kernel takes of the GPU, as its assembler reports it.
struct Resources {
  uint32_t Registers = 0; ///< For each thread.
  /// The bytes that its code moves out of registers and back, for want of more.
  uint32_t SpillStores = 0, SpillLoads = 0;
  uint32_t Stack = 0;  ///< Bytes for each thread, without recursive calls.
  uint32_t Shared = 0; ///< Bytes of static shared memory for each block.

  bool operator==(const Resources &) const = default;
};

struct CompiledCode {
  CodeKind Kind = CodeKind::Cubin;
  std::string Bytes;
  uint64_t CompileMicroseconds = 0;
  LaunchRule Rule;
  std::optional<Resources> Uses; ///< Only of a cubin for Unit::Kernel.
};

/// Everything that decides the code of a request, and nothing else.
struct KeyInputs {
  CompileRequest Request;
  std::string CodeHash;
  Arch Source;
  CodegenFlags Flags;
  std::string Build;

  /// Fails if the image has no such kernel.
  static llvm::Expected<KeyInputs> of(const BitcodeImage &Image,
                                      const CompileRequest &Request);
  /// For a caller that has read the kernel's record.
  static KeyInputs of(const ModuleInfo &Module, const CompileRequest &Request,
                      llvm::StringRef KernelHash);
  std::string key() const;
};

/// The hash used for keys and manifests, as 32 hex digits.
std::string contentHash(llvm::StringRef Bytes);

/// Changes whenever the compiler could give other code.
llvm::StringRef buildID();

template <class IO> void mapRecord(IO &Map, CompileRequest &R) {
  Map("unit", R.What);
  Map("kernel", R.Kernel);
  Map("arch", R.GPU);
  Map("facts", R.Assumed);
  Map("recipe", R.Recipe);
  Map("bodies", R.Bodies);
  Map("callees", R.Callees);
}

template <class IO> void mapRecord(IO &Map, Resources &R) {
  Map("registers", R.Registers);
  Map("spill_stores", R.SpillStores);
  Map("spill_loads", R.SpillLoads);
  Map("stack", R.Stack);
  Map("shared", R.Shared);
}

template <class IO> void mapRecord(IO &Map, KeyInputs &K) {
  Map("request", K.Request);
  Map("code", K.CodeHash);
  Map("source", K.Source);
  Map("flags", K.Flags);
  Map("build", K.Build);
}

} // namespace jitspec

#endif
