#include "LinkJob.h"
#include "DeviceOutput.h"
#include "Errors.h"
#include "FileIO.h"
#include "HostLink.h"

using namespace llvm;
using namespace jitspec;

namespace {
class LinkJob {
public:
  LinkJob(const WrapperArgs &Args, StringRef Linker)
      : Args(Args), Linker(Linker),
        Files(Args.output(), Args.List.hasArg(OPT_save_temps)) {}

  Expected<int> run();

private:
  Error select();
  Expected<int> linkDeviceOnly(StringRef Form);
  Error addDeviceLink(HostLink &Link);
  Error addToHostLink(HostLink &Link);

  const WrapperArgs &Args;
  StringRef Linker;
  Installation Install;
  Intermediates Files;
  Toolkit Kit; ///< It has no root if there is none, and the link needs none.
  LinkInputs Inputs;
  Selection Selected;
};
} // namespace

Error LinkJob::select() {
  Error NoToolkit =
      findBuildToolkit(Args.List.getLastArgValue(OPT_cuda_path)).moveInto(Kit);
  std::string Why = toString(std::move(NoToolkit));
  if (Error E = readLinkInputs(Args, libraryFoldersOf(Kit)).moveInto(Inputs))
    return E;
  if (Error E = selectObjects(Inputs, Args.List.hasArg(OPT_device_link))
                    .moveInto(Selected))
    return E;
  return Selected.UsesCuda && !Why.empty() ? makeError(Why) : Error::success();
}

Expected<int> LinkJob::linkDeviceOnly(StringRef Form) {
  auto Codes = linkAllArchs(Selected, Args, Kit, Files);
  if (!Codes)
    return Codes.takeError();

  if (Form == "object") {
    Expected<std::string> Object =
        writeRegistration(*Codes, Selected, Args, Files, Install.runtime());
    if (!Object)
      return Object.takeError();
    HostLink Link(Args, Install);
    Link.onlyJoin(*Object, /*WithInterposers=*/Selected.UsesCuda);
    return Link.run(Linker, Files);
  }
  if (Args.dryRun())
    return 0;

  std::string Bytes;
  if (Form == "fatbin") {
    if (Error E = makeFatbinary(*Codes).moveInto(Bytes))
      return E;
  } else {
    erase_if(*Codes, [](const DeviceCode &Code) { return Code.Sass.empty(); });
    if (Codes->size() != 1)
      return makeError("a cubin is for one arch, and this link has code for " +
                       Twine(Codes->size()));
    Bytes = Codes->front().Sass;
  }
  if (Error E = writeOutputFile(Args.output().str(), Bytes))
    return E;
  return 0;
}

Error LinkJob::addDeviceLink(HostLink &Link) {
  if (Args.List.hasArg(OPT_no_device_link)) {
    for (const LinkObject *Object : Selected.DeviceObjects)
      if (Object->registers())
        return makeError("the device link is turned off, but " + Object->Name +
                         " has relocatable device code that is not linked");
    return Error::success();
  }
  auto Codes = linkAllArchs(Selected, Args, Kit, Files);
  if (!Codes)
    return Codes.takeError();
  Expected<std::string> Object =
      writeRegistration(*Codes, Selected, Args, Files);
  if (Object)
    Link.addRegistration(std::move(*Object));
  return Object.takeError();
}

Error LinkJob::addToHostLink(HostLink &Link) {
  if (Error E = select())
    return E;
  Link.addFolders(libraryFoldersOf(Kit));
  if (Error E = Link.addOpenMp(Selected))
    return E;
  if (!Selected.UsesCuda)
    return Error::success();
  if (Error E = Link.addRuntime(Kit))
    return E;
  if (Error E = Link.noteLookUps(Selected, Files))
    return E;
  if (!Selected.KeepsInterposers)
    Link.addHooks();
  return Selected.DeviceObjects.empty() ? Error::success()
                                        : addDeviceLink(Link);
}

Expected<int> LinkJob::run() {
  if (const opt::Arg *Form = Args.List.getLastArg(OPT_device_link)) {
    if (Error E = select())
      return E;
    return linkDeviceOnly(Form->getValue());
  }
  HostLink Link(Args, Install);
  // A partial link keeps the device code as it is, for the final one.
  if (!Args.List.hasArg(OPT_relocatable))
    if (Error E = addToHostLink(Link))
      return E;
  return Link.run(Linker, Files);
}

Expected<int> jitspec::runLink(const WrapperArgs &Args, StringRef Linker) {
  return LinkJob(Args, Linker).run();
}
