// jitspec compile: has the worker compile one kernel under facts from the
// command line. The cache is neither read nor written.

#include "Command.h"
#include "FactParser.h"
#include "KernelChoice.h"
#include "SavedKernel.h"
#include "SearchSpace.h"

using namespace llvm;
using namespace jitspec;

namespace {
enum class Form : uint8_t { IR, PTX, Cubin, Kernel };
} // namespace

static Expected<ExitStatus> run(Session &S);
static Command Self("compile", "Compile one kernel as the runtime would", run);
static cl::opt<std::string>
    Input(cl::Positional, cl::Required, cl::sub(Self),
          cl::desc("<executable, library, object or fatbinary>"));
static cl::opt<std::string> KernelName(
    "kernel", cl::value_desc("name"), cl::sub(Self),
    cl::desc("The kernel: mangled, or plain where that is unambiguous"));
static cl::opt<Unit> What(
    "unit", cl::init(Unit::Kernel), cl::sub(Self), cl::desc("What to compile"),
    cl::values(clEnumValN(Unit::Kernel, "kernel", "One kernel (the default)"),
               clEnumValN(Unit::Home, "home",
                          "The variables, and the kernels with hazards"),
               clEnumValN(Unit::Module, "module", "Everything")));
static cl::opt<unsigned> ModuleIndex(
    "module", cl::sub(Self),
    cl::desc("Look only in this module, as `inspect` numbers them"));
static cl::opt<std::string>
    RequestFile("request", cl::value_desc("file"), cl::sub(Self),
                cl::desc("A whole request as JSON, such as JITSPEC_KEEP_DIR "
                         "keeps; other options add to it"));
static cl::opt<Arch> GPU("arch", cl::desc("The GPU to compile for"),
                         cl::sub(Self));
static cl::list<std::string>
    Values("arg", cl::value_desc("INDEX[+OFFSET]=VALUE"), cl::sub(Self),
           cl::desc("The value of an argument, counted from 0, or of its field "
                    "at a byte offset"));
static cl::list<std::string> Alignments(
    "align", cl::value_desc("INDEX[+OFFSET]=N"), cl::sub(Self),
    cl::desc("A pointer or integer is a multiple of N, a power of two"));
static cl::list<std::string>
    Bounds("below", cl::value_desc("INDEX[+OFFSET]=N"), cl::sub(Self),
           cl::desc("An integer is from 0 to below N, a power of two"));
static cl::list<std::string> Constants("constant", cl::value_desc("NAME=HEX"),
                                       cl::sub(Self),
                                       cl::desc("The bytes of a __constant__"));
static cl::list<std::string>
    Cells("cell", cl::value_desc("CELL=HEX"), cl::sub(Self),
          cl::desc("The bytes of a cell, which the variant tests itself"));
static cl::opt<std::string> Block("block", cl::value_desc("X,Y,Z"),
                                  cl::desc("The block size"), cl::sub(Self));
static cl::opt<std::string> Grid("grid", cl::value_desc("X,Y,Z"),
                                 cl::desc("The grid size"), cl::sub(Self));
static cl::opt<bool> Distinct(
    "distinct", cl::sub(Self),
    cl::desc("Written pointers share no allocation with other pointers"));
static cl::opt<std::string> FactsFile(
    "facts", cl::value_desc("file"), cl::sub(Self),
    cl::desc("Facts as JSON, in the form that `cache show --json` prints"));
static cl::opt<std::string>
    RecipeName("recipe", cl::value_desc("name"), cl::sub(Self),
               cl::desc("How to apply the facts, such as late+unroll; see "
                        "`jitspec recipes`"));
static cl::opt<AssemblerChoice> Assembler(
    "assembler", cl::sub(Self), cl::desc("What makes the cubin"),
    cl::values(clEnumValN(AssemblerChoice::Auto, "auto",
                          "The first that is found"),
               clEnumValN(AssemblerChoice::Ptxas, "ptxas", "The ptxas program"),
               clEnumValN(AssemblerChoice::NvJitLink, "nvjitlink",
                          "The nvJitLink library")));
static cl::opt<Form>
    Emit("emit", cl::init(Form::Cubin), cl::sub(Self),
         cl::desc("What to write"),
         cl::values(clEnumValN(Form::IR, "ll", "Optimized LLVM IR"),
                    clEnumValN(Form::PTX, "ptx", "PTX"),
                    clEnumValN(Form::Cubin, "cubin", "A cubin (the default)"),
                    clEnumValN(Form::Kernel, "kernel",
                               "A saved kernel, for jitspec_kernel_load")));
static cl::opt<std::string>
    Output("o", cl::Required, cl::value_desc("file"), cl::sub(Self),
           cl::desc("Where to write it; - is standard output"));

/// Names the option in an error, and keeps its exit status.
static Error about(const cl::Option &Option, StringRef Text, Error E) {
  return handleErrors(std::move(E), [&](const ErrorInfoBase &Cause) {
    return createStringError(Cause.convertToErrorCode(), "--" + Option.ArgStr +
                                                             " " + Text + ": " +
                                                             Cause.message());
  });
}

template <class T> static Error readJson(const std::string &Path, T &Result) {
  if (Path.empty())
    return Error::success();
  Expected<std::string> Text = readWholeFile(Path, MaxEntrySize);
  if (!Text)
    return Text.takeError();
  return withContext(Path, fromJsonText<T>(*Text).moveInto(Result));
}

static Expected<Facts> readFacts(const KernelChoice &Chosen, Facts Start) {
  if (Error E = readJson(FactsFile, Start))
    return E;
  Start.Distinct |= Distinct;
  if (Block.getNumOccurrences())
    if (Error E = parseExtent(Block, {1024, 1024, 64}).moveInto(Start.Block))
      return about(Block, Block.getValue(), std::move(E));
  if (Grid.getNumOccurrences())
    if (Error E =
            parseExtent(Grid, {INT32_MAX, 65535, 65535}).moveInto(Start.Grid))
      return about(Grid, Grid.getValue(), std::move(E));

  FactParser Parser(Chosen.Kernel, Chosen.Image->module(), std::move(Start));
  for (auto [Option, Add] : {std::pair(std::ref(Values), &FactParser::addValue),
                             {Alignments, &FactParser::addAlignment},
                             {Bounds, &FactParser::addBound},
                             {Constants, &FactParser::addConstant},
                             {Cells, &FactParser::addCell}})
    for (const std::string &Text : Option.get())
      if (Error E = (Parser.*Add)(Text))
        return about(Option, Text, std::move(E));
  return Parser.take();
}

static Expected<std::string> compile(const Client &Tools,
                                     const WorkerJob &Job) {
  Task Step = Emit == Form::IR    ? Task::EmitIR
              : Emit == Form::PTX ? Task::EmitPTX
                                  : Task::EmitEntry;
  Expected<WorkerReply> Reply = Tools.ask(Step, writeJob(Job));
  if (!Reply)
    return Reply.takeError();
  if (Step != Task::EmitEntry)
    return std::move(Reply->Code.Bytes);
  Expected<Entry> Made = decodeEntry(Reply->Code.Bytes);
  if (!Made)
    return Made.takeError();
  if (Made->Summary.Kind == CodeKind::PTX)
    return makeError("no assembler for " + Made->Summary.GPU.str() +
                     " is available; see `jitspec doctor`");
  if (Emit == Form::Cubin)
    return std::move(Made->Code);
  Expected<SavedKernel> Saved = extractKernel(*Made, "");
  if (!Saved)
    return Saved.takeError();
  return encodeSavedKernel(*Saved);
}

static Expected<ExitStatus> run(Session &S) {
  CompileRequest Request;
  if (Error E = readJson(RequestFile, Request))
    return E;
  auto Override = [](auto &Member, const auto &Option) {
    if (Option.getNumOccurrences())
      Member = Option.getValue();
  };
  Override(Request.What, What);
  Override(Request.Kernel, KernelName);
  Override(Request.GPU, GPU);
  Override(S.Config.Assembler, Assembler);
  if (RecipeName.getNumOccurrences())
    Request.Recipe.reset();
  if (!RecipeName.empty())
    if (Error E = Recipe::parse(RecipeName).moveInto(Request.Recipe))
      return E;
  if (!Request.GPU.SM)
    return usageError("give the GPU with --arch, such as --arch sm_90");
  if ((Request.What == Unit::Kernel) == Request.Kernel.empty())
    return usageError("give either --kernel, or --unit home or module");
  if (Error E = checkDistinct(Input, Output))
    return E;
  Expected<ProgramFile> Program = ProgramFile::open(Input);
  if (!Program)
    return Program.takeError();
  Expected<KernelChoice> Chosen = chooseKernel(
      *Program, Request,
      ModuleIndex.getNumOccurrences() ? std::optional<size_t>(ModuleIndex)
                                      : std::nullopt);
  if (!Chosen)
    return withContext(Input, Chosen.takeError());

  Request.Kernel = Chosen->Kernel.Name;
  if (Error E = readFacts(*Chosen, Request.Assumed).moveInto(Request.Assumed))
    return E;
  if (!Request.Recipe && !Request.Assumed.empty() && RequestFile.empty())
    Request.Recipe = recipesFor(Chosen->Kernel, Request.Assumed).front();
  Expected<std::string> Bytes =
      compile(Client(S.Config, warn),
              {.Requests = {Request}, .Image = Chosen->Image->payload()});
  if (!Bytes)
    return Bytes.takeError();
  if (Error E = writeOutput(S, Output, *Bytes))
    return E;
  return Done;
}
