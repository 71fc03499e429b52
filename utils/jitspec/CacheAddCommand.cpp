// jitspec cache add: puts a user's own code in the cache, and prints its key.

#include "SourceOptions.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache add",
                    "Add PTX, CUDA source or a cubin, and print its key", run);
static cl::opt<std::string> Input(cl::Positional, cl::Required, cl::sub(Self),
                                  cl::desc("<PTX, cubin or .cu file>"));
static cl::opt<Arch>
    GPU("arch", cl::desc("The GPU; by default the one that the file names"),
        cl::sub(Self));
static cl::opt<std::string>
    Name("name", cl::value_desc("text"), cl::sub(Self),
         cl::desc("What listings call it; by default the file's name"));
static cl::opt<std::string> MadeFrom(
    "for", cl::value_desc("file"), cl::sub(Self),
    cl::desc("Keep the cubin as the result of this PTX or CUDA source"));
static SourceOptions Source(Self);

static Expected<std::string> add(const Client &Tools) {
  Expected<SourceRequest> Request =
      Source.read(MadeFrom.empty() ? Input : MadeFrom, GPU);
  if (!Request)
    return Request.takeError();
  if (!Name.empty())
    Request->Name = Name;
  if (MadeFrom.empty())
    return Tools.add(*Request);
  Expected<std::string> Cubin = readWholeFile(Input, MaxEntrySize);
  if (!Cubin)
    return Cubin.takeError();
  return Tools.add(*Request, *Cubin);
}

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Expected<std::string> Key = add(*Tools);
  if (!Key)
    return Key.takeError();
  S.Out << *Key << '\n';
  return Done;
}
