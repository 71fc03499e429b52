#include "LinkInputs.h"
#include "Errors.h"
#include "LinkerScript.h"
#include "NvccObject.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using namespace jitspec;

namespace {
/// The options that apply to the inputs after them.
struct LinkerState {
  bool WholeArchive = false, StaticOnly = false;
  bool InLibrary = false; ///< After --start-lib, objects are as members.
  bool Binary = false;    ///< After -b binary, files are data.
};

class InputReader {
public:
  InputReader(const WrapperArgs &Args, ArrayRef<std::string> MoreFolders)
      : Args(Args), Folders(Args.List.getAllArgValues(OPT_library_path)) {
    append_range(Folders, MoreFolders);
    // GNU ld also searches folders that no compiler driver names.
    append_values(Folders, "=/usr/local/lib64", "=/usr/local/lib");
  }

  Error addArg(const opt::Arg &A);

  LinkInputs Result;

private:
  std::string withSysroot(StringRef Path) const;
  std::string search(ArrayRef<std::string> Names) const;
  std::string findLibrary(StringRef Name) const;
  std::string findForScript(StringRef Name, StringRef Script) const;
  Error addFile(StringRef Path);
  Error addScript(MemoryBufferRef Script);

  const WrapperArgs &Args;
  std::vector<std::string> Folders;
  LinkerState State;
  SmallVector<LinkerState> Pushed;
  SmallVector<StringRef> OpenScripts;
};
} // namespace

std::string InputReader::withSysroot(StringRef Path) const {
  bool Rooted = Path.consume_front("=") || Path.consume_front("$SYSROOT");
  return ((Rooted ? Args.List.getLastArgValue(OPT_sysroot) : "") + Path).str();
}

std::string InputReader::search(ArrayRef<std::string> Names) const {
  for (StringRef Folder : Folders)
    for (const std::string &Name : Names)
      if (std::string Path = (withSysroot(Folder) + "/" + Twine(Name)).str();
          sys::fs::exists(Path))
        return Path;
  return "";
}

std::string InputReader::findLibrary(StringRef Name) const {
  if (Name.consume_front(":"))
    return search(Name.str());
  std::string Stem = ("lib" + Name).str();
  return State.StaticOnly ? search(Stem + ".a")
                          : search({Stem + ".so", Stem + ".a"});
}

std::string InputReader::findForScript(StringRef Name, StringRef Script) const {
  std::string Path = withSysroot(Name);
  if (sys::path::is_absolute(Path)) {
    StringRef Root = Args.List.getLastArgValue(OPT_sysroot);
    return Path == Name && Script.starts_with(Root) ? (Root + Name).str()
                                                    : Path;
  }
  SmallString<128> Beside = sys::path::parent_path(Script);
  sys::path::append(Beside, Path);
  if (sys::fs::exists(Beside))
    return Beside.str().str();
  return sys::fs::exists(Path) ? Path : search(Path);
}

Error InputReader::addScript(MemoryBufferRef Script) {
  StringRef Path = Script.getBufferIdentifier();
  if (any_of(OpenScripts,
             [&](StringRef Open) { return sys::fs::equivalent(Open, Path); }))
    return makeError("the linker script '" + Path + "' names itself");
  OpenScripts.push_back(Path);
  scope_exit Close([&] { OpenScripts.pop_back(); });

  for (auto [Kind, Name] : readLinkerScript(Script.getBuffer()))
    if (Kind == ScriptItem::Folder)
      Folders.emplace_back(Name);
    else if (Kind == ScriptItem::Symbol)
      Result.Required.emplace_back(Name);
    else if (Error E =
                 addFile(Kind == ScriptItem::File ? findForScript(Name, Path)
                                                  : findLibrary(Name)))
      return E;
  return Error::success();
}

Error InputReader::addFile(StringRef Path) {
  if (State.Binary || !sys::fs::is_regular_file(Path))
    return Error::success();
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Bytes = (*Buffer)->getBuffer();
  bool IsArchive = identify_magic(Bytes) == file_magic::archive;
  if (!IsArchive && !Bytes.contains('\0'))
    return addScript(**Buffer);

  LinkInput &Input = Result.Files.emplace_back();
  Input.Lazy = (IsArchive || State.InLibrary) && !State.WholeArchive;
  return IsArchive ? addArchive(**Buffer, Input)
                   : addObject(**Buffer, Path, Input);
}

Error InputReader::addArg(const opt::Arg &A) {
  switch (unsigned ID = A.getOption().getID()) {
  case OPT_INPUT:
    if (Args.List.hasArg(OPT_device_link) && !sys::fs::exists(A.getValue()))
      return makeError(Twine("cannot find '") + A.getValue() + "'");
    return addFile(withSysroot(A.getValue()));
  case OPT_library:
    return addFile(findLibrary(A.getValue()));
  case OPT_script:
    return addFile(findForScript(A.getValue(), ""));
  case OPT_undefined:
    Result.Required.emplace_back(A.getValue());
    break;
  case OPT_wrap:
    Result.Required.push_back(std::string("__wrap_") + A.getValue());
    break;
  case OPT_defsym:
    Result.Required.emplace_back(StringRef(A.getValue()).split('=').second);
    break;
  case OPT_whole_archive:
  case OPT_no_whole_archive:
    State.WholeArchive = ID == OPT_whole_archive;
    break;
  case OPT_start_lib:
  case OPT_end_lib:
    State.InLibrary = ID == OPT_start_lib;
    break;
  case OPT_format:
    State.Binary = StringRef(A.getValue()) == "binary";
    break;
  case OPT_fully_static:
  case OPT_Bstatic:
  case OPT_Bdynamic:
    State.StaticOnly = ID != OPT_Bdynamic;
    break;
  case OPT_push_state:
    Pushed.push_back(State);
    break;
  case OPT_pop_state:
    if (!Pushed.empty())
      State = Pushed.pop_back_val();
    break;
  default:
    break;
  }
  return Error::success();
}

Expected<LinkInputs>
jitspec::readLinkInputs(const WrapperArgs &Args,
                        ArrayRef<std::string> MoreFolders) {
  TimeTraceScope Scope("Read inputs");
  InputReader Reader(Args, MoreFolders);
  for (const opt::Arg *A : Args.List)
    if (Error E = Reader.addArg(*A))
      return E;

  std::vector<LinkObject *> All;
  for (LinkInput &Input : Reader.Result.Files)
    append_range(All, make_pointer_range(Input.Objects));
  addForeignStubs(All);
  return std::move(Reader.Result);
}
