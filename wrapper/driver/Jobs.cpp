// A stock build compiles each CUDA file by these jobs:
//
//   cc1 (device) -> ptxas -> fatbinary, or the packager with RDC -> cc1 (host)
//
// The device job gets our plugin, which copies the bitcode aside at the start
// of the pipeline. So the source is parsed no more often than before, and the
// SASS comes from clang's own pipeline. The linker wrapper takes the place of
// the third job, and of the link. With RDC, ptxas has to wait for the link.

#include "Jobs.h"
#include "CompileJobs.h"
#include "Errors.h"
#include "JobFlags.h"
#include "Request.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace jitspec;
using namespace clang::driver;
using namespace clang::options;
using Words = std::vector<std::string>;

namespace {
class JobEditor {
public:
  JobEditor(Compilation &C, const BuildPlan &Plan, const Installation &Install)
      : C(C), Plan(Plan), Install(Install) {}

  Error run();

  KeptFiles Kept;

private:
  Error replacePackaging(Command &Job, bool Relocatable);
  Words imageOf(Command &Ptxas, bool Relocatable, bool IsOnly);
  Words sassOf(Command &Ptxas);
  void replaceLink(Command &Job);
  std::string dropHostJobs(const Command &Fatbinary);
  void rebuildJobList();

  std::string fileBeside(StringRef PtxFile, const Twine &Extension);
  Command *producerOf(const InputInfo &File) const;
  void keep(const Command &Job, StringRef Path, const Twine &Extension) {
    Kept.emplace_back(Path, (sys::path::stem(sourceOf(Job)) + Extension).str());
  }
  const char *save(const Twine &Text) const {
    return C.getArgs().MakeArgString(Text);
  }

  Compilation &C;
  const BuildPlan &Plan;
  const Installation &Install;
  SmallPtrSet<const Command *, 4> Dropped;
  std::multimap<const Command *, Command> AddedAfter;
};
} // namespace

Command *JobEditor::producerOf(const InputInfo &File) const {
  for (Command &Job : C.getJobs())
    if (File.isFilename() &&
        is_contained(Job.getOutputFilenames(), File.getFilename()))
      return &Job;
  return nullptr;
}

std::string JobEditor::fileBeside(StringRef PtxFile, const Twine &Extension) {
  if (C.getDriver().isSaveTempsEnabled())
    return (PtxFile.rsplit('.').first + "." + Extension).str();
  return C.addTempFile(save(C.getDriver().GetTemporaryPath(
      sys::path::stem(PtxFile), Extension.str())));
}

/// Drops the jobs that lead from \p Fatbinary to the object, whose name the
/// fatbinary gets. \returns that name.
std::string JobEditor::dropHostJobs(const Command &Fatbinary) {
  SmallString<128> Output;
  for (const Command &Job : C.getJobs())
    if (!Job.getSource().isDeviceOffloading(Action::OFK_Cuda) &&
        sourceOf(Job) == sourceOf(Fatbinary)) {
      Dropped.insert(&Job);
      Output = Job.getOutputFilenames().front();
    }
  if (!C.getArgs().hasArg(OPT_o))
    sys::path::replace_extension(Output, "fatbin");
  return Output.str().str();
}

/// Replaces \p Ptxas by a job for each arch that is to have its SASS.
/// \returns the linker wrapper's options for them.
Words JobEditor::sassOf(Command &Ptxas) {
  Arch Source = *archOf(Ptxas);
  StringRef Ptx = Ptxas.getInputInfos().front().getFilename();
  Words Args;
  for (Arch Real : Plan.useOf(Source).Sass) {
    Command &Job = AddedAfter.emplace(&Ptxas, Ptxas)->second;
    std::string Cubin = Job.getOutputFilenames().front();
    if (Real != Source) {
      Cubin = fileBeside(Ptx, Real.str() + ".cubin");
      setValue(C, Job, "--gpu-name", Real.str());
      setValue(C, Job, "--output-file", Cubin);
      Args.push_back("--image=" + Real.str());
    }
    Args.insert(Real == Source ? Args.begin() : Args.end(),
                "--image-sass=" + Cubin);
    keep(Job, Cubin, "." + Real.str() + ".cubin");
  }
  return Args;
}

/// The linker wrapper's options for the code that \p Ptxas would assemble.
Words JobEditor::imageOf(Command &Ptxas, bool Relocatable, bool IsOnly) {
  const InputInfo &Ptx = Ptxas.getInputInfos().front();
  Command &Compile = *producerOf(Ptx);
  Arch Source = *archOf(Ptxas);
  ArchUse Use = Plan.useOf(Source);
  std::string Bitcode = fileBeside(Ptx.getFilename(), "embedded.bc");
  Words Args = {"--image=" + Source.str(),
                "--image-flags=" + toJsonText(flagsOfJobs(Compile, Ptxas)),
                "--image-bitcode=" + Bitcode};
  appendArgs(C, Compile, {"-mllvm", "-jitspec-capture=" + Bitcode});
  if (Plan.Ptx.includes(Source,
                        Plan.AsNvcc && Plan.StopsAtFatbinary && Use.NvccHasPtx))
    Args.push_back("--cuda-include-ptx=" + Source.str());

  std::string Infix = IsOnly ? "" : ".compute" + Source.str().substr(2);
  keep(Compile, Bitcode, Infix + ".bc");
  Dropped.insert(&Ptxas);
  if (Relocatable) {
    appendArgs(C, Compile, {"-mllvm", "-jitspec-relocatable"});
    if (Use.Spare)
      Args.emplace_back("--image-no-sass");
    return Args;
  }
  keep(Compile, Ptx.getFilename(), Infix + ".ptx");
  Args.push_back(std::string("--image-ptx=") + Ptx.getFilename());
  append_range(Args, sassOf(Ptxas));
  return Args;
}

Error JobEditor::replacePackaging(Command &Job, bool Relocatable) {
  if (Plan.StopsAtFatbinary && Relocatable)
    return makeError("-fatbin cannot be combined with relocatable device code");
  std::string Output = Plan.StopsAtFatbinary ? dropHostJobs(Job)
                                             : Job.getOutputFilenames().front();
  if (!Relocatable && !Plan.StopsAtFatbinary)
    keep(Job, Output, ".fatbin");

  SmallVector<Command *> Assemblers;
  for (const InputInfo &Input : Job.getInputInfos())
    if (Command *Ptxas = producerOf(Input);
        Ptxas && isa<AssembleJobAction>(Ptxas->getSource()))
      Assemblers.push_back(Ptxas);
  Words Args = {Relocatable ? "--package" : "--fatbinary", "-o", Output};
  for (Command *Ptxas : Assemblers)
    append_range(Args, imageOf(*Ptxas, Relocatable, Assemblers.size() == 1));
  Job.replaceExecutable(save(Install.linkerWrapper()));
  Job.replaceArguments({});
  appendArgs(C, Job, Args);
  return Error::success();
}

void JobEditor::replaceLink(Command &Job) {
  Job.replaceExecutable(save(Install.linkerWrapper()));
  insertArgs(C, Job, Job.getArguments().begin(), Plan.WrapperArgs);
}

void JobEditor::rebuildJobList() {
  std::vector<Command> Jobs;
  for (const Command &Job : C.getJobs()) {
    if (!Dropped.contains(&Job))
      Jobs.push_back(Job);
    for (const auto &Added : make_range(AddedAfter.equal_range(&Job)))
      Jobs.push_back(Added.second);
  }
  setJobs(C, Jobs);
}

Error JobEditor::run() {
  editCompileJobs(C, Plan, Install);
  for (Command &Job : C.getJobs()) {
    const Action &Source = Job.getSource();
    bool Packages =
        isa<OffloadPackagerJobAction>(Source) && comesFromCuda(&Source);
    bool MakesFatbinary = isa<LinkJobAction>(Source) &&
                          Source.isDeviceOffloading(Action::OFK_Cuda);
    if (Packages || MakesFatbinary) {
      if (Error E = replacePackaging(Job, Packages))
        return E;
    } else if (isa<LinkerWrapperJobAction>(Source)) {
      replaceLink(Job);
    } else if (std::optional<Arch> Target = archOf(Job);
               Target && hasArg(Job, "--gpu-name")) {
      // With -cubin, this job is the last.
      std::set<Arch> Sass = Plan.useOf(*Target).Sass;
      setValue(C, Job, "--gpu-name",
               (Sass.size() == 1 ? *Sass.begin() : *Target).str());
    }
  }
  rebuildJobList();
  return Error::success();
}

Expected<KeptFiles> jitspec::editJobs(Compilation &C, const BuildPlan &Plan,
                                      const Installation &Install) {
  JobEditor Editor(C, Plan, Install);
  if (Error E = Editor.run())
    return E;
  return std::move(Editor.Kept);
}
