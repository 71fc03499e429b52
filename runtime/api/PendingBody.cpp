#include "PendingBody.h"
#include "ApiSupport.h"
#include "Errors.h"
#include "Home.h"
#include "Roots.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace jitspec {
namespace {

constexpr size_t MaxKernelsAhead = 64;

/// The bitcode that the program has for the current GPU.
struct Program {
  Arch GPU;
  std::vector<const BitcodeImage *> Images;
  std::vector<std::shared_ptr<Module>> Modules;
};

Expected<Program> currentProgram() {
  if (services().Config.Mode == Policy::Off)
    return apiError(JITSPEC_ERROR_UNSUPPORTED,
                    "code cannot be supplied under JITSPEC_POLICY=off");
  Program P{{}, {}, roots().State.Modules.modules()};
  std::shared_ptr<Context> Where =
      P.Modules.empty()
          ? nullptr
          : roots().State.enterContext(P.Modules.front()->Runtime, services());
  if (!P.Modules.empty() && !Where)
    return makeError("CUDA cannot be initialized");
  for (const std::shared_ptr<Module> &M : P.Modules)
    if (const BitcodeImage *Image = Where->home(*M).bitcode())
      P.Images.push_back(Image);
  if (P.Images.empty())
    return apiError(JITSPEC_ERROR_UNSUPPORTED,
                    "the program has no bitcode for this GPU; compile and link "
                    "it with -fjit-specialize");
  P.GPU = Where->GPU;
  return P;
}

bool isNamed(const ReplaceableInfo &F, StringRef Name) {
  auto Squeeze = [](StringRef Text) {
    std::string Result = Text.str();
    erase(Result, ' ');
    return Result;
  };
  return Name == F.Name || Name == F.PlainName ||
         StringRef(F.PlainName).ends_with("::" + Name.str()) ||
         Squeeze(Name) == Squeeze(demangle(F.Name));
}

Expected<FunctionID> findIn(const Program &P, StringRef Name) {
  std::map<FunctionID, std::string> All, Named;
  for (const BitcodeImage *Image : P.Images)
    for (const ReplaceableInfo &F : Image->module().Replaceables) {
      FunctionID ID = FunctionID::of(F, Image->module());
      All[ID] = (F.Local ? "static " : "") + demangle(F.Name);
      if (isNamed(F, Name))
        Named[ID] = All[ID];
    }
  if (Named.size() == 1)
    return Named.begin()->first;
  if (!Named.empty())
    return apiError(JITSPEC_ERROR_INVALID_ARGUMENT,
                    "'" + Name + "' is ambiguous; it could be: " +
                        join(make_second_range(Named), "; "));
  return apiError(
      JITSPEC_ERROR_NOT_FOUND,
      "no replaceable function is named '" + Name + "'; " +
          (All.empty() ? "no function that a kernel reaches is marked "
                         "JITSPEC_REPLACEABLE"
                       : "there are: " + join(make_second_range(All), "; ")));
}

} // namespace

Expected<FunctionID> findReplaceable(StringRef Name) {
  Expected<Program> P = currentProgram();
  return P ? findIn(*P, Name) : P.takeError();
}

Expected<PendingBody> PendingBody::forFunction(StringRef Name, Body Given) {
  Expected<Program> P = currentProgram();
  if (!P)
    return P.takeError();
  Expected<FunctionID> ID = findIn(*P, Name);
  if (!ID)
    return ID.takeError();
  PendingBody Result;
  for (const BitcodeImage *Image : P->Images) {
    if (none_of(Image->module().Replaceables, [&](const ReplaceableInfo &F) {
          return FunctionID::of(F, Image->module()) == *ID;
        }))
      continue;
    for (const KernelInfo &K : Image->kernelsOrNone())
      if (is_contained(K.Replaceables, ID->Name) && !K.Hazards.empty() &&
          K.CalledPointers.empty())
        return apiError(JITSPEC_ERROR_UNSUPPORTED,
                        "cannot replace '" + Name + "': " + demangle(K.Name) +
                            " reaches it, and is tied to its module (" +
                            nameOf(K.Hazards[0]) + ")");
    Result.Images.push_back(Image->payload().str());
  }
  Given.Replaces = ID->Name;
  Result.Function = *ID;
  Result.Code = std::make_shared<SuppliedCode>(services(), std::move(Given));
  Result.GPU = P->GPU;
  return Result;
}

Expected<PendingBody> PendingBody::forPointer(Body Given) {
  Expected<Program> P = currentProgram();
  if (!P)
    return P.takeError();
  PendingBody Result;
  for (const BitcodeImage *Image : P->Images)
    if (any_of(Image->kernelsOrNone(),
               [](const KernelInfo &K) { return !K.CalledPointers.empty(); }))
      Result.Images.push_back(Image->payload().str());
  // The kernel that takes it may be in a library that is opened later.
  if (Result.Images.empty())
    Result.Images.push_back(P->Images.front()->payload().str());
  Result.Code = std::make_shared<SuppliedCode>(services(), std::move(Given));
  Result.GPU = P->GPU;
  return Result;
}

Error PendingBody::check() const {
  // A new body must suit every module; a pointer is for whichever it suits.
  std::string FirstProblem;
  for (const std::string &Payload : Images) {
    Error E = Code->compiledFor(cantFail(BitcodeImage::open(Payload)), GPU)
                  .takeError();
    if (!E && !Function)
      return Error::success();
    if (std::string Problem = toString(std::move(E)); FirstProblem.empty())
      FirstProblem = Problem;
    if (Function && !FirstProblem.empty())
      break;
  }
  return FirstProblem.empty() ? Error::success() : makeError(FirstProblem);
}

void PendingBody::compileKernels() const {
  if (!Function)
    return;
  std::vector<std::shared_ptr<Order>> Orders;
  for (const std::string &Payload : Images) {
    BitcodeImage Image = cantFail(BitcodeImage::open(Payload));
    CompileRequest Request{Unit::Kernel, "", GPU};
    for (const Replacements::Code &Active :
         roots().Supplied.activeIn(Image.module(), {{*Function, Code}}))
      if (std::optional<Body> Checked =
              expectedToOptional(Active->compiledFor(Image, GPU)))
        Request.Bodies.push_back(std::move(*Checked));
    std::vector<CompileRequest> Requests;
    for (const KernelInfo &K : Image.kernelsOrNone())
      if (is_contained(K.Replaceables, Function->Name) && K.Hazards.empty() &&
          Requests.size() < MaxKernelsAhead)
        Requests.emplace_back(Request).Kernel = K.Name;
    Orders.push_back(Order::place(services(), Image, std::move(Requests),
                                  Order::Hurry::Awaited));
  }
  for (const std::shared_ptr<Order> &Placed : Orders)
    Placed->wait();
}

} // namespace jitspec
