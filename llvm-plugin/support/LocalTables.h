// A thread that fills a local array with constants, and reads it at a varying
// place, writes the whole table to its stack first. All can read one copy.

#ifndef JITSPEC_PLUGIN_LOCALTABLES_H
#define JITSPEC_PLUGIN_LOCALTABLES_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jitspec {

/// Has the pipelines of \p Builder make a constant variable of each local array
/// whose address stays hidden, and whose stores are constants that agree about
/// each byte. Their order is of no account: an early load may give anything.
void shareLocalTables(llvm::PassBuilder &Builder);

} // namespace jitspec

#endif
