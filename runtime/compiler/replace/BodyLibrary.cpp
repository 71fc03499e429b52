// The assembler reads a library in earnest. All that is needed here are its
// symbols, and in PTX the instructions that name a variable of the program,
// which lives in another module: each is made to load the address first.

#include "BodyLibrary.h"
#include "Errors.h"
#include "Isolate.h"
#include "PtxText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace jitspec {

static Error ownState(StringRef Name) {
  return makeError("a body cannot have a variable of its own that changes ('" +
                   Name +
                   "'); define it in the program, and declare it extern");
}

/// PTX does not mark tables and strings as constant, so follow the variable's
/// address through each function's registers, and look for a write.
static bool isWritten(ArrayRef<StringRef> Statements, StringRef Name) {
  SmallVector<StringRef> Addresses{Name};
  auto HasAddress = [&](StringRef Operands) {
    return any_of(Addresses, [&](StringRef Address) {
      return findName(Operands, Address) != StringRef::npos;
    });
  };
  for (StringRef Statement : Statements) {
    if (Statement.contains(".func"))
      Addresses = {Name};
    if (Statement.starts_with("@"))
      Statement = Statement.drop_until(isSpace).ltrim();
    StringRef Opcode = Statement.split('.').first;
    if (is_contained({"st", "atom", "red"}, Opcode) &&
        HasAddress(Statement.slice(Statement.find('['), Statement.find(']'))))
      return true;
    StringRef Operands = Statement.drop_until(isSpace);
    StringRef Result = Operands.split(',').first.trim();
    if (Result.empty() || is_contained({"st", "red"}, Opcode))
      continue;
    bool Derives = is_contained({"mov", "cvta", "add", "mad"}, Opcode) &&
                   HasAddress(Operands.substr(Operands.find(',')));
    if (Result != Name)
      erase(Addresses, Result);
    if (Derives)
      Addresses.push_back(Result);
  }
  return false;
}

/// Zeros are of use only to be changed, but the toolkit's headers define tags
/// of one byte, and variables in namespaces.
static bool isScratchSpace(StringRef Declaration) {
  return Declaration.contains(".global") && !Declaration.contains('=') &&
         !Declaration.contains("[1]") &&
         !declaredName(Declaration).starts_with("_ZN");
}

static Expected<LibrarySymbols> readPTX(StringRef PTX, Arch GPU) {
  std::string Text = withoutComments(PTX);
  LibrarySymbols Symbols;
  bool HasTarget = false;
  SmallVector<StringRef> Statements = statementsOf(Text);
  for (StringRef Statement : Statements) {
    if (Statement.consume_front(".target")) {
      Expected<Arch> Target = Arch::parse(Statement.split(',').first.trim());
      if (!Target)
        return withContext("the PTX's .target", Target.takeError());
      if (!compilesFor(*Target, GPU))
        return makeError("PTX for " + Target->str() + " cannot run on " +
                         GPU.str());
      HasTarget = true;
    }
    bool Needed = Statement.starts_with(".extern");
    bool Exported = Statement.starts_with(".visible");
    std::string Name = declaredName(Statement).str();
    if (declaresVariable(Statement)) {
      if (Needed)
        Symbols.NeededVariables.push_back(Name);
      else if (isScratchSpace(Statement) || isWritten(Statements, Name))
        return ownState(Name);
    } else if (!Name.empty() && (Needed || Exported)) {
      auto &List = Needed ? Symbols.NeededFunctions : Symbols.Functions;
      if (!is_contained(List, Name))
        List.push_back(Name);
    }
  }
  if (!HasTarget)
    return makeError("the body is not PTX: it has no .target");
  return Symbols;
}

static Expected<LibrarySymbols> readCubin(StringRef Bytes) {
  auto File = object::ELF64LEObjectFile::create({Bytes, "cubin"});
  if (!File)
    return withContext("the cubin is damaged", File.takeError());
  const auto &Header = File->getELFFile().getHeader();
  if (Header.e_machine != ELF::EM_CUDA || Header.e_type != ELF::ET_REL)
    return makeError("the body is not a relocatable cubin; make one with "
                     "'nvcc -cubin -rdc=true' or 'ptxas -c'");
  LibrarySymbols Symbols;
  for (const object::ELFSymbolRef &Symbol : File->symbols()) {
    StringRef Name;
    uint32_t Flags = 0;
    if (Error E = joinErrors(Symbol.getName().moveInto(Name),
                             Symbol.getFlags().moveInto(Flags)))
      return withContext("the cubin is damaged", std::move(E));
    if (Symbol.getBinding() != ELF::STB_GLOBAL || Name.starts_with("."))
      continue;
    bool IsFunction = Symbol.getELFType() == ELF::STT_FUNC;
    if (!(Flags & object::SymbolRef::SF_Undefined)) {
      if (IsFunction)
        Symbols.Functions.push_back(Name.str());
    } else if (IsFunction) {
      Symbols.NeededFunctions.push_back(Name.str());
    } else {
      return makeError("a cubin cannot use the variable '" + Name +
                       "'; give the body as PTX, bitcode or source");
    }
  }
  return Symbols;
}

Expected<LibrarySymbols> readLibrary(const Body &Library, Arch GPU) {
  return Library.Kind == BodyKind::PTX ? readPTX(Library.Code.Bytes, GPU)
                                       : readCubin(Library.Code.Bytes);
}

void deferLibraryToProgram(Body &Compiled, const SharedVariables &Sharing) {
  std::string Text = withoutComments(Compiled.Code.Bytes), Result = Text;
  SmallVector<StringRef> Statements = statementsOf(Text);
  SmallVector<std::pair<StringRef, StringRef>> Renames;
  // From the back, so that the positions of the others stay.
  for (StringRef Statement : reverse(Statements)) {
    if (!declaresVariable(Statement) || Statement.starts_with(".extern"))
      continue;
    auto Replace = [&](const std::string &With) {
      Result.replace(Statement.data() - Text.data(), Statement.size() + 1,
                     With);
    };
    StringRef Name = declaredName(Statement), Head = Statement.split('=').first;
    bool IsStatic = !Head.starts_with(".visible") && !Head.starts_with(".weak");
    uint64_t Size = declaredSize(Statement);
    const VariableInfo *Shared = Sharing.find({Name, IsStatic, Size});
    auto Names = [&](StringRef S) {
      return findName(S, Name) != StringRef::npos;
    };
    if (Shared && Shared->Size == Size) {
      Replace(".extern " + (IsStatic ? Head : Head.drop_until(isSpace)).str() +
              ";");
      Renames.emplace_back(Name, Shared->Name);
    } else if (Statement.contains("generic(") &&
               count_if(Statements, Names) == 1) {
      Replace(""); // It is unused, and might hold a shared one's address.
    }
  }
  for (auto [Name, To] : Renames)
    renameSymbol(Result, Name, To);
  if (!Renames.empty())
    Compiled.Code.Bytes = std::move(Result);
}

/// The table holds addresses in global memory, also for a __constant__. An
/// instruction that gets one from another cannot be told from the rest, so then
/// the library does without constant memory.
static void avoidConstantMemory(std::string &Text, const ModuleInfo &Program) {
  SmallVector<StringRef> Statements = statementsOf(Text);
  auto AddressIsTaken = [&](StringRef Declaration) {
    if (!Declaration.starts_with(".extern") || !declaresVariable(Declaration))
      return false;
    const VariableInfo *V = Program.findVariable(declaredName(Declaration));
    return V && V->Constant && any_of(Statements, [&](StringRef S) {
             return !S.starts_with(".") && !S.contains(".const") &&
                    findName(S, V->Name) != StringRef::npos;
           });
  };
  if (none_of(Statements, AddressIsTaken))
    return;
  for (size_t At = 0; (At = Text.find(".const", At)) != std::string::npos; ++At)
    if (char Next = Text[At + strlen(".const")]; Next == '.' || isSpace(Next))
      Text.replace(At, strlen(".const"), ".global");
}

Expected<std::string> bindLibrary(StringRef PTX, const ModuleInfo &Program) {
  std::string Text = withoutComments(PTX), Bound;
  avoidConstantMemory(Text, Program);
  SmallVector<const VariableInfo *> Used;
  const char *Copied = Text.data();
  auto Replace = [&](StringRef Statement, const Twine &With) {
    Bound.append(Copied, Statement.begin()).append(With.str());
    Copied = std::min(Statement.end() + 1, StringRef(Text).end());
  };
  for (StringRef Statement : statementsOf(Text)) {
    if (Statement.starts_with(".extern") && declaresVariable(Statement)) {
      Used.push_back(Program.findVariable(declaredName(Statement)));
      if (!Used.back())
        return makeError("the program has no device variable '" +
                         declaredName(Statement) + "'");
      if (declaredSize(Statement) > Used.back()->Size)
        return makeError("the body and the program declare '" +
                         Used.back()->Name + "' with different sizes");
      Replace(Statement, Used.size() > 1
                             ? Twine()
                             : ".extern .const .align 8 .b8 " + AddressTable +
                                   "[" + Twine(Program.Variables.size() * 8) +
                                   "];");
    } else if (Statement.starts_with(".")) {
      for (const VariableInfo *V : Used)
        if (declaresVariable(Statement) &&
            findName(Statement.substr(Statement.find('=')), V->Name) !=
                StringRef::npos)
          return makeError("an initializer holds the address of '" + V->Name +
                           "'");
    } else {
      for (const VariableInfo *V : Used) {
        size_t At = findName(Statement, V->Name);
        if (At == StringRef::npos)
          continue;
        std::string Head = Statement.take_front(At).str();
        if (size_t Space = Head.find(".const"); Space != std::string::npos)
          Head.replace(Space, strlen(".const"), ".global");
        Replace(Statement, "{ .reg .b64 %jitspec; ld.const.u64 %jitspec, [" +
                               AddressTable + "+" +
                               Twine((V - Program.Variables.data()) * 8) +
                               "]; " + Head + "%jitspec" +
                               Statement.substr(At + V->Name.size()) + "; }");
        break;
      }
    }
  }
  return Bound.append(Copied);
}

} // namespace jitspec
