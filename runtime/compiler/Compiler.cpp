#include "Compiler.h"
#include "BodyCompiler.h"
#include "Errors.h"
#include "Fatbinary.h"
#include "FileIO.h"
#include "Stages.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitspec {

/// What a failed compile leaves is the most useful, so this runs in any case.
static Error keepFiles(StringRef Folder, const BitcodeImage &Image,
                       const CompileRequest &Request, Compilation &Result) {
  if (std::error_code EC = sys::fs::create_directories(Folder))
    return createFileError(Folder, EC);
  std::string Text = toJsonText(Request);
  // File names are limited, and mangled names are not.
  StringRef Name = StringRef(Request.Kernel).take_front(80);
  if (Request.What != Unit::Kernel)
    Name = nameOf(Request.What);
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
      if (Error E = writeWholeFile(Result.KeptAs + Extension, *Bytes))
        return E;
  return Error::success();
}

/// Without the file's name, so that one cause gives one warning.
static std::string causeOf(Error E) {
  return StringRef(toString(std::move(E))).rsplit(": ").second.str();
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
    if (Error E = keepFiles(Config.KeepDir, Image, Request, Result)) {
      Result.KeptAs.clear();
      Result.KeepFailure = "JITSPEC_KEEP_DIR: cannot write to '" +
                           Config.KeepDir + "': " + causeOf(std::move(E));
    }
  if (Failure && !Result.KeptAs.empty())
    return makeError(toString(std::move(Failure)) + " (see " + Result.KeptAs +
                     ".*)");
  if (Failure)
    return Failure;
  return Result;
}

} // namespace jitspec
