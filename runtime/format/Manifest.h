// The manifest says what the launch path must know about a module without
// reading its bitcode. It is text: one line of JSON for the module, then a line
// "name <tab> JSON" per kernel, sorted, so one kernel is found by bisection.

#ifndef JITSPEC_FORMAT_MANIFEST_H
#define JITSPEC_FORMAT_MANIFEST_H

#include "Formula.h"
#include "Json.h"
#include "Sealed.h"

namespace jitspec {

enum class FieldKind : uint8_t { Integer, Bool, Float, Pointer };
llvm::ArrayRef<llvm::StringLiteral> enumNames(FieldKind);

/// Why knowing a value could help.
enum class Role : uint8_t { LoopBound, Divisor, Branch, Stride, Arithmetic };
llvm::ArrayRef<llvm::StringLiteral> enumNames(Role);

/// A scalar that the kernel reads from its parameters. Never padding.
struct Field {
  uint32_t Param = 0, Offset = 0;
  uint32_t Size = 0; ///< 1, 2, 4 or 8.
  FieldKind Kind = FieldKind::Integer;
  std::vector<Role> Roles;
  /// How much its exact value matters. At 0 it is never worth a variant.
  uint32_t Weight = 0;
};

/// As people write a field: "2" for an argument, "2+8" for a part of one.
std::string fieldName(uint32_t Param, uint32_t Offset);

/// Where a cell is: in a __constant__, or else behind a pointer field.
struct Location {
  std::string Variable;
  uint32_t Param = 0, Member = 0; ///< The parameter and offset of that field.
  uint32_t Offset = 0;            ///< From the variable or the pointer.

  bool isConstant() const { return !Variable.empty(); }
  /// Of the variable or the pointer itself.
  Location root() const { return {Variable, Param, Member}; }
  auto operator<=>(const Location &) const = default;
};
/// For people: "limits+8" in a constant, "arg2[8]" behind a pointer.
std::string describe(const Location &At);

/// Memory that the kernel reads at a fixed place, and does not write.
struct Cell {
  /// The most bytes that are read for the cells of one variable or pointer.
  static constexpr uint32_t MaxSpan = 8192;

  enum class Use : uint8_t {
    Scalar,
    Address, ///< Differs from run to run, so it is never a fact.
    Table,   ///< An array that is read at an index that varies.
    Unknown, ///< A table that is too large, or holds addresses.
  };
  Location At;
  uint32_t Size = 0;
  Use Kind = Use::Scalar;

  bool canBeFact() const { return Kind == Use::Scalar || Kind == Use::Table; }
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Cell::Use);

/// Why a kernel can run only from the home module.
enum class Hazard : uint8_t {
  FunctionPointer, ///< Makes or calls one; they are local to a module.
  DeviceLaunch,    ///< Uses the device runtime.
  ExternalSymbol,  ///< Needs something that only the device linker provides.
  VariableInPlace, ///< Uses a variable in a way that an address cannot serve.
};
llvm::ArrayRef<llvm::StringLiteral> enumNames(Hazard);

/// The memory that a kernel can touch through its pointer fields, which are
/// given as indices into KernelInfo::Fields.
struct Footprint {
  /// The guard of Facts::Distinct compares the pointers in pairs.
  static constexpr size_t MaxDistinctPointers = 32;

  /// Both are empty unless every write that other code could see is accounted
  /// for. A pointer is in one at most.
  std::vector<uint32_t> Written, Read;
  /// The program has declared each of them __restrict__.
  bool Restricted = false;
  /// It adds floats atomically, so its last bits differ from launch to launch.
  bool SumsAtomically = false;

  /// The bytes that are touched through a pointer lie at those offsets from it
  /// that a step of Offsets gives. A pointer that has no bound is left out.
  struct Bound {
    uint32_t Pointer = 0, Step = 0;
  };
  std::vector<Bound> Bounds;
  Formula Offsets;

  bool isBounded(uint32_t Pointer) const;
  bool boundsWrites() const;
  /// As if the kernel had only the pointers that have bounds.
  Footprint boundedPart() const;

  /// Whether Facts::Distinct is sound for the kernel, can be guarded, and says
  /// something new.
  bool allowsDistinct() const {
    size_t Count = Written.size() + Read.size();
    return !Written.empty() && Count >= 2 && Count <= MaxDistinctPointers &&
           !Restricted;
  }
};

struct KernelInfo {
  std::string Name;
  std::string Hash; ///< Of all that the kernel reaches, and of nothing else.
  std::vector<uint32_t> ParamSizes;
  std::vector<Field> Fields; ///< Sorted by parameter, then offset.
  std::vector<Cell> Cells;   ///< Sorted by location.
  /// The variables of the home module that it uses, in the order of its
  /// address table (see AddressTable.h).
  std::vector<std::string> Variables;
  std::vector<Hazard> Hazards;
  uint32_t BlockWeight = 0, GridWeight = 0; ///< As Field::Weight.
  uint32_t Instructions = 0;                ///< Predicts the compile time.
  bool HasLoops = false;
  bool Divides = false; ///< Floats or doubles, exactly; or takes their roots.
  Footprint Touched;
  /// Whether its blocks can be started in the opposite order. Older manifests
  /// say so only through Mergeable.
  bool Reversible = false;
  /// Whether one block can do the work of several, one after the other.
  bool Mergeable = false;
  /// Whether its threads also share nothing, so that any may be in one block.
  bool Solitary = false;
  /// Whether a block could wait for another, as at a hand-written grid barrier.
  /// A variant must then keep resident every grid that the original does.
  bool MayWait = false;
  /// Although it may wait, no loop of it does. So it ends by itself.
  bool NeverSpins = false;
  /// The threads of a block, if the kernel declares them with __block_size__.
  /// A launch's block and grid are then not those that the kernel sees.
  uint32_t DeclaredThreads = 0;
  /// The replaceable functions that it reaches, by ReplaceableInfo::Name.
  std::vector<std::string> Replaceables;
  /// The function pointers, as indices into Fields, that it calls but never
  /// stores. Empty unless a Callee for each leaves the kernel with no hazard.
  std::vector<uint32_t> CalledPointers;
  /// Where the lambda that it runs is written, such as "main at app.cu:12".
  std::string Lambda;

  /// The index of the field at that place.
  std::optional<uint32_t> findField(uint32_t Param, uint32_t Offset) const;

  /// Guards read the program's memory where the fields say, so whoever reads
  /// this from a file must ask.
  bool isConsistent() const;
};

/// A function marked JITSPEC_REPLACEABLE.
struct ReplaceableInfo {
  std::string Name;      ///< Mangled, and unique in the module.
  std::string PlainName; ///< With its scopes, without parameters.
  std::string Signature; ///< For people.
  bool Local = false;    ///< Static: another of that name is another function.
};

/// With -fgpu-rdc, clang gives static kernels and variables a suffix.
inline llvm::StringRef withoutSuffix(llvm::StringRef Symbol) {
  return Symbol.split("__intern__").first.split("__static__").first;
}

struct VariableInfo {
  std::string Name; ///< As in the SASS.
  uint64_t Size = 0;
  bool Constant = false; ///< Declared __constant__.
  bool Managed = false;
  /// A small __constant__ with no address in it, which can be a ConstantFact.
  bool Foldable = false;
  /// Of a foldable variable, without the zeros at its end. Only the runtimes of
  /// earlier releases read it.
  Blob Initial;
};

/// What the program's own flags ask of code generation and the assembler.
struct CodegenFlags {
  uint32_t OptLevel = 3;
  uint32_t PtxVersion = 0;            ///< 88 for PTX ISA 8.8.
  std::string FpContract;             ///< "off", "on" or "fast".
  std::vector<std::string> PtxasArgs; ///< Without arch, input and output.
  std::vector<std::string> LlvmArgs;  ///< From -mllvm.
};

constexpr llvm::StringLiteral FunctionTable = "__jitspec_functions";

struct ModuleInfo {
  std::string Hash;     ///< Of the whole module.
  std::string HomeHash; ///< Of the variables and the kernels with hazards.
  Arch Target;
  CodegenFlags Flags;
  std::vector<VariableInfo> Variables; ///< Sorted by name.
  std::vector<ReplaceableInfo> Replaceables;
  /// The functions whose pointers the home module holds, in this order, in the
  /// variable named FunctionTable. That tells what a pointer's value means.
  std::vector<std::string> Functions;
  /// That wrote the bitcode, as in "22.1.8". Earlier releases do not say.
  std::string LlvmVersion;

  const VariableInfo *findVariable(llvm::StringRef Name) const;
  std::vector<std::string> variableNames() const;
};

struct Manifest {
  ModuleInfo Module;
  std::vector<KernelInfo> Kernels;
};

/// Whether \p Version, as in "23.1.0", is a later major version than ours.
bool isNewerLlvm(llvm::StringRef Version);

/// The payload of a bitcode image: a manifest, and bitcode compressed with zstd
/// as one frame that records its size. Refers to the bytes it was opened on.
class BitcodeImage {
public:
  /// Names our own LLVM, unless \p M names one.
  static std::string write(const Manifest &M, llvm::StringRef Compressed);
  static llvm::Expected<BitcodeImage> open(llvm::StringRef Payload);

  const ModuleInfo &module() const { return Module; }
  llvm::Expected<KernelInfo> kernel(llvm::StringRef Name) const;
  llvm::Expected<std::vector<KernelInfo>> kernels() const;
  /// For the runtime, which leaves the complaint about damage to the compiler.
  std::vector<KernelInfo> kernelsOrNone() const;
  llvm::Expected<llvm::StringRef> compressedBitcode() const;
  /// Fails if the bitcode is of a newer LLVM than ours, which cannot read it.
  llvm::Error checkLlvmVersion() const;
  /// What open() needs to give this image again.
  llvm::StringRef payload() const { return Payload; }

private:
  llvm::StringRef Payload, KernelLines;
  Sealed Envelope;
  ModuleInfo Module;
};

template <class IO> void mapRecord(IO &Map, Field &F) {
  Map("param", F.Param);
  Map("offset", F.Offset);
  Map("size", F.Size);
  Map("kind", F.Kind);
  Map("roles", F.Roles);
  Map("weight", F.Weight);
}

template <class IO> void mapRecord(IO &Map, Location &L) {
  Map("variable", L.Variable);
  Map("param", L.Param);
  Map("member", L.Member);
  Map("offset", L.Offset);
}

template <class IO> void mapRecord(IO &Map, Cell &C) {
  mapRecord(Map, C.At);
  Map("size", C.Size);
  Map("use", C.Kind);
}

template <class IO> void mapRecord(IO &Map, Footprint::Bound &B) {
  Map("pointer", B.Pointer);
  Map("step", B.Step);
}

/// Leaves out the name, which starts the kernel's line.
template <class IO> void mapRecord(IO &Map, KernelInfo &K) {
  Map("hash", K.Hash);
  Map("params", K.ParamSizes);
  Map("fields", K.Fields);
  Map("cells", K.Cells);
  Map("variables", K.Variables);
  Map("hazards", K.Hazards);
  Map("block", K.BlockWeight);
  Map("grid", K.GridWeight);
  Map("instructions", K.Instructions);
  Map("loops", K.HasLoops);
  Map("divides", K.Divides);
  Map("written", K.Touched.Written);
  Map("read", K.Touched.Read);
  Map("restricted", K.Touched.Restricted);
  Map("sums", K.Touched.SumsAtomically);
  Map("bounds", K.Touched.Bounds);
  Map("offsets", K.Touched.Offsets);
  Map("reversible", K.Reversible);
  Map("mergeable", K.Mergeable);
  Map("solitary", K.Solitary);
  Map("waits", K.MayWait);
  Map("never_spins", K.NeverSpins);
  Map("threads", K.DeclaredThreads);
  Map("replaceables", K.Replaceables);
  Map("called", K.CalledPointers);
  Map("lambda", K.Lambda);
}

template <class IO> void mapRecord(IO &Map, ReplaceableInfo &R) {
  Map("name", R.Name);
  Map("plain", R.PlainName);
  Map("signature", R.Signature);
  Map("local", R.Local);
}

template <class IO> void mapRecord(IO &Map, VariableInfo &V) {
  Map("name", V.Name);
  Map("size", V.Size);
  Map("constant", V.Constant);
  Map("managed", V.Managed);
  Map("foldable", V.Foldable);
  Map("initial", V.Initial);
}

template <class IO> void mapRecord(IO &Map, CodegenFlags &F) {
  Map("opt", F.OptLevel);
  Map("ptx", F.PtxVersion);
  Map("contract", F.FpContract);
  Map("ptxas", F.PtxasArgs);
  Map("llvm", F.LlvmArgs);
}

template <class IO> void mapRecord(IO &Map, ModuleInfo &M) {
  Map("hash", M.Hash);
  Map("home", M.HomeHash);
  Map("arch", M.Target);
  Map("flags", M.Flags);
  Map("variables", M.Variables);
  Map("replaceables", M.Replaceables);
  Map("functions", M.Functions);
  Map("llvm", M.LlvmVersion);
}

} // namespace jitspec

#endif
