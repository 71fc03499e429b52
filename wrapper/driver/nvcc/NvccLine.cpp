// Clang's option table would misread many of nvcc's options: -lineinfo is a
// library to it, and -objtemp an output. So wherever an argument starts, nvcc's
// table is asked first.

#include "NvccLine.h"
#include "Errors.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::options;

/// Takes one argument off \p Rest.
static Argument takeClangArgument(ArrayRef<std::string> &Rest) {
  // No option of clang has more values.
  SmallVector<const char *> Window;
  for (const std::string &Word : Rest.take_front(4))
    Window.push_back(Word.c_str());
  opt::InputArgList List(Window.begin(), Window.end());
  unsigned Count = 0;
  std::unique_ptr<opt::Arg> Parsed = clang::getDriverOptTable().ParseOneArg(
      List, Count, opt::Visibility(ClangOption));

  Argument A;
  if (Parsed) {
    A.ClangId = Parsed->getOption().getUnaliasedOption().getID();
    A.IsInput = A.ClangId == OPT_INPUT;
    A.Values.assign(Parsed->getValues().begin(), Parsed->getValues().end());
  }
  A.Typed = Rest.take_front(A.ClangId == OPT__DASH_DASH ? Rest.size()
                                                        : std::max(Count, 1U));
  Rest = Rest.drop_front(A.Typed.size());
  return A;
}

std::vector<Argument> jitspec::parseAsClang(const Words &Typed) {
  std::vector<Argument> Args;
  for (ArrayRef<std::string> Rest = Typed; !Rest.empty();)
    Args.push_back(takeClangArgument(Rest));
  return Args;
}

namespace {
struct Match {
  const NvccOption *Option;
  StringRef Spelling;
  std::optional<StringRef> Value; ///< If it is in the same word.
};

class Parser {
public:
  explicit Parser(NvccLine &Line) : Line(Line) {}
  Error parse(ArrayRef<std::string> Rest, unsigned Depth = 0);

private:
  std::optional<Match> match(StringRef Word) const;
  Expected<Argument> take(const Match &M, ArrayRef<std::string> &Rest) const;
  Expected<Argument> takeOther(ArrayRef<std::string> &Rest) const;
  Error parseFile(const std::string &Path, unsigned Depth);

  NvccLine &Line;
};
} // namespace

/// Whether the one-letter option \p O may have \p Value joined to it.
static bool joins(const NvccOption &O, StringRef Value) {
  using enum Opt;
  if (is_contained({Threads, Machine}, O.Id))
    return all_of(Value, isDigit);
  return is_contained(
      {Define, Undefine, IncludePath, LibraryPath, Library, Optimize}, O.Id);
}

std::optional<Match> Parser::match(StringRef Word) const {
  if (!Word.starts_with("-") || (!Line.AsNvcc && Word == "-t"))
    return std::nullopt;
  auto [Spelling, Value] = Word.split('=');
  StringRef Name = Spelling.ltrim('-');
  auto Known = make_filter_range(nvccOptions(), [&](const NvccOption &O) {
    return Line.AsNvcc || isSharedWithClang(O.Id);
  });
  for (const NvccOption &O : Known)
    if (Name == O.Short || Name == O.Long)
      return Match{&O, Spelling,
                   Word.contains('=') ? std::optional(Value) : std::nullopt};
  for (const NvccOption &O : Known)
    if (Word.substr(1, 1) == O.Short && joins(O, Word.substr(2)))
      return Match{&O, Word.take_front(2), Word.substr(2)};
  return std::nullopt;
}

/// Whether this is clang's -O, -Werror or -save-temps=, and not nvcc's.
static bool isClangForm(const Match &M, StringRef Next) {
  if (M.Option->Kind == Takes::Level)
    return !M.Value && (Next.empty() || !all_of(Next, isDigit));
  if (M.Option->Kind != Takes::Kinds)
    return M.Option->Id == Opt::SaveTemps && M.Value;
  StringRef Kinds = M.Value.value_or(Next);
  return Kinds.empty() || errorToBool(readValues(*M.Option, Kinds).takeError());
}

Expected<Argument> Parser::take(const Match &M,
                                ArrayRef<std::string> &Rest) const {
  const NvccOption &O = *M.Option;
  Argument A{.Option = &O, .Typed = {Rest.consume_front()}};
  std::optional<StringRef> Text = M.Value;
  if (!Text && O.Kind != Takes::Nothing) {
    if (Rest.empty())
      return makeError("'" + M.Spelling + "' needs a value");
    Text = Rest.front();
    A.Typed.push_back(Rest.consume_front());
  }
  Error Wrong =
      Text ? readValues(O, *Text).moveInto(A.Values) : Error::success();
  if (O.Handled == Handling::Refuse && (Wrong || O.Choices.empty())) {
    consumeError(std::move(Wrong));
    return makeError("'" + join(A.Typed, " ") + "' is not supported. " +
                     O.Text);
  }
  if (Wrong)
    return withContext("'" + *Text + "' is not a value of '" + M.Spelling + "'",
                       std::move(Wrong));
  return A;
}

static std::string lettersOf(StringRef Name) {
  std::string Letters = Name.lower();
  erase_if(Letters, [](char C) { return !isAlnum(C); });
  return Letters;
}

Expected<Argument> Parser::takeOther(ArrayRef<std::string> &Rest) const {
  Argument A = takeClangArgument(Rest);
  if (!Line.AsNvcc)
    return A;

  // To clang, -use-fast-math would be a symbol for the linker.
  StringRef Spelling = StringRef(A.Typed.front()).split('=').first;
  if (is_contained<unsigned>({OPT_UNKNOWN, OPT_u, OPT_o}, A.ClangId))
    for (const NvccOption &O : nvccOptions())
      if (lettersOf(Spelling) == lettersOf(O.Long) ||
          (O.Short.size() > 3 && lettersOf(Spelling) == lettersOf(O.Short)))
        return makeError("unknown option '" + Spelling + "'; did you mean '--" +
                         O.Long + "'?");

  if (A.ClangId == OPT_o)
    A.Option = &nvccOption(Opt::Output);
  if (A.ClangId == OPT_x)
    A.Option = &nvccOption(Opt::Language);
  return A;
}

Error Parser::parseFile(const std::string &Path, unsigned Depth) {
  if (Depth > 16)
    return makeError("the options file '" + Path + "' includes itself");
  BumpPtrAllocator Allocator;
  cl::ExpansionContext Context(Allocator, cl::TokenizeGNUCommandLine);
  std::string Reference = "@" + Path;
  SmallVector<const char *> Tokens = {Reference.c_str()};
  if (Error E = Context.expandResponseFiles(Tokens))
    return E;
  if (Tokens.size() == 1 && Tokens.front() == Reference)
    return makeError("cannot find the options file '" + Path + "'");
  // A backslash at the end of a line leaves the line break in the next word.
  Words Typed;
  for (StringRef Token : Tokens)
    Typed.push_back(Token.trim("\r\n").str());
  return parse(Typed, Depth + 1);
}

Error Parser::parse(ArrayRef<std::string> Rest, unsigned Depth) {
  while (!Rest.empty()) {
    if (StringRef(Rest.front()).trim().empty()) {
      Rest.consume_front();
      continue;
    }
    std::optional<Match> M = match(Rest.front());
    if (M && isClangForm(*M, Rest.size() > 1 ? Rest[1] : ""))
      M.reset();
    Expected<Argument> A = M ? take(*M, Rest) : takeOther(Rest);
    if (!A)
      return A.takeError();
    if (!A->is(Opt::OptionsFile)) {
      Line.Args.push_back(std::move(*A));
      continue;
    }
    for (const std::string &Path : A->Values)
      if (Error E = parseFile(Path, Depth))
        return E;
  }
  return Error::success();
}

Expected<NvccLine> NvccLine::parse(const Words &Typed, bool AsNvcc) {
  NvccLine Line;
  Line.AsNvcc = AsNvcc;
  if (Error E = Parser(Line).parse(Typed))
    return E;
  return Line;
}

bool NvccLine::hasClang(std::initializer_list<unsigned> Ids) const {
  return any_of(
      Args, [&](const Argument &A) { return is_contained(Ids, A.ClangId); });
}

Words NvccLine::all(Opt Id) const {
  Words Values;
  for (const Argument &A : Args)
    if (A.is(Id))
      append_range(Values, A.Values);
  return Values;
}

std::string NvccLine::last(Opt Id, StringRef Default) const {
  Words Values = all(Id);
  return Values.empty() ? Default.str() : Values.back();
}

bool NvccLine::isOn(Opt Id, bool Default) const {
  return has(Id) ? last(Id) == "true" : Default;
}

bool NvccLine::isRelocatable() const {
  for (const Argument &A : reverse(Args)) {
    if (A.is(Opt::Rdc))
      return A.Values.front() == "true";
    if (A.is(Opt::DeviceC) || A.ClangId == OPT_fgpu_rdc)
      return true;
    if (A.is(Opt::DeviceW) || A.ClangId == OPT_fno_gpu_rdc)
      return false;
  }
  return has(Opt::DeviceLink, Opt::Dlto, Opt::Lto, Opt::Ewp);
}

std::string NvccLine::toolkitRoot() const {
  for (const Argument &A : reverse(Args))
    if (A.ClangId == OPT_cuda_path_EQ)
      return A.Values.front();
  return "";
}
