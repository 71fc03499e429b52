// One fuzz target for each parser.

#include "BodyLibrary.h"
#include "Bundle.h"
#include "Fatbinary.h"
#include "FuzzTarget.h"
#include "JoinPtx.h"
#include "Profile.h"
#include "RemoteAddress.h"
#include "SavedKernel.h"
#include "SourceRequest.h"
#include "ToolJob.h"
#include "WorkerMessages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

using Rewritten = std::optional<std::string>;

template <auto Read, auto Write> static Rewritten roundTrip(StringRef Bytes) {
  auto Value = expectedToOptional(Read(Bytes));
  return Value ? Rewritten(Write(*Value)) : std::nullopt;
}

static Rewritten fatbinary(StringRef Bytes) {
  std::optional<Fatbinary> File = expectedToOptional(readFatbinary(Bytes));
  if (!File)
    return std::nullopt;
  for (Image &I : File->Images) {
    chooseImages(File->Images, I.Target);
    I.Payload = I.Payload.rtrim('\0');
  }
  return writeFatbinary(File->Images);
}

static Rewritten manifest(StringRef Bytes) {
  auto Image = expectedToOptional(BitcodeImage::open(Bytes));
  auto Kernels = Image ? expectedToOptional(Image->kernels()) : std::nullopt;
  auto Body =
      Image ? expectedToOptional(Image->compressedBitcode()) : std::nullopt;
  if (!Kernels || !Body)
    return std::nullopt;
  for (const KernelInfo &Kernel : *Kernels) {
    consumeError(Image->kernel(Kernel.Name).takeError());
    for (const std::string &Name : Kernel.Variables)
      Image->module().findVariable(Name);
  }
  return BitcodeImage::write({Image->module(), *Kernels}, *Body);
}

static Rewritten entry(StringRef Bytes) {
  consumeError(decodeEntrySummary(Bytes).takeError());
  std::optional<Entry> Decoded = expectedToOptional(decodeEntry(Bytes));
  if (!Decoded)
    return roundTrip<decodeStoredProfile, encodeStoredProfile>(Bytes);
  cantFail(decodeEntryCode(Bytes, Decoded->Summary.Key));
  consumeError(extractKernel(*Decoded, "").takeError());
  return encodeEntry(*Decoded);
}

static Rewritten bundle(StringRef Bytes) {
  auto Read = [&](uint64_t At, uint64_t Size) {
    return Bytes.substr(At, Size).str();
  };
  auto Visit = [](const RecordName &Name, StringRef) {
    if (!isKey(Name.Key))
      abort();
    return Error::success();
  };
  return errorToBool(walkBundle(Read, Visit)) ? std::nullopt : Rewritten(Bytes);
}

static Rewritten savedKernel(StringRef Bytes) {
  auto Saved = expectedToOptional(decodeSavedKernel(Bytes));
  if (!Saved)
    return std::nullopt;
  describe(Saved->Assumed,
           Saved->Interface ? &Saved->Interface->Kernel : nullptr);
  return encodeSavedKernel(*Saved);
}

static Rewritten messages(StringRef Bytes) {
  if (Rewritten Job = roundTrip<readJob, writeJob>(Bytes))
    return Job;
  if (Rewritten Job = roundTrip<readToolJob, writeToolJob>(Bytes))
    return Job;
  if (auto Source = expectedToOptional(readSourceRequest(Bytes))) {
    consumeError(Source->check());
    return writeSourceRequest(*Source);
  }
  return roundTrip<readReply, writeReply>(Bytes);
}

/// What is read and rewritten of a body's PTX. It has no round trip.
static Rewritten ptx(StringRef Bytes) {
  const ModuleInfo Program{
      .Variables = {{"c", 8, /*Constant=*/true}, {"g", 4}}};
  Body Library{.Kind = BodyKind::PTX, .Code = {Bytes.str()}};
  deferLibraryToProgram(Library, {Program, [](StringRef) { return true; }});
  if (errorToBool(readLibrary(Library, {90}).takeError()))
    return std::nullopt;
  auto Bound = expectedToOptional(bindLibrary(Library.Code.Bytes, Program));
  if (!Bound)
    return std::nullopt;
  joinPtx(".version 8.0\n.extern .func f();\n", {*Bound, *Bound});
  return Bytes.str();
}

/// Gives the same text to every setting.
static Rewritten settings(StringRef Bytes) {
  static std::string Storage;
  Storage.clear();
#define SETTING(Name, ...) Storage += "JITSPEC_" Name "=" + Bytes.str() + '\0';
#include "Settings.def"
  // Not setenv(), which keeps every value for good.
  std::vector<char *> Variables;
  for (size_t At = 0; At < Storage.size(); At = Storage.find('\0', At) + 1)
    Variables.push_back(&Storage[At]);
  Variables.push_back(nullptr);
  char **Before = std::exchange(environ, Variables.data());
  Settings Config = Settings::fromEnvironment([](const std::string &) {});
  environ = Before;
  consumeError(RemoteAddress::parse(Config.Remote).takeError());
  std::optional<Arch> Target = expectedToOptional(Arch::parse(Bytes));
  return Target ? Target->str() : Bytes.str();
}

static std::string sampleBundle(const Entry &Sample) {
  SmallString<128> Folder;
  cantFail(errorCodeToError(sys::fs::createUniqueDirectory("fuzz", Folder)));
  std::string Path = (Folder + "/bundle").str();
  Cache Store({.CacheDir = Folder.str().str()}, [](const std::string &) {});
  cantFail(Store.store(Sample));
  cantFail(Store.updateProfile("key", [](const auto &) { return "{}"; }));
  cantFail(
      exportBundle(Store, Sample.Summary.Key, /*WithProfiles=*/true, Path));
  std::string Bytes = cantFail(readWholeFile(Path, MaxEntrySize));
  sys::fs::remove_directories(Folder);
  return Bytes;
}

std::vector<FuzzTarget> fuzzTargets() {
  ELF::Elf64_Ehdr Header{
      .e_ident = "\177ELF", .e_machine = ELF::EM_CUDA, .e_flags = 90};
  std::string Cubin(reinterpret_cast<char *>(&Header), sizeof(Header));
  KernelInfo Kernel{
      .Name = "k",
      .Hash = "h",
      .ParamSizes = {8, 4, 8},
      .Fields = {{0, 0, 8, FieldKind::Pointer},
                 {1, 0, 4, FieldKind::Float, {Role::Branch}, 9},
                 {2, 0, 8, FieldKind::Pointer}},
      .Cells = {{{"v"}, 2}},
      .Variables = {"v"},
      .Touched = {.Written = {0},
                  .Read = {2},
                  .Bounds = {{0, 1}},
                  .Offsets = cantFail(Formula::parse("block32 0;below32 0"))}};
  VariableInfo Variable{
      .Name = "v", .Size = 2, .Foldable = true, .Initial = {"x"}};
  Facts Assumed{{{0, 0, 8, 15, 0}, {1, 0, 4, UINT32_MAX, 7}},
                {32, 1, 1},
                {},
                {{"v", {"xy"}}},
                {{{"v"}, {"xy"}}},
                true};
  CompileRequest Request{Unit::Kernel, "k", {90}, Assumed, Recipe{.Merge = 2}};
  std::string Bitcode = BitcodeImage::write(
      {{.Target = {80}, .Variables = {Variable}}, {Kernel, {.Name = "other"}}},
      "zstd");
  Entry Sample{.Summary = {.Key = contentHash(""), .Name = "k", .GPU = {90}},
               .Details = {.Inputs = KeyInputs{Request},
                           .Interface = {{Kernel, {Variable}}}},
               .Code = Cubin,
               .PTX = ".entry k(",
               .IR = "ir"};
  SourceRequest Source{Language::CUDA, "s",       "#include <h>",
                       {90},           {"-DN=1"}, {{"h", {"int a;"}}},
                       {"k<1>"}};
  Profile Learned{.Kernel = "k",
                  .Shapes = {{Assumed,
                              {{std::nullopt, {1.5}},
                               {Recipe(), {}, Drop{DropReason::Slower}}},
                              0}}};

  return {
      {"fatbinary",
       fatbinary,
       {writeFatbinary({{ImageKind::SASS, {100, 'f'}, Cubin},
                        {ImageKind::PTX, {80}, "\n.version 8.8"},
                        {ImageKind::Bitcode, {80}, "bitcode"}})}},
      {"manifest", manifest, {Bitcode}},
      {"entry",
       entry,
       {encodeEntry(Sample),
        encodeEntry(cantFail(adoptCubin(
            SourceRequest{Language::PTX, "p", ".entry k(", {90}}, Cubin))),
        encodeStoredProfile({contentHash(""), "{}"})}},
      {"bundle", bundle, {sampleBundle(Sample)}},
      {"saved-kernel",
       savedKernel,
       {encodeSavedKernel(cantFail(extractKernel(Sample, "")))}},
      {"messages",
       messages,
       {writeJob({{Request}, true, "image"}),
        writeReply(
            {"no", Origin::Cache, {"warning"}, {CodeKind::PTX, "code", 5}}),
        writeToolJob({Task::Source, "body", {"/folder"}}),
        writeSourceRequest(Source)}},
      {"profile",
       roundTrip<readProfile, writeProfile>,
       {writeProfile(Learned),
        R"({"version":1,"declined":"no","shapes":[{"trials":[{},{"recipe":"late+tight","dropped":"slower"}]}]})"}},
      {"ptx",
       ptx,
       {".version 8.8\n.target sm_80 // a\n.extern .const .b8 c[8];\n"
        ".visible .global .u32 g = 1;\n.global .v2 .f32 t[1][2] = {0};\n"
        ".visible .func (.param .b32 r) f() { /* b */ l: mov.u64 a, c;\n"
        "@p st.global.u32 [g], 1; ld.const.u32 b, [c+4]; ret; }"}},
      {"settings",
       settings,
       {"1.5GiB", "always", "late+merge4", "sm_90a",
        "redis://u:p%40@[::1]:1/2"}},
  };
}

} // namespace jitspec
