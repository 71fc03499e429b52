// Decides which objects are part of a link before the host linker has run.

#ifndef JITSPEC_WRAPPER_SELECTION_H
#define JITSPEC_WRAPPER_SELECTION_H

#include "LinkInputs.h"

namespace jitspec {

struct Selection {
  /// The objects whose device code is linked now, in command-line order.
  std::vector<const LinkObject *> DeviceObjects;
  /// The objects of earlier device links that stay in force, and of the others.
  std::vector<const LinkObject *> EarlierLinks, Superseded;
  /// Whether anything has device code, or calls cudart or libjitspec.
  bool UsesCuda = false;
  /// Whether anything but cudart can look up a call of the driver by its name.
  bool LooksUpCalls = false;
  /// Whether an object calls the interposers of a device link within itself.
  /// GNU ld's --wrap would miss those calls, so the interposers must do it all.
  bool KeepsInterposers = false;
  /// Whether anything calls LLVM's OpenMP runtime, and whether the link has one
  /// that is new enough for those calls.
  bool UsesOpenMp = false, HasOpenMp = false;
};

/// With \p DeviceLinkOnly the host link comes later, and may have more inputs.
llvm::Expected<Selection> selectObjects(const LinkInputs &Inputs,
                                        bool DeviceLinkOnly);

} // namespace jitspec

#endif
