// jitspec extract: writes one image, in the form that other tools read.

#include "Command.h"
#include "Decompress.h"
#include "ProgramFile.h"
#include "Text.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("extract", "Write one image of a file", run);
static cl::opt<std::string>
    Input(cl::Positional, cl::Required, cl::sub(Self),
          cl::desc("<executable, library, object or fatbinary>"));
static cl::opt<ImageKind>
    Kind("kind", cl::Required, cl::desc("The kind of image"), cl::sub(Self),
         cl::values(clEnumValN(ImageKind::SASS, "sass", "A cubin"),
                    clEnumValN(ImageKind::PTX, "ptx", "PTX text"),
                    clEnumValN(ImageKind::Bitcode, "bitcode",
                               "LLVM bitcode, decompressed")));
static cl::opt<Arch> Target("arch", cl::desc("Its arch, if there are several"),
                            cl::sub(Self));
static cl::opt<unsigned> ModuleIndex(
    "module", cl::sub(Self),
    cl::desc("Its module, as `inspect` numbers them, if there are several"));
static cl::opt<std::string>
    Output("o", cl::Required, cl::value_desc("file"), cl::sub(Self),
           cl::desc("Where to write it; - is standard output"));

static Expected<Image> pickImage(const ProgramFile &Program) {
  std::vector<Image> Matches;
  std::vector<std::string> Matching, Others;
  for (auto [Index, Module] : enumerate(Program.modules()))
    for (const Image &I : Module.Images) {
      bool Fits =
          I.Kind == Kind &&
          (!Target.getNumOccurrences() || I.Target == Target.getValue()) &&
          (!ModuleIndex.getNumOccurrences() || Index == ModuleIndex);
      std::string Name = (imageKindName(I.Kind) + " " + I.Target.str()).str();
      if (Program.modules().size() > 1)
        Name += " in module " + std::to_string(Index);
      (Fits ? Matching : Others).push_back(Name);
      if (Fits)
        Matches.push_back(I);
    }
  if (Matches.empty())
    return makeError("no such " + imageKindName(Kind) + " image; it has " +
                     (Others.empty() ? "none at all" : listSome(Others)));
  if (Matches.size() > 1)
    return makeError("choose with --arch or --module among " +
                     listSome(Matching));
  return Matches.front();
}

static Expected<std::string> contents(const ProgramFile &Program) {
  Expected<Image> Chosen = pickImage(Program);
  if (!Chosen)
    return Chosen.takeError();
  if (Chosen->Compressed)
    return makeError("nvcc has compressed this image; use cuobjdump");
  if (Kind == ImageKind::SASS)
    return Chosen->Payload.str();
  if (Kind == ImageKind::PTX)
    return Chosen->Payload.rtrim('\0').str();
  Expected<BitcodeImage> Opened = BitcodeImage::open(Chosen->Payload);
  if (!Opened)
    return Opened.takeError();
  return decompressBitcode(*Opened);
}

static Expected<ExitStatus> run(Session &S) {
  if (Error E = checkDistinct(Input, Output))
    return E;
  Expected<ProgramFile> Program = ProgramFile::open(Input);
  if (!Program)
    return Program.takeError();
  Expected<std::string> Bytes = contents(*Program);
  if (!Bytes)
    return withContext(Input, Bytes.takeError());
  if (Error E = writeOutput(S, Output, *Bytes))
    return E;
  return Done;
}
