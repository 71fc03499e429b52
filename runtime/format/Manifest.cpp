#include "Manifest.h"
#include "Errors.h"
#include "InputLimits.h"
#include "Versions.h"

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

ArrayRef<StringLiteral> enumNames(Hazard) {
  static constexpr StringLiteral Names[] = {
      "function pointer", "device-side launch", "external symbol",
      "variable used in place"};
  return Names;
}

std::string fieldName(uint32_t Param, uint32_t Offset) {
  return std::to_string(Param) + (Offset ? "+" + std::to_string(Offset) : "");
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

std::string BitcodeImage::write(const Manifest &M, StringRef Compressed) {
  std::vector<std::string> Lines;
  Lines.reserve(M.Kernels.size());
  for (const KernelInfo &K : M.Kernels)
    Lines.push_back(K.Name + '\t' + toJsonText(K) + '\n');
  sort(Lines);
  std::string Text = toJsonText(M.Module) + '\n';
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
  return all_of(Fields, InParam) && all_of(Touched.Written, IsPointer) &&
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
