#include "DeviceOutput.h"
#include "DeviceLink.h"
#include "Installation.h"
#include "Registration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace jitspec;

static void printPlan(const DevicePlan &Plan) {
  errs() << "device link for " << Plan.Target.str()
         << (Plan.WantsPtx ? " with PTX:" : ":");
  for (const DevicePart &Part : Plan.Parts)
    errs() << ' ' << Part.Object;
  errs() << "\n  flags: " << toJsonText(Plan.Flags) << '\n';
}

static void warnOfCubins(ArrayRef<const LinkObject *> Objects,
                         ArrayRef<DevicePlan> Plans) {
  const auto *Cause = find_if(Objects, [](const LinkObject *Object) {
    return any_of(Object->Codes,
                  [](const DeviceCode &Code) { return Code.Bitcode.empty(); });
  });
  if (Cause == Objects.end())
    return;
  auto Archs = map_range(Plans, [](auto &Plan) { return Plan.Target.str(); });
  WithColor::warning(errs(), ProgramName)
      << (*Cause)->Name << " was compiled "
      << ((*Cause)->isByNvcc() ? "by nvcc"
                               : "with -fgpu-rdc but without -fjit-specialize")
      << ", so this link's relocatable device code is embedded as SASS only, "
      << "for " << join(to_vector(Archs), ", ") << '\n';
}

Expected<std::vector<DeviceCode>>
jitspec::linkAllArchs(const Selection &Selected, const WrapperArgs &Args,
                      const Toolkit &Kit, Intermediates &Files) {
  auto Plans =
      planDeviceLinks(Selected.DeviceObjects, Args, versionOfToolkit(Kit.Root));
  if (!Plans)
    return Plans.takeError();
  warnOfCubins(Selected.DeviceObjects, *Plans);
  if (Args.verbose())
    for_each(*Plans, printPlan);

  std::vector<DeviceCode> Codes(Args.dryRun() ? 0 : Plans->size());
  for (auto [Plan, Code] : zip(*Plans, Codes)) {
    if (Error E = linkDeviceCode(Plan, Kit, errs()).moveInto(Code))
      return E;
    for (auto [Suffix, Bytes] :
         {std::pair(".bc", &Code.Bitcode), std::pair(".ptx", &Code.Ptx),
          std::pair(".cubin", &Code.Sass)})
      if (Error E = Files.show(Code.Target.str() + Suffix, *Bytes))
        return E;
  }
  return Codes;
}

Expected<std::string>
jitspec::writeRegistration(ArrayRef<DeviceCode> Codes,
                           const Selection &Selected, const WrapperArgs &Args,
                           Intermediates &Files,
                           std::optional<std::string> RuntimePath) {
  if (Args.dryRun())
    return (Args.output() + ".registration.o").str();
  std::string Fatbinary;
  if (!Codes.empty()) {
    if (Error E = makeFatbinary(Codes).moveInto(Fatbinary))
      return E;
    if (Error E = Files.show("fatbin", Fatbinary))
      return E;
  }
  Expected<std::string> Object = makeRegistrationObject(
      {Selected, Fatbinary, Args.List.getLastArgValue(OPT_host_triple),
       std::move(RuntimePath)});
  if (!Object)
    return Object.takeError();
  return Files.write("registration.o", *Object);
}
