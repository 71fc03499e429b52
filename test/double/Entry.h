// What the imitation of libcuda's entry points begin with.

#ifndef JITSPEC_TEST_DOUBLE_ENTRY_H
#define JITSPEC_TEST_DOUBLE_ENTRY_H

#include "Machine.h"

#define TRY(...)                                                               \
  if (CUresult Failure = (__VA_ARGS__))                                        \
  return Failure

#define IN_CONTEXT                                                             \
  Call Entered;                                                                \
  TRY(contextError());                                                         \
  [[maybe_unused]] Context &Current = *currentContext()

/// Defines S as the stream behind \p Handle.
#define ON_STREAM(Handle)                                                      \
  IN_CONTEXT;                                                                  \
  Stream *S = Current.stream(Handle);                                          \
  if (!S)                                                                      \
  return CUDA_ERROR_INVALID_HANDLE

namespace fake {

/// A handle is the address of the machine's object.
template <class T> T &as(const void *Handle) {
  return *static_cast<T *>(const_cast<void *>(Handle));
}

template <class Handle> CUresult give(Handle *Out, void *Object) {
  *Out = static_cast<Handle>(Object);
  return CUDA_SUCCESS;
}

} // namespace fake

#endif
