// jitspec cache get: writes one part of an entry, or saves its kernel.

#include "Catalog.h"
#include "Command.h"
#include "SavedKernel.h"

using namespace llvm;
using namespace jitspec;

namespace {
enum class Form : uint8_t { Cubin, PTX, IR, Kernel };
} // namespace

static Expected<ExitStatus> run(Session &S);
static Command Self("cache get", "Write the cubin, PTX or IR of an entry", run);
static cl::opt<std::string> Key(cl::Positional, cl::Required,
                                cl::desc("<key, or its start>"), cl::sub(Self));
static cl::opt<Form>
    Kind("kind", cl::init(Form::Cubin), cl::desc("What to write"),
         cl::sub(Self),
         cl::values(clEnumValN(Form::Cubin, "cubin", "The cubin (the default)"),
                    clEnumValN(Form::PTX, "ptx", "The PTX"),
                    clEnumValN(Form::IR, "ir", "The optimized LLVM IR"),
                    clEnumValN(Form::IR, "ll", "The same"),
                    clEnumValN(Form::Kernel, "kernel",
                               "A saved kernel, for jitspec_kernel_load")));
static cl::opt<std::string>
    Kernel("kernel", cl::value_desc("name"), cl::sub(Self),
           cl::desc("The kernel to save, if the entry has several"));
static cl::opt<std::string>
    Output("o", cl::Required, cl::value_desc("file"), cl::sub(Self),
           cl::desc("Where to write it; - is standard output"));

static Expected<std::string> contents(const Entry &E) {
  if (Kind == Form::Kernel) {
    Expected<SavedKernel> Saved = extractKernel(E, Kernel);
    if (!Saved)
      return Saved.takeError();
    return encodeSavedKernel(*Saved);
  }
  auto [Part, Name] = Kind == Form::Cubin ? std::pair(E.cubin(), "cubin")
                      : Kind == Form::PTX ? std::pair(E.ptx(), "PTX")
                                          : std::pair(StringRef(E.IR), "IR");
  if (Part.empty())
    return makeError("entry " + E.Summary.Key + " has no " + Name);
  return Part.str();
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<Entry> Found = lookUpEntry(Tools->cache(), Key);
  if (!Found)
    return Found.takeError();
  Expected<std::string> Bytes = contents(*Found);
  if (!Bytes)
    return Bytes.takeError();
  if (Error E = writeOutput(S, Output, *Bytes))
    return E;
  return Done;
}
