#include "Manifest.h"
#include "Errors.h"
#include "InputLimits.h"
#include "Versions.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace jitspec {

ArrayRef<StringLiteral> enumNames(FieldKind) {
  static constexpr StringLiteral Names[] = {"integer", "bool", "float",
                                            "pointer"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Role) {
  static constexpr StringLiteral Names[] = {"loop bound", "divisor", "branch",
                                            "stride", "arithmetic"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Cell::Use) {
  static constexpr StringLiteral Names[] = {"scalar", "address", "table",
                                            "unknown"};
  return Names;
}

ArrayRef<StringLiteral> enumNames(Hazard) {
  static constexpr StringLiteral Names[] = {
      "function pointer", "device-side launch", "external symbol",
      "variable used in place"};
  return Names;
}

std::string fieldName(uint32_t Param, uint32_t Offset) {
  return std::to_string(Param) + (Offset ? "+" + std::to_string(Offset) : "");
}

std::string describe(const Location &At) {
  std::string Offset = std::to_string(At.Offset);
  if (At.isConstant())
    return At.Variable + (At.Offset ? "+" + Offset : "");
  return "arg" + fieldName(At.Param, At.Member) + "[" + Offset + "]";
}

bool Footprint::isBounded(uint32_t Pointer) const {
  return any_of(Bounds, [&](Bound B) { return B.Pointer == Pointer; });
}

bool Footprint::boundsWrites() const {
  return !Written.empty() &&
         all_of(Written, [&](uint32_t P) { return isBounded(P); });
}

Footprint Footprint::boundedPart() const {
  Footprint Part{Written, Read, Restricted};
  for (std::vector<uint32_t> *Pointers : {&Part.Written, &Part.Read})
    erase_if(*Pointers, [&](uint32_t P) { return !isBounded(P); });
  return Part;
}

std::optional<uint32_t> KernelInfo::findField(uint32_t Param,
                                              uint32_t Offset) const {
  auto Found = partition_point(Fields, [&](const Field &F) {
    return std::tie(F.Param, F.Offset) < std::tie(Param, Offset);
  });
  if (Found == Fields.end() || Found->Param != Param || Found->Offset != Offset)
    return std::nullopt;
  return Found - Fields.begin();
}

std::vector<std::string> ModuleInfo::variableNames() const {
  auto Names = map_range(Variables, std::mem_fn(&VariableInfo::Name));
  return {Names.begin(), Names.end()};
}

const VariableInfo *ModuleInfo::findVariable(StringRef Name) const {
  auto Found = partition_point(
      Variables, [&](const VariableInfo &V) { return V.Name < Name; });
  return Found != Variables.end() && Found->Name == Name ? &*Found : nullptr;
}

bool isNewerLlvm(StringRef Version) {
  unsigned Major = 0;
  return !Version.consumeInteger(10, Major) && Major > LLVM_VERSION_MAJOR;
}

Error BitcodeImage::checkLlvmVersion() const {
  if (!isNewerLlvm(Module.LlvmVersion))
    return Error::success();
  return makeError("the bitcode was made by LLVM " + Module.LlvmVersion +
                   ", and this jitspec has LLVM " LLVM_VERSION_STRING
                   ": upgrade the runtime");
}

std::string BitcodeImage::write(const Manifest &M, StringRef Compressed) {
  std::vector<std::string> Lines;
  Lines.reserve(M.Kernels.size());
  for (const KernelInfo &K : M.Kernels)
    Lines.push_back(K.Name + '\t' + toJsonText(K) + '\n');
  sort(Lines);
  ModuleInfo Module = M.Module;
  if (Module.LlvmVersion.empty())
    Module.LlvmVersion = LLVM_VERSION_STRING;
  std::string Text = toJsonText(Module) + '\n';
  for (const std::string &Line : Lines)
    Text += Line;
  return seal(ImageFormat, Text, Compressed);
}

Expected<BitcodeImage> BitcodeImage::open(StringRef Payload) {
  if (Payload.size() > MaxBitcodeImageSize)
    return aboveLimit("the bitcode image", MaxBitcodeImageSize, "bytes");
  BitcodeImage Image;
  if (Error E = unsealHead(ImageFormat, Payload).moveInto(Image.Envelope))
    return E;
  Image.Payload = Payload.take_front(Image.Envelope.size());
  auto [ModuleLine, KernelLines] = Image.Envelope.Head.split('\n');
  Image.KernelLines = KernelLines;
  if (Error E = fromJsonText<ModuleInfo>(ModuleLine).moveInto(Image.Module))
    return withContext("damaged manifest", std::move(E));
  for (const VariableInfo &V : Image.Module.Variables)
    if (V.Initial.Bytes.size() > V.Size)
      return makeError("damaged manifest: variable '" + V.Name + "'");
  return Image;
}

bool KernelInfo::isConsistent() const {
  auto InParam = [&](const Field &F) {
    return F.Param < ParamSizes.size() && isPowerOf2_32(F.Size) &&
           F.Size <= 8 && uint64_t(F.Offset) + F.Size <= ParamSizes[F.Param];
  };
  auto IsPointer = [&](uint32_t Index) {
    return Index < Fields.size() && Fields[Index].Size == 8;
  };
  auto IsBound = [&](Footprint::Bound B) {
    return IsPointer(B.Pointer) && B.Step < Touched.Offsets.Steps.size();
  };
  auto IsReadable = [&](const Cell &C) {
    std::optional<uint32_t> Pointer = findField(C.At.Param, C.At.Member);
    return C.Size <= Cell::MaxSpan && C.At.Offset <= UINT16_MAX &&
           (C.At.isConstant() ? is_contained(Variables, C.At.Variable)
                              : Pointer && IsPointer(*Pointer));
  };
  return all_of(Touched.Bounds, IsBound) && all_of(Cells, IsReadable) &&
         all_of(Fields, InParam) && all_of(Touched.Written, IsPointer) &&
         all_of(Touched.Read, IsPointer) && all_of(CalledPointers, IsPointer);
}

static Expected<KernelInfo> parseKernel(StringRef Line) {
  auto [Name, Record] = Line.split('\t');
  Expected<KernelInfo> Kernel = fromJsonText<KernelInfo>(Record);
  if (!Kernel)
    return withContext("damaged manifest", Kernel.takeError());
  if (!Kernel->isConsistent())
    return makeError("damaged manifest: kernel '" + Name + "'");
  Kernel->Name = Name;
  return Kernel;
}

Expected<KernelInfo> BitcodeImage::kernel(StringRef Name) const {
  StringRef Lines = KernelLines;
  while (!Lines.empty()) {
    // npos + 1 is 0: the middle is then in the first line.
    size_t Start = Lines.rfind('\n', Lines.size() / 2) + 1;
    auto [Line, After] = Lines.drop_front(Start).split('\n');
    int Order = Name.compare(Line.split('\t').first);
    if (Order == 0)
      return parseKernel(Line);
    Lines = Order < 0 ? Lines.take_front(Start) : After;
  }
  return makeError("no kernel named '" + Name + "'");
}

Expected<std::vector<KernelInfo>> BitcodeImage::kernels() const {
  if (KernelLines.count('\n') > MaxKernelsPerModule)
    return aboveLimit("the module", MaxKernelsPerModule, "kernels");
  std::vector<KernelInfo> Kernels;
  for (StringRef Lines = KernelLines, Line; !Lines.empty();) {
    std::tie(Line, Lines) = Lines.split('\n');
    if (Error E = parseKernel(Line).moveInto(Kernels.emplace_back()))
      return E;
  }
  return Kernels;
}

std::vector<KernelInfo> BitcodeImage::kernelsOrNone() const {
  return expectedToOptional(kernels()).value_or(std::vector<KernelInfo>());
}

Expected<StringRef> BitcodeImage::compressedBitcode() const {
  if (Error E = Envelope.verifyBody(ImageFormat))
    return E;
  return Envelope.Body;
}

} // namespace jitspec
