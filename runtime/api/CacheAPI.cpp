// The C API's counterparts of `jitspec cache` and `jitspec warm`.

#include "ApiSupport.h"
#include "Bundle.h"
#include "Catalog.h"
#include "Errors.h"
#include "Eviction.h"
#include "ProfileReader.h"
#include "Roots.h"
#include "Verification.h"
#include "Warming.h"

using namespace llvm;
using namespace jitspec;

jitspec_status jitspec_cache_open(const char *Folder, jitspec_cache **Result) {
  if (!Result)
    return reportNull(__func__);
  auto Warn = [](const std::string &Text) { services().Messages.warn(Text); };
  Settings Config = Settings::fromEnvironment(Warn);
  if (Folder)
    Config.CacheDir = Folder;
  auto Opened = std::make_unique<jitspec_cache>(std::move(Config), Warn);
  if (Error E = checkFolders(Opened->cache()))
    return report(std::move(E));
  *Result = Opened.release();
  return JITSPEC_SUCCESS;
}

void jitspec_cache_close(jitspec_cache *Tools) { delete Tools; }

jitspec_status jitspec_cache_list(jitspec_cache *Tools,
                                  int (*Visit)(const jitspec_entry_info *,
                                               void *),
                                  void *User) {
  if (!Tools || !Visit)
    return reportNull(__func__);
  for (const ListedEntry &Listed : listEntries(Tools->cache())) {
    const EntrySummary &E = Listed.Summary;
    std::string GPU = E.GPU.str();
    jitspec_entry_info Info{E.Key.c_str(),         E.Name.c_str(),
                            GPU.c_str(),           E.FactsText.c_str(),
                            E.Recipe.c_str(),      Listed.Size,
                            E.CompileMicroseconds, Listed.LastUsed};
    if (Visit(&Info, User))
      break;
  }
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec_cache_has(jitspec_cache *Tools, const char *Key) {
  if (!Tools || !Key)
    return reportNull(__func__);
  return report(lookUpEntry(Tools->cache(), Key).takeError());
}

jitspec_status jitspec_cache_get(jitspec_cache *Tools, const char *Key,
                                 jitspec_part Part, jitspec_buffer *Bytes) {
  if (!Tools || !Key || !Bytes)
    return reportNull(__func__);
  Expected<Entry> Found =
      lookUpEntry(Tools->cache(), Key, /*CountsAsUse=*/true);
  if (!Found)
    return report(Found.takeError());
  auto Give = [&](StringRef Text, StringRef Name) {
    return !Text.empty() ? give(Text, Bytes)
                         : report(apiError(JITSPEC_ERROR_NOT_FOUND,
                                           "entry " + Found->Summary.Key +
                                               " has no " + Name));
  };
  switch (Part) {
  case JITSPEC_PART_CUBIN:
    return Give(Found->cubin(), "cubin");
  case JITSPEC_PART_PTX:
    return Give(Found->ptx(), "PTX");
  case JITSPEC_PART_IR:
    return Give(Found->IR, "IR");
  case JITSPEC_PART_JSON:
    return give(printJson(describeAsJson(*Found)), Bytes);
  }
  return report(apiError(JITSPEC_ERROR_INVALID_ARGUMENT, "unknown part"));
}

jitspec_status jitspec_cache_stats(jitspec_cache *Tools,
                                   jitspec_cache_totals *Totals) {
  if (!Tools || !Totals)
    return reportNull(__func__);
  FolderStatistics Held = statistics(Tools->cache().writableFolder());
  *Totals = {Held.Entries, Held.Profiles, Held.Bytes,
             Tools->cache().sizeLimit()};
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec_cache_verify(jitspec_cache *Tools, int Repair,
                                    size_t *Damaged) {
  if (!Tools || !Damaged)
    return reportNull(__func__);
  *Damaged = verifyCache(Tools->cache(), Repair).Damaged.size();
  return JITSPEC_SUCCESS;
}

jitspec_status jitspec_cache_prune(jitspec_cache *Tools, uint64_t MaxSize) {
  if (!Tools)
    return reportNull(__func__);
  return report(prune(Tools->cache().writableFolder(), {.MaxBytes = MaxSize})
                    .takeError());
}

jitspec_status jitspec_cache_clear(jitspec_cache *Tools) {
  return Tools ? jitspec_cache_prune(Tools, 0) : reportNull(__func__);
}

jitspec_status jitspec_cache_export(jitspec_cache *Tools, const char *Path,
                                    const char *const *Prefixes, size_t Count) {
  if (!Tools || !Path ||
      (Count &&
       (!Prefixes || is_contained(ArrayRef(Prefixes, Count), nullptr))))
    return reportNull(__func__);
  std::vector<std::string> Keys;
  if (!Prefixes)
    for (ListedEntry &Listed : listEntries(Tools->cache()))
      Keys.push_back(std::move(Listed.Summary.Key));
  for (const char *Prefix : ArrayRef(Prefixes, Count)) {
    Expected<Entry> Found = lookUpEntry(Tools->cache(), Prefix);
    if (!Found)
      return report(Found.takeError());
    Keys.push_back(Found->Summary.Key);
  }
  return report(
      exportBundle(Tools->cache(), Keys, /*WithProfiles=*/!Prefixes, Path)
          .takeError());
}

jitspec_status jitspec_cache_import(jitspec_cache *Tools, const char *Path) {
  if (!Tools || !Path)
    return reportNull(__func__);
  return report(importBundle(Tools->cache(), Path).takeError());
}

/// The plan refers to \p Storage.
static Expected<WarmPlan> planFor(const Client &Tools, StringRef Program,
                                  const char *ArchName, std::string &Storage) {
  Expected<Arch> GPU = parseArchArgument(ArchName);
  if (!GPU)
    return GPU.takeError();
  Expected<WorkerReply> Reply = Tools.ask(Task::ReadProgram, Program);
  if (!Reply)
    return Reply.takeError();
  Storage = std::move(Reply->Code.Bytes);
  std::vector<std::vector<Image>> Modules;
  for (StringRef Rest = Storage; !Rest.empty();) {
    Expected<Fatbinary> Module = readFatbinary(Rest);
    if (!Module)
      return Module.takeError();
    Modules.push_back(std::move(Module->Images));
    Rest = Rest.substr(Module->Size);
  }
  return planWarming(Tools.cache(), Modules,
                     {.GPU = *GPU, .Profiles = profilesIn(Tools.cache())});
}

jitspec_status jitspec_cache_plan(jitspec_cache *Tools, const char *Program,
                                  const char *ArchName, size_t *Missing,
                                  jitspec_buffer *Json) {
  if (!Tools || !Program || !Missing)
    return reportNull(__func__);
  std::string Storage;
  Expected<WarmPlan> Plan = planFor(*Tools, Program, ArchName, Storage);
  if (!Plan)
    return report(Plan.takeError());
  *Missing = Plan->missing();
  return give(printJson(describeAsJson(*Plan)), Json);
}

jitspec_status jitspec_cache_warm(jitspec_cache *Tools, const char *Program,
                                  const char *ArchName, unsigned Jobs) {
  if (!Tools || !Program)
    return reportNull(__func__);
  std::string Storage, Causes;
  Expected<WarmPlan> Plan = planFor(*Tools, Program, ArchName, Storage);
  if (!Plan)
    return report(Plan.takeError());
  Error E = warm(*Tools, *Plan, Jobs,
                 [&](const PlannedCompile &Compile, const WorkerReply &Reply) {
                   if (!Reply.Failure.empty())
                     Causes +=
                         "\n" + Compile.Summary.Name + ": " + Reply.Failure;
                 });
  return E ? report(makeError(toString(std::move(E)) + Causes))
           : JITSPEC_SUCCESS;
}
