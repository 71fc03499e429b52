// A member of an archive belongs in the device link for one of two reasons: the
// host linker will take it, and its kernels and variables are then registered;
// or device code that is already in needs one of its symbols. Taking every
// member would turn unused ones into duplicate or undefined symbols. So this
// resolves symbols as a linker does, first the host's and then the device's.

#include "Selection.h"
#include "Errors.h"
#include "llvm/ADT/SmallPtrSet.h"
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
  void search(ArrayRef<LinkInput> Inputs) {
    for (size_t Before = -1; Before != Taken.size();) {
      Before = Taken.size();
      for (const LinkInput &Input : Inputs)
        for (const LinkObject &Object : Input.Objects)
          if (!has(Object) && (!Input.Lazy || definesMissing(Object)))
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
} // namespace

static bool isRuntimeCall(StringRef Name) {
  return Name.starts_with("cuda") || Name.starts_with("__cuda") ||
         Name.starts_with_insensitive("jitspec");
}

/// nvcc's relocatable objects call a function that its device link defines.
static Error rejectNvccRdc(const LinkObject &Object, const Resolver &Host) {
  for (StringRef Name : Object.Host.Needed)
    if (Name.starts_with("__cudaRegisterLinkedBinary") && Host.isMissing(Name))
      return makeError(Object.Name +
                       " was compiled by nvcc with -rdc=true, and its device "
                       "code cannot be linked here; compile it with "
                       "-fjit-specialize -fgpu-rdc, or add the object that "
                       "`nvcc -dlink` makes of it");
  return Error::success();
}

Expected<Selection> jitspec::selectObjects(ArrayRef<LinkInput> Inputs,
                                           ArrayRef<std::string> Required) {
  // The first definition after a reference wins. Groups and lld also look back.
  Resolver Host(&LinkObject::Host);
  for (const std::string &Name : Required)
    Host.need(Name);
  for (const LinkInput &Input : Inputs)
    Host.search(Input);
  Host.search(Inputs);

  std::vector<const LinkObject *> All;
  for (const LinkInput &Input : Inputs)
    append_range(All, make_pointer_range(Input.Objects));

  Selection Result;
  Resolver Device(&LinkObject::Device);
  for (const LinkObject *Object : All) {
    if (Object->Shared || !Host.has(*Object))
      continue;
    if (Error E = rejectNvccRdc(*Object, Host))
      return E;
    Device.take(*Object);
    Result.UsesCuda |=
        !Object->Codes.empty() || any_of(Object->Host.Needed, isRuntimeCall);
  }
  Device.search(Inputs);

  for (const LinkObject *Object : All)
    if (Device.has(*Object) && !Object->Codes.empty())
      Result.DeviceObjects.push_back(Object);
  return Result;
}
