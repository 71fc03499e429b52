// The file lives for one run of the driver, so its format needs no version. A
// line is "pass", "symbol PLACE ORDER NAME" or "function SIGNATURE".

#include "PassNotes.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace jitspec;

void PassNotes::addSymbol(Identity Id, StringRef Symbol) {
  add(formatv("symbol {0} {1} {2}", Id.Place, Id.Order, Symbol).str());
}

void PassNotes::addDeviceFunction(uint64_t Signature) {
  add("function " + utostr(Signature));
}

void PassNotes::add(StringRef Line) {
  parse(Line);
  Unwritten.append(Line).push_back('\n');
}

void PassNotes::parse(StringRef Line) {
  auto TakeNumber = [&] {
    uint64_t Number = 0;
    Line.consumeInteger(10, Number);
    Line = Line.ltrim();
    return Number;
  };
  if (Line == "pass") {
    HasDevicePass = true;
  } else if (Line.consume_front("function ")) {
    DeviceFunctions.insert(TakeNumber());
  } else if (Line.consume_front("symbol ")) {
    Identity Id{TakeNumber(), TakeNumber()};
    StringRef Symbol = Symbols.insert(Line).first->getKey();
    ByPlace.try_emplace(Id.Place, Symbol);
    ByOrder.try_emplace(Id.Order, Symbol);
  }
}

std::error_code PassNotes::exchangeLocked(int File, function_ref<void()> Step) {
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  // Some network file systems have no locks, which only parallel passes need.
  (void)sys::fs::lockFile(File);
  OS.seek(BytesSeen);
  SmallString<0> Added;
  if (Error E = sys::fs::readNativeFileToEOF(File, Added))
    return errorToErrorCode(std::move(E));
  for (StringRef Line : split(Added, '\n'))
    parse(Line);

  Step();
  BytesSeen += Added.size() + Unwritten.size();
  OS << std::exchange(Unwritten, {});
  OS.close();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

void PassNotes::exchange(function_ref<void()> Step) {
  if (Path.empty())
    return Step();
  int File = -1;
  std::error_code Failure = sys::fs::openFileForReadWrite(
      Path, File, sys::fs::CD_OpenAlways, sys::fs::OF_None);
  if (!Failure)
    Failure = exchangeLocked(File, Step);
  if (Failure)
    Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Fatal,
                                       "cannot use the file '%0': %1"))
        << Path << Failure.message();
}
