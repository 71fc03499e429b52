// An extension only launches its kernels. PyTorch's own libraries wait for the
// GPU, which is when variants can be loaded, and instantiate and replay graphs.
// So those of their calls are redirected. Their launches stay as they are.
//
// A Python process is full of code that could edit a graph unseen. But PyTorch
// keeps the handle of an instantiated graph to itself until one accessor is
// called, so that call is caught and counts as an edit.

#ifndef JITSPEC_LAUNCH_PYTORCH_H
#define JITSPEC_LAUNCH_PYTORCH_H

namespace jitspec {

/// Does nothing unless PyTorch is loaded. Only a constructor may call this.
void followPyTorch();

/// Whether this thread's call to instantiate a graph comes from PyTorch.
bool isPyTorchInstantiating();

/// Whether loaded code could get the handle of such a graph unseen.
bool foreignCodeMayEditPyTorchGraphs();

} // namespace jitspec

#endif
