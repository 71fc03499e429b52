// jitspec cache verify: reads every entry and profile against its checksums.

#include "Command.h"
#include "Text.h"
#include "Verification.h"

using namespace llvm;
using namespace jitspec;

static Expected<ExitStatus> run(Session &S);
static Command Self("cache verify", "Check every entry for damage", run);
static cl::opt<bool> Repair("repair", cl::desc("Remove what is damaged"),
                            cl::sub(Self));
static cl::opt<bool> Json("json", cl::desc("Print JSON"), cl::sub(Self));

static Expected<ExitStatus> run(Session &S) {
  Expected<Client> Tools = S.client();
  if (!Tools)
    return Tools.takeError();
  Verification Result = verifyCache(Tools->cache(), Repair);
  if (Json) {
    json::Array Damaged;
    for (const Damage &D : Result.Damaged)
      Damaged.push_back(json::Object{{"path", encode(D.Path)},
                                     {"cause", encode(D.Cause)},
                                     {"removed", D.Removed}});
    S.printJson(json::Object{{"checked", Result.Checked},
                             {"damaged", std::move(Damaged)}});
  } else {
    for (const Damage &D : Result.Damaged)
      S.Out << printable(D.Path + ": " + D.Cause)
            << (D.Removed ? " (removed)\n" : "\n");
    S.Out << Result.Checked << " checked, " << Result.Damaged.size()
          << " damaged\n";
  }
  return all_of(Result.Damaged, [](const Damage &D) { return D.Removed; })
             ? Done
             : No;
}
