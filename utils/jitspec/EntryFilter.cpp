#include "EntryFilter.h"
#include "KernelNames.h"

using namespace llvm;

namespace jitspec {

EntryFilter::EntryFilter(Command &Owner)
    : Keys(cl::Positional, cl::desc("[<start of a key>...]"), cl::sub(Owner)),
      Kernel(
          "kernel", cl::value_desc("text"), cl::sub(Owner),
          cl::desc("Only those whose name, mangled or plain, has this text")),
      GPU("arch", cl::desc("Only those for this GPU"), cl::sub(Owner)),
      From("from", cl::desc("Only those made from"), cl::sub(Owner),
           cl::values(
               clEnumValN(Language::Bitcode, "bitcode", "A program's bitcode"),
               clEnumValN(Language::PTX, "ptx", "PTX that was added"),
               clEnumValN(Language::CUDA, "cuda", "CUDA source"),
               clEnumValN(Language::Cubin, "cubin", "A cubin that was added"))),
      Variants("variants", cl::desc("Only those that assume facts"),
               cl::sub(Owner)),
      Generic("generic", cl::desc("Only those that assume none"),
              cl::sub(Owner)) {}

bool EntryFilter::isActive() const {
  return !Keys.empty() || !Kernel.empty() || GPU.getNumOccurrences() ||
         From.getNumOccurrences() || Variants || Generic;
}

Expected<std::vector<ListedEntry>>
EntryFilter::select(const Cache &Store) const {
  for (const std::string &Prefix : Keys)
    if (Error E = checkKeySyntax(Prefix))
      return E;
  std::vector<ListedEntry> Entries = listEntries(Store);
  for (const std::string &Prefix : Keys)
    if (none_of(Entries, [&](const ListedEntry &E) {
          return StringRef(E.Summary.Key).starts_with_insensitive(Prefix);
        }))
      return makeError("no entry has the key '" + Prefix + "'");

  erase_if(Entries, [&](const ListedEntry &Listed) {
    const EntrySummary &E = Listed.Summary;
    auto StartsKey = [&](StringRef Prefix) {
      return StringRef(E.Key).starts_with_insensitive(Prefix);
    };
    return (!Keys.empty() && none_of(Keys, StartsKey)) ||
           (GPU.getNumOccurrences() && E.GPU != GPU.getValue()) ||
           (From.getNumOccurrences() && E.From != From) ||
           (E.FactsText.empty() ? Variants : Generic) ||
           (!StringRef(E.Name).contains(Kernel) &&
            !StringRef(plainName(E.Name)).contains(Kernel));
  });
  return Entries;
}

} // namespace jitspec
