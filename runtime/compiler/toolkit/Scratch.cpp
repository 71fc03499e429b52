#include "Scratch.h"
#include "Errors.h"
#include "FileIO.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <mutex>

using namespace llvm;

namespace jitspec {

namespace {
struct LiveFolders {
  std::mutex Mutex;
  StringSet<> Paths;
};
} // namespace

static LiveFolders &live() {
  static LiveFolders Instance;
  return Instance;
}

Expected<std::unique_ptr<Scratch>> Scratch::create() {
  SmallString<128> Folder;
  if (std::error_code EC = sys::fs::createUniqueDirectory("jitspec", Folder))
    return makeError("cannot create a temporary folder: " + EC.message());
  return std::unique_ptr<Scratch>(new Scratch(Folder));
}

Scratch::Scratch(StringRef Folder) : Folder(Folder) {
  std::lock_guard Lock(live().Mutex);
  live().Paths.insert(Folder);
}

Scratch::~Scratch() {
  std::ignore = sys::fs::remove_directories(Folder);
  std::lock_guard Lock(live().Mutex);
  live().Paths.erase(Folder);
}

void Scratch::removeAll() {
  std::lock_guard Lock(live().Mutex);
  for (StringRef Path : live().Paths.keys())
    std::ignore = sys::fs::remove_directories(Path);
}

std::string Scratch::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Expected<std::string> Scratch::write(const Twine &Name, StringRef Bytes) const {
  if (Error E = writeWholeFile(path(Name), Bytes))
    return E;
  return path(Name);
}

Expected<std::string> Scratch::read(const Twine &Name) const {
  return readWholeFile(path(Name));
}

Expected<Scratch::Verdict> Scratch::run(ArrayRef<std::string> Command) const {
  std::string LogPath = path("log"), Trouble;
  std::ignore = sys::fs::remove(LogPath);
  int Status = sys::ExecuteAndWait(
      Command.front(), SmallVector<StringRef>(Command), std::nullopt,
      {StringRef(), StringRef(LogPath), StringRef(LogPath)}, 0, 0, &Trouble);
  std::string Log = expectedToOptional(read("log")).value_or("");
  // The folder is gone by the time that anyone reads this.
  for (size_t At = 0; (At = Log.find(path(""), At)) != std::string::npos;)
    Log.erase(At, Folder.size() + 1);
  if (Status == 0 || (Status > 0 && !Log.empty()))
    return Verdict{Status == 0, std::move(Log)};
  return makeError(Command.front() + " failed: " +
                   (Status > 0 ? "status " + std::to_string(Status) : Trouble));
}

} // namespace jitspec
