#include "Identity.h"
#include "Archs.h"
#include "Errors.h"
#include "HostFlags.h"
#include "Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace jitspec;

bool jitspec::identifiesAsNvcc(const NvccLine &Line) {
  return Line.AsNvcc && Line.last(Opt::Identify) != "clang";
}

/// The last lines of ptxas's --version, which are those of nvcc's.
static Expected<std::string> releaseLines(const NvccLine &Line) {
  Expected<Toolkit> Kit = findBuildToolkit(Line.toolkitRoot());
  if (!Kit)
    return Kit.takeError();
  std::string Text = outputOf({Kit->Ptxas, "--version"}).value_or("");
  size_t Start = Text.find("Cuda compilation tools");
  if (Start == std::string::npos)
    return makeError("'" + Kit->Ptxas + "' does not tell its version");
  return Text.substr(Start);
}

/// Scripts go by the first line, by the number of a line, or by the first
/// number with a dot in it.
static Error printVersion(const NvccLine &Line) {
  Expected<std::string> Release = releaseLines(Line);
  if (Release)
    outs() << "nvcc: NVIDIA (R) Cuda compiler driver\n"
              "This is jitspec-cuda, which stands in for nvcc and is not from "
              "NVIDIA\n"
           << "Built on clang " << LLVM_VERSION_MAJOR << '\n'
           << *Release << '\n';
  return Release.takeError();
}

static void printHelp(const NvccLine &Line) {
  outs() << "Usage: jitspec-cuda [OPTION]... FILE...\n\n"
            "Compiles CUDA as nvcc does, with jitspec's JIT. Options that are "
            "not listed\nare clang's. jitspec-clang++ also takes those with a "
            "star.\n\n";
  printOptionTable(outs());
  outs() << "\nArchs:";
  for (Arch A : allArchs(Line))
    outs() << " 'compute_" << A.SM << "' '" << A.str() << "'";
  outs() << "\nFrom sm_90 on they may end in a, and from sm_100 on in f.\n";
}

static void printArchs(const NvccLine &Line) {
  bool Virtual = Line.has(Opt::ListArch), Real = Line.has(Opt::ListCode);
  for (Arch A : allArchs(Line))
    if (Virtual && Real)
      outs() << "arch=compute_" << A.SM << ",code=" << A.str() << '\n';
    else
      outs() << (Virtual ? "compute_" : "sm_") << A.SM << '\n';
}

Expected<bool> jitspec::answerQuestion(const NvccLine &Line) {
  if (Line.has(Opt::ListArch, Opt::ListCode)) {
    printArchs(Line);
  } else if (!Line.has(Opt::Help, Opt::Version)) {
    return false;
  } else if (!identifiesAsNvcc(Line)) {
    if (Error E = runProgram({Installation::llvmTool("clang++"),
                              Line.has(Opt::Help) ? "--help" : "--version"})
                      .takeError())
      return E;
  } else if (Line.has(Opt::Help)) {
    printHelp(Line);
  } else if (Error E = printVersion(Line)) {
    return E;
  }
  return true;
}

/// Whether \p Line compiles the file by which CMake examines a compiler.
static bool isCMakeProbe(const NvccLine &Line, StringRef Name) {
  return identifiesAsNvcc(Line) && any_of(Line.Args, [&](const Argument &A) {
           return A.IsInput && sys::path::filename(A.Values.front()) == Name;
         });
}

Words jitspec::identifyingMacros(const NvccLine &Line) {
  Words Macros = {"-D__JITSPEC_CUDA__"};
  // This file knows clang, so the plugin would hide the macro from it.
  if (isCMakeProbe(Line, "CMakeCUDACompilerId.cu"))
    Macros.emplace_back("-D__NVCC__");

  // Plain C++ needs no toolkit, and a CUDA file reports the lack of one later.
  std::string Release = expectedToOptional(releaseLines(Line)).value_or("");
  SmallVector<StringRef, 3> Parts;
  StringRef(Release).split(", V").second.split('\n').first.split(Parts, '.');
  if (Parts.size() == 3)
    for (auto [Name, Value] : {std::pair{"CUDACC_VER_MAJOR", Parts[0]},
                               {"CUDACC_VER_MINOR", Parts[1]},
                               {"CUDACC_VER_BUILD", Parts[2]},
                               {"CUDA_API_VER_MAJOR", Parts[0]},
                               {"CUDA_API_VER_MINOR", Parts[1]}})
      Macros.push_back((Twine("-D__") + Name + "__=" + Value).str());
  return Macros;
}

/// CMake links with a host compiler, never with nvcc. It takes that compiler
/// and the libraries for CUDA from link commands that its two probes print, and
/// keeps only what follows -l. So that is how it learns of -B, which makes a
/// link go through our linker wrapper.
static void describeLinkToCMake(const NvccLine &Line, StringRef Libraries,
                                const Installation &Install) {
  std::string Wrapper = "-l-B" + Install.linkerFolder();
  if (isCMakeProbe(Line, "CMakeCUDACompilerId.cu")) {
    std::string Named = namedHostCompiler(Line);
    ErrorOr<std::string> Linker =
        sys::findProgramByName(Named.empty() ? "g++" : Named);
    errs() << "#$ default -arch compute_" << OldestArch.SM << "\n#$ \""
           << (Linker ? *Linker : Installation::llvmTool("clang++")) << "\" "
           << Libraries << " \"" << Wrapper << "\" -lcudart_static"
           << (Named.empty() ? "\n" : " -lstdc++ -lm\n");
  }
  // CMake does not quote this one.
  if (isCMakeProbe(Line, "CMakeCUDACompilerABI.cu") &&
      !StringRef(Wrapper).contains(' '))
    errs() << "jitspec-ld " << Wrapper << '\n';
}

void jitspec::describeToolkit(const NvccLine &Line,
                              const Installation &Install) {
  bool Verbose = Line.has(Opt::Verbose, Opt::DryRun);
  if (!identifiesAsNvcc(Line) || !(Verbose || Line.has(Opt::HostOptions)))
    return;
  auto Kit = expectedToOptional(findBuildToolkit(Line.toolkitRoot()));
  if (!Kit)
    return;
  std::string Folder = libraryFolder(*Kit);
  std::string Libraries = "\"-L" + Folder + "/stubs\" \"-L" + Folder + "\"";
  if (Verbose)
    errs() << "#$ _HERE_=" << Kit->Root << "/bin\n#$ TOP=" << Kit->Root
           << "\n#$ NVVMIR_LIBRARY_DIR="
           << sys::path::parent_path(Kit->Libdevice)
           << "\n#$ PATH=" << Kit->Root
           << "/bin:" << sys::Process::GetEnv("PATH").value_or("")
           << "\n#$ INCLUDES=\"-I" << Kit->Include
           << "\"\n#$ SYSTEM_INCLUDES=\"-isystem\" \""
           << versionOfToolkit(Kit->Root).ccclFolder(Kit->Include)
           << "\"\n#$ LIBRARIES=" << Libraries << '\n';
  describeLinkToCMake(Line, Libraries, Install);
}
