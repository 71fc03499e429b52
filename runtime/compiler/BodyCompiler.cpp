#include "BodyCompiler.h"
#include "Assembler.h"
#include "BodyBitcode.h"
#include "BodyEntry.h"
#include "BodyLibrary.h"
#include "BodySource.h"
#include "BodyTypes.h"
#include "Errors.h"
#include "Lowering.h"
#include "Stages.h"

using namespace llvm;

namespace jitspec {

static Expected<Body> finishCompiled(const SharedVariables &Sharing, Body Given,
                                     Arch GPU, const Settings &Config) {
  Given.Stamp.clear();
  if (Given.Kind == BodyKind::Bitcode) {
    Expected<Toolkit> Kit = Toolkit::find(Config.CudaPath);
    if (!Kit)
      return Kit.takeError();
    if (Error E = finishBitcode(Given, Sharing, GPU, *Kit))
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

static Expected<Body> finishBody(const BitcodeImage &Image, const Body &Given,
                                 Arch GPU, const Settings &Config) {
  if (Given.Kind != BodyKind::Source)
    return finishCompiled({Image.module()}, Given, GPU, Config);
  Expected<bool> Flushes =
      Given.Replaces.empty() ? false : flushesDenormals(Image);
  if (!Flushes)
    return Flushes.takeError();
  Body Result;
  if (Error E = compileSource(Given, Image.module(), *Flushes, Config)
                    .moveInto(Result))
    return E;
  auto HeadersDeclare = [&](StringRef Name) {
    Body Probe = directivesOf(Given);
    Probe.Code.Bytes += "namespace __jitspec { using ::" + Name.str() + "; }";
    return !errorToBool(
        compileSource(Probe, Image.module(), *Flushes, Config).takeError());
  };
  SharedVariables Sharing{Image.module(), HeadersDeclare};
  if (Result.Kind == BodyKind::PTX)
    deferLibraryToProgram(Result, Sharing);
  if (Error E = finishCompiled(Sharing, std::move(Result), GPU, Config)
                    .moveInto(Result))
    return E;
  if (Error E = checkEntryWasMeant(Given, Result.Entry, Image.module(), Config))
    return E;
  if (Result.Kind == BodyKind::PTX)
    Result.Types = probeTypes(Given, Result.Entry, Image.module(), Config);
  return Result;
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

Error compileBody(const BitcodeImage &Image, const CompileRequest &Request,
                  const Settings &Config, Compilation &Result) {
  if (Request.Bodies.size() != 1)
    return makeError("a request for a body must hold exactly one");
  Expected<Body> Finished =
      finishBody(Image, Request.Bodies.front(), Request.GPU, Config);
  if (!Finished)
    return Finished.takeError();
  Result.Body = toJsonText(*Finished);
  return checkBody(Image, *Finished, Request.GPU, Config);
}

} // namespace jitspec
