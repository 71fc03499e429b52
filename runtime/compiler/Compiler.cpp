// Takes a request through its stages: see Lowering.h for LLVM's, and
// Assembler.h for the last.

#include "Compiler.h"
#include "Assembler.h"
#include "BodyBitcode.h"
#include "BodyLibrary.h"
#include "BodySource.h"
#include "Errors.h"
#include "Fatbinary.h"
#include "JoinPtx.h"
#include "Lowering.h"
#include "Recipe.h"
#include "Registers.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

/// Where no assembler reports the registers, the PTX stays as it is.
static Error tighten(std::string &PTX, AssemblyJob Job, const Toolkit &Kit,
                     Extent Block, unsigned Steps) {
  unsigned Threads = Block.X * Block.Y * Block.Z;
  if (!Steps || !Threads || !Job.Libraries.empty())
    return Error::success();
  Job.PtxasArgs.emplace_back("-v");
  Expected<Assembly> Trial = assemble(Job, Kit, AssemblerChoice::Auto);
  if (!Trial)
    return Trial.takeError();
  std::optional<unsigned> Used = registersUsed(Trial->Log), Limit;
  while (Steps-- && Used && (Used = tighterLimit(*Used, Threads)))
    Limit = Used;
  if (Limit)
    limitRegisters(PTX, *Limit);
  return Error::success();
}

static Error runStages(const BitcodeImage &Image, const CompileRequest &Request,
                       const Settings &Config, Stage Last,
                       Compilation &Result) {
  Expected<Recipe> How = Recipe::parse(Request.Recipe);
  if (!How)
    return How.takeError();
  Expected<Lowered> Code = lower(Image, Request, Last);
  if (!Code)
    return Code.takeError();
  Result.IR = std::move(Code->IR);
  Result.PTX = std::move(Code->PTX);
  if (Last == Stage::IR || (Last == Stage::PTX && !How->Tighten))
    return Error::success();

  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  const ModuleInfo &Info = Image.module();
  AssemblyJob Job{Result.PTX,
                  assemblyArch(Info.Target, Request.GPU),
                  Info.Flags.PtxasArgs,
                  needsDeviceRuntime(Result.PTX),
                  {Code->Libraries.begin(), Code->Libraries.end()}};
  if (Error E =
          tighten(Result.PTX, Job, *Kit, Request.Assumed.Block, How->Tighten))
    return E;
  if (Last == Stage::PTX)
    return Error::success();
  Job.PTX = Result.PTX;
  std::optional<Assembly> Assembled;
  // A body's check is always linked, which compares the prototypes.
  if (!Job.Libraries.empty() && Request.What != Unit::Body)
    if (std::optional<std::string> Joined = joinPtx(Job.PTX, Code->Libraries)) {
      AssemblyJob Whole{*Joined, Job.Target, Job.PtxasArgs};
      Assembled = expectedToOptional(assemble(Whole, *Kit, Config.Assembler));
      if (Assembled)
        Result.PTX = std::move(*Joined);
    }
  if (!Assembled)
    if (Error E = assemble(Job, *Kit, Config.Assembler).moveInto(Assembled))
      return E;
  Result.Cubin = std::move(Assembled->Cubin);
  Result.Assembler = std::move(Assembled->Assembler);
  return Error::success();
}

static Expected<Body> finishBody(const BitcodeImage &Image, Body Given,
                                 Arch GPU, const Settings &Config) {
  if (Given.Kind == BodyKind::Source) {
    Expected<bool> Flushes =
        Given.Replaces.empty() ? false : flushesDenormals(Image);
    if (!Flushes)
      return Flushes.takeError();
    if (Error E = compileSource(Given, Image.module(), *Flushes, Config)
                      .moveInto(Given))
      return E;
  }
  Given.Stamp.clear();
  if (Given.Kind == BodyKind::Bitcode) {
    Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
    if (!Kit)
      return Kit.takeError();
    if (Error E = finishBitcode(Given, Image.module(), GPU, *Kit))
      return E;
    return Given;
  }
  Expected<LibrarySymbols> Symbols = readLibrary(Given, GPU);
  if (!Symbols)
    return Symbols.takeError();
  if (Error E = chooseEntry(Given, Symbols->Functions).moveInto(Given.Entry))
    return E;
  return Given;
}

/// Finds now the errors that a kernel's compile would, as far as they can be
/// known: the target of a pointer may be meant for any module.
static Error checkBody(const BitcodeImage &Image, const Body &Finished,
                       Arch GPU, const Settings &Config) {
  bool IsBitcode = Finished.Kind == BodyKind::Bitcode;
  if (!Finished.Replaces.empty()) {
    Compilation Unused;
    return runStages(Image,
                     {.What = Unit::Body, .GPU = GPU, .Bodies = {Finished}},
                     Config, IsBitcode ? Stage::IR : Stage::Cubin, Unused);
  }
  if (Finished.Kind != BodyKind::PTX)
    return Error::success();
  Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
  if (!Kit)
    return Kit.takeError();
  return assemble({Finished.Code.Bytes,
                   assemblyArch(Image.module().Target, GPU),
                   {"-c"}},
                  *Kit,
                  Kit->Ptxas.empty() ? AssemblerChoice::Driver
                                     : AssemblerChoice::Ptxas)
      .takeError();
}

static Error compileBody(const BitcodeImage &Image,
                         const CompileRequest &Request, const Settings &Config,
                         Compilation &Result) {
  if (Request.Bodies.size() != 1)
    return makeError("a request for a body must hold exactly one");
  Expected<Body> Finished =
      finishBody(Image, Request.Bodies.front(), Request.GPU, Config);
  if (!Finished)
    return Finished.takeError();
  Result.Body = toJsonText(*Finished);
  return checkBody(Image, *Finished, Request.GPU, Config);
}

/// What a failed compile leaves is the most useful, so this runs in any case.
static Error keepFiles(StringRef Folder, const BitcodeImage &Image,
                       const CompileRequest &Request, Compilation &Result) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  std::string Text = toJsonText(Request);
  // File names are limited, and mangled names are not.
  StringRef Name = StringRef(Request.Kernel).take_front(80);
  if (Request.What != Unit::Kernel)
    Name = enumNames(Unit())[static_cast<size_t>(Request.What)];
  Result.KeptAs = (Folder + "/" + Name.split('/').first + "-" +
                   contentHash(Text + Image.module().Hash).substr(0, 8))
                      .str();
  std::string Fatbinary = writeFatbinary(
      {{ImageKind::Bitcode, Image.module().Target, Image.payload()}});
  for (auto [Extension, Bytes] : {std::pair{".fatbin", &Fatbinary},
                                  {".request.json", &Text},
                                  {".ll", &Result.IR},
                                  {".ptx", &Result.PTX},
                                  {".cubin", &Result.Cubin}})
    if (!Bytes->empty())
      if (Error E =
              writeToOutput(Result.KeptAs + Extension, [&](raw_ostream &OS) {
                OS << *Bytes;
                return Error::success();
              }))
        return E;
  return Error::success();
}

Expected<Compilation> compile(const BitcodeImage &Image,
                              const CompileRequest &Request,
                              const Settings &Config, Stage Last) {
  Arch Target = Image.module().Target;
  if (!compilesFor(Target, Request.GPU))
    return makeError("bitcode for " + Target.str() + " cannot run on " +
                     Request.GPU.str());
  Compilation Result;
  Error Failure = Request.What == Unit::Body
                      ? compileBody(Image, Request, Config, Result)
                      : runStages(Image, Request, Config, Last, Result);
  if (!Config.KeepDir.empty())
    if (Error E = keepFiles(Config.KeepDir, Image, Request, Result))
      return joinErrors(std::move(Failure),
                        withContext("JITSPEC_KEEP_DIR", std::move(E)));
  if (Failure && !Result.KeptAs.empty())
    return makeError(toString(std::move(Failure)) + " (see " + Result.KeptAs +
                     ".*)");
  if (Failure)
    return Failure;
  return Result;
}

} // namespace jitspec
