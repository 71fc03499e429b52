// A member of an archive belongs in the device link for one of two reasons: the
// host linker will take it, and its kernels and variables are then registered;
// or device code that is already in needs one of its symbols. Taking every
// member would turn unused ones into duplicate or undefined symbols. So this
// resolves symbols as a linker does, first the host's and then the device's.
//
// Code that an earlier device link has claimed is left to it. But if new code
// needs some of that, there would be two copies of its variables. Then the new
// link supersedes the earlier one, and takes over all its objects.

#include "Selection.h"
#include "Errors.h"
#include "NvccObject.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace jitspec;

namespace {
/// Symbol resolution for the host or for the device.
class Resolver {
public:
  explicit Resolver(SymbolNames LinkObject::*Side) : Side(Side) {}

  void need(StringRef Name) {
    if (!Defined.contains(Name))
      Missing.insert(Name);
  }
  bool isMissing(StringRef Name) const { return Missing.contains(Name); }
  bool has(const LinkObject &Object) const { return Taken.contains(&Object); }

  void take(const LinkObject &Object) {
    Taken.insert(&Object);
    for (const std::string &Name : (Object.*Side).Defined) {
      Defined.insert(Name);
      Missing.erase(Name);
    }
    for (const std::string &Name : (Object.*Side).Needed)
      need(Name);
  }

  /// Takes from \p Inputs until nothing that is missing is found there.
  void search(ArrayRef<LinkInput> Inputs, bool OnlyIfNeeded = false) {
    for (size_t Before = -1; Before != Taken.size();) {
      Before = Taken.size();
      for (const LinkInput &Input : Inputs)
        for (const LinkObject &Object : Input.Objects)
          if (!has(Object) &&
              ((!Input.Lazy && !OnlyIfNeeded) || definesMissing(Object)))
            take(Object);
    }
  }

private:
  bool definesMissing(const LinkObject &Object) const {
    return any_of((Object.*Side).Defined,
                  [&](StringRef Name) { return isMissing(Name); });
  }

  SymbolNames LinkObject::*Side;
  StringSet<> Defined, Missing;
  SmallPtrSet<const LinkObject *, 16> Taken;
};

class Selector {
public:
  Selector(const LinkInputs &Inputs, bool DeviceLinkOnly);
  Expected<Selection> run();

private:
  bool isPresent(const LinkObject &Object) const {
    return !Object.Shared && (DeviceLinkOnly || Host.has(Object));
  }
  bool isClaimed(const LinkObject &Object) const {
    return all_of(Object.Claims, [&](auto &C) { return Claimant.count(C); });
  }
  void selectDeviceObjects();
  const LinkObject *overlappedLink() const;
  Error supersede(const LinkObject &Link);

  ArrayRef<LinkInput> Files;
  bool DeviceLinkOnly;
  std::vector<const LinkObject *> All;
  Resolver Host{&LinkObject::Host};
  StringMap<const LinkObject *> Claimant;
  Selection Result;
};
} // namespace

static bool isRuntimeCall(StringRef Name) {
  return Name.starts_with("cuda") || Name.starts_with("__cuda") ||
         Name.starts_with_insensitive("jitspec");
}

static bool looksUpCalls(const LinkObject &Object) {
  return !is_contained(Object.Host.Defined, "__cudaRegisterFatBinaryEnd") &&
         any_of(Object.Host.Needed, [](StringRef Name) {
           return Name == "dlsym" || Name == "dlvsym" ||
                  Name.starts_with("cuGetProcAddress") ||
                  Name.starts_with("cudaGetDriverEntryPoint");
         });
}

/// Whether `ld -r` has joined the object of a device link with other code.
static bool isJoinedWithLink(const LinkObject &Object) {
  return is_contained(Object.Host.Defined, "__jitspec_check_interposers") &&
         any_of(Object.Host.Defined, [](StringRef Name) {
           return !isRuntimeCall(Name) && !Name.starts_with("__jitspec_") &&
                  !Name.contains("__device_");
         });
}

Selector::Selector(const LinkInputs &Inputs, bool DeviceLinkOnly)
    : Files(Inputs.Files), DeviceLinkOnly(DeviceLinkOnly) {
  // The first definition after a reference wins. Groups and lld also look back.
  for (const std::string &Name : Inputs.Required)
    Host.need(Name);
  for (const LinkInput &Input : Files) {
    Host.search(Input);
    append_range(All, make_pointer_range(Input.Objects));
  }
  Host.search(Files);

  for (const LinkObject *Object : All)
    for (StringRef Name : Object->Host.Defined)
      // nvcc's objects can be registered by a link in a shared library.
      if (Name.starts_with(NvccRegisterPrefix)
              ? Object->Shared || isPresent(*Object)
              : Name.starts_with(ClaimPrefix) && isPresent(*Object))
        Claimant.try_emplace(Name, Object);
}

void Selector::selectDeviceObjects() {
  Resolver Device(&LinkObject::Device);
  StringSet<> Seen; // An archive may be named twice.
  for (const LinkObject *Object : All)
    if (isPresent(*Object) && !isClaimed(*Object) && Host.has(*Object)) {
      Device.take(*Object);
      Seen.insert(Object->Claims.front());
    }
  // Any member may turn out to be in the later host link.
  for (const LinkObject *Object : All)
    if (isPresent(*Object) && !isClaimed(*Object) && Object->registers() &&
        Seen.insert(Object->Claims.front()).second)
      Device.take(*Object);
  Device.search(Files, /*OnlyIfNeeded=*/true);

  Result.DeviceObjects.clear();
  copy_if(All, std::back_inserter(Result.DeviceObjects),
          [&](const LinkObject *Object) { return Device.has(*Object); });
}

const LinkObject *Selector::overlappedLink() const {
  for (const LinkObject *Object : Result.DeviceObjects)
    for (const std::string &Claim : Object->Claims)
      if (const LinkObject *Link = Claimant.lookup(Claim);
          Link && !Link->Shared)
        return Link;
  return nullptr;
}

Error Selector::supersede(const LinkObject &Link) {
  // Two links cannot both define nvcc's functions, nor both stay relocatable.
  // That is no trouble in an archive, where nothing will ask for the member.
  bool IsMember = any_of(Files, [&](const LinkInput &Input) {
    return Input.Lazy && is_contained(make_pointer_range(Input.Objects), &Link);
  });
  if (!IsMember &&
      (DeviceLinkOnly ||
       !startingWith(NvccRegisterPrefix, Link.Host.Defined).empty()))
    return makeError("other objects need device code that is already linked "
                     "into " +
                     Link.Name +
                     "; leave that out, or make it from all the objects");
  for (const std::string &Name : Link.Host.Defined)
    if (Claimant.lookup(Name) == &Link)
      Claimant.erase(Name);
  return Error::success();
}

Expected<Selection> Selector::run() {
  selectDeviceObjects();
  while (const LinkObject *Link = overlappedLink()) {
    if (Error E = supersede(*Link))
      return E;
    selectDeviceObjects();
  }
  for (const LinkObject *Object : Result.DeviceObjects)
    if (!Object->Unusable.empty())
      return makeError("cannot link the device code of " + Object->Name +
                       ", which nvcc compiled: " + Object->Unusable);

  Result.HasOpenMp = any_of(All, [](const LinkObject *Object) {
    return is_contained(Object->Host.Defined, "__kmpc_fork_call");
  });
  SmallPtrSet<const LinkObject *, 4> InForce(from_range,
                                             make_second_range(Claimant));
  for (const LinkObject *Object : All) {
    if (!startingWith(SupersededPrefix, Object->Host.Defined).empty())
      (InForce.contains(Object) ? Result.EarlierLinks : Result.Superseded)
          .push_back(Object);
    if (!isPresent(*Object))
      continue;
    Result.UsesCuda |=
        Object->hasDeviceCode() || any_of(Object->Host.Needed, isRuntimeCall);
    Result.LooksUpCalls |= looksUpCalls(*Object);
    Result.KeepsInterposers |= isJoinedWithLink(*Object);
    for (StringRef Name : startingWith("__kmpc_", Object->Host.Needed)) {
      Result.UsesOpenMp = true;
      Result.HasOpenMp &= !Host.isMissing(Name);
    }
  }
  return std::move(Result);
}

Expected<Selection> jitspec::selectObjects(const LinkInputs &Inputs,
                                           bool DeviceLinkOnly) {
  return Selector(Inputs, DeviceLinkOnly).run();
}
