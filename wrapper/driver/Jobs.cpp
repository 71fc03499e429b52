// A stock build compiles each CUDA file by these jobs:
//
//   cc1 (device) -> ptxas -> fatbinary, or the packager with RDC -> cc1 (host)
//
// The device job gets our plugin, which copies the bitcode aside at the start
// of the pipeline. So the source is parsed no more often than before, and the
// SASS comes from clang's own pipeline. The linker wrapper takes the place of
// the third job, and of the link. With RDC, ptxas has to wait for the link.

#include "Jobs.h"
#include "Errors.h"
#include "JobFlags.h"
#include "Request.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;
using namespace clang::options;

/// What clang includes in a CUDA file, unless told not to.
constexpr StringLiteral CudaHeaders = "__clang_cuda_runtime_wrapper.h";

static const char *const *findArg(const Command &Job, StringRef Text) {
  return find_if(Job.getArguments(), [&](StringRef A) { return A == Text; });
}

static bool hasArg(const Command &Job, StringRef Text) {
  return findArg(Job, Text) != Job.getArguments().end();
}

/// Whether \p A works on a CUDA file, for the host or for the device.
static bool comesFromCuda(const Action *A) {
  if (isa<InputAction>(A))
    return types::isCuda(A->getType());
  return any_of(A->getInputs(), comesFromCuda);
}

/// Beside a CUDA file, a C++ file gets clang's CUDA versions of the standard
/// headers too. They do not compile once it has included cuda_runtime.h.
static void removeCudaWrappers(Command &Job) {
  opt::ArgStringList Args = Job.getArguments();
  auto *Folder =
      find_if(Args, [](StringRef A) { return A.ends_with("/cuda_wrappers"); });
  if (Folder == Args.end() || StringRef(Folder[-1]) != "-internal-isystem")
    return;
  Args.erase(Folder - 1, Folder + 1);
  Job.replaceArguments(std::move(Args));
}

namespace {
class JobEditor {
public:
  JobEditor(Compilation &C, const BuildPlan &Plan, const Installation &Install)
      : C(C), Plan(Plan), Install(Install) {}

  Error run();

private:
  void editCompile(Command &Job);
  Error replacePackaging(Command &Job, bool Relocatable);
  void replaceLink(Command &Job);
  std::string dropHostJobs(const Command &Fatbinary);
  void removeDroppedJobs();

  std::string compilationUnitID(StringRef Source) const;
  const char *bitcodeFileFor(StringRef PtxFile);
  Command *producerOf(const InputInfo &File) const;
  void insertArgs(Command &Job, const char *const *Before,
                  ArrayRef<std::string> Args);
  void appendArgs(Command &Job, ArrayRef<std::string> Args) {
    insertArgs(Job, Job.getArguments().end(), Args);
  }
  const char *save(const Twine &Text) const {
    return C.getArgs().MakeArgString(Text);
  }

  Compilation &C;
  const BuildPlan &Plan;
  const Installation &Install;
  SmallPtrSet<const Command *, 4> Dropped;
};
} // namespace

void JobEditor::insertArgs(Command &Job, const char *const *Before,
                           ArrayRef<std::string> Args) {
  opt::ArgStringList Edited(Job.getArguments().begin(), Before);
  for (const std::string &A : Args)
    Edited.push_back(save(A));
  Edited.append(Before, Job.getArguments().end());
  Job.replaceArguments(std::move(Edited));
}

Command *JobEditor::producerOf(const InputInfo &File) const {
  for (Command &Job : C.getJobs())
    if (File.isFilename() &&
        is_contained(Job.getOutputFilenames(), File.getFilename()))
      return &Job;
  return nullptr;
}

/// With RDC this is part of the names of statics. Clang's own hash takes in the
/// names of the outputs, so that equal builds would give different bytes.
std::string JobEditor::compilationUnitID(StringRef Source) const {
  SmallString<256> Text;
  if (sys::fs::real_path(Source, Text))
    Text = Source;
  for (const opt::Arg *A : C.getInputArgs()) {
    const opt::Option &O = A->getOption();
    if (O.matches(OPT_D) || O.matches(OPT_U) || O.matches(OPT_I) ||
        O.matches(OPT_include) || O.matches(OPT_f_Group) ||
        O.matches(OPT_m_Group) || O.matches(OPT_O_Group))
      Text.append({"\n", A->getAsString(C.getInputArgs())});
  }
  return contentHash(Text).substr(0, 16);
}

void JobEditor::editCompile(Command &Job) {
  appendArgs(Job, {"-load", Install.passPlugin(),
                   "-fpass-plugin=" + Install.passPlugin()});

  appendArgs(Job, {"-load", Install.clangPlugin()});
  if (hasArg(Job, CudaHeaders)) {
    insertArgs(Job, findArg(Job, CudaHeaders) + 1,
               {"-include", Install.compatHeader()});
    appendArgs(Job, {"-internal-isystem", Plan.CudaRoot + "/include/cccl"});
  }

  if (!C.getArgs().hasArg(OPT_cuid_EQ, OPT_fuse_cuid_EQ))
    appendArgs(Job, {"-cuid=" +
                     compilationUnitID(Job.getInputInfos()[0].getBaseInput())});

  // Clang asks for the PTX of CUDA 12.9, which does not have these archs.
  if (hasArg(Job, "sm_88") || hasArg(Job, "sm_110") || hasArg(Job, "sm_110a"))
    appendArgs(Job, {"-target-feature", "+ptx90"});
}

const char *JobEditor::bitcodeFileFor(StringRef PtxFile) {
  if (C.getDriver().isSaveTempsEnabled())
    return save(PtxFile.rsplit('.').first + ".embedded.bc");
  return C.addTempFile(
      save(C.getDriver().GetTemporaryPath(sys::path::stem(PtxFile), "bc")));
}

/// Drops the jobs that lead from \p Fatbinary to the object, whose name the
/// fatbinary gets. \returns that name.
std::string JobEditor::dropHostJobs(const Command &Fatbinary) {
  StringRef Source = Fatbinary.getInputInfos().front().getBaseInput();
  SmallString<128> Output;
  for (const Command &Job : C.getJobs())
    if (!Job.getSource().isDeviceOffloading(Action::OFK_Cuda) &&
        Job.getInputInfos().front().getBaseInput() == Source) {
      Dropped.insert(&Job);
      Output = Job.getOutputFilenames().front();
    }
  if (!C.getArgs().hasArg(OPT_o))
    sys::path::replace_extension(Output, "fatbin");
  return Output.str().str();
}

Error JobEditor::replacePackaging(Command &Job, bool Relocatable) {
  if (Plan.StopsAtFatbinary && Relocatable)
    return makeError("-fatbin cannot be combined with -fgpu-rdc");
  std::string Output = Plan.StopsAtFatbinary ? dropHostJobs(Job)
                                             : Job.getOutputFilenames().front();
  std::vector<std::string> Args = {Relocatable ? "--package" : "--fatbinary",
                                   "-o", Output};
  for (const InputInfo &Input : Job.getInputInfos()) {
    Command *Ptxas = producerOf(Input);
    if (!Ptxas || !isa<AssembleJobAction>(Ptxas->getSource()))
      continue;
    const InputInfo &Ptx = Ptxas->getInputInfos().front();
    Command *Compile = producerOf(Ptx);
    Expected<Arch> Target = Arch::parse(findArg(*Ptxas, "--gpu-name")[1]);
    if (!Target)
      return Target.takeError();

    CodegenFlags Flags = flagsOfJobs(*Compile, *Ptxas);
    std::string Bitcode = bitcodeFileFor(Ptx.getFilename());
    appendArgs(*Compile, {"-mllvm", "-jitspec-capture=" + Bitcode});
    Args.push_back("--image=" + Target->str());
    Args.push_back("--image-flags=" + toJsonText(Flags));
    Args.push_back("--image-bitcode=" + Bitcode);
    if (Plan.Ptx.includes(*Target))
      Args.push_back("--cuda-include-ptx=" + Target->str());

    if (Relocatable) {
      appendArgs(*Compile, {"-mllvm", "-jitspec-relocatable"});
      Dropped.insert(Ptxas);
    } else {
      Args.push_back(std::string("--image-ptx=") + Ptx.getFilename());
      Args.push_back(std::string("--image-sass=") + Input.getFilename());
    }
  }
  Job.replaceExecutable(save(Install.linkerWrapper()));
  Job.replaceArguments({});
  appendArgs(Job, Args);
  return Error::success();
}

void JobEditor::replaceLink(Command &Job) {
  Job.replaceExecutable(save(Install.linkerWrapper()));
  insertArgs(Job, Job.getArguments().begin(), Plan.WrapperArgs);
}

void JobEditor::removeDroppedJobs() {
  std::vector<std::unique_ptr<Command>> Kept;
  for (const Command &Job : C.getJobs())
    if (!Dropped.contains(&Job))
      Kept.push_back(std::make_unique<Command>(Job));
  C.getJobs().clear();
  for (std::unique_ptr<Command> &Job : Kept)
    C.addCommand(std::move(Job));
}

Error JobEditor::run() {
  for (Command &Job : C.getJobs()) {
    const Action &Source = Job.getSource();
    bool Packages =
        isa<OffloadPackagerJobAction>(Source) && comesFromCuda(&Source);
    bool MakesFatbinary = isa<LinkJobAction>(Source) &&
                          Source.isDeviceOffloading(Action::OFK_Cuda);
    if (hasArg(Job, "-cc1") && comesFromCuda(&Source)) {
      editCompile(Job);
    } else if (hasArg(Job, "-cc1") && !Plan.CudaRoot.empty()) {
      removeCudaWrappers(Job);
    } else if (Packages || MakesFatbinary) {
      if (Error E = replacePackaging(Job, Packages))
        return E;
    } else if (isa<LinkerWrapperJobAction>(Source)) {
      replaceLink(Job);
    }
  }
  removeDroppedJobs();
  return Error::success();
}

Error jitspec::editJobs(Compilation &C, const BuildPlan &Plan,
                        const Installation &Install) {
  return JobEditor(C, Plan, Install).run();
}
