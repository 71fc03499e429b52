/* The C API that supplies device code at run time: a new body for a marked
 * __device__ function, or a function to pass to a kernel by pointer.
 * replace.hpp wraps it for C++.
 *
 * These calls need a GPU, and compile for the calling thread's device. All may
 * be called from any thread. After a failure nothing has changed. */

#ifndef JITSPEC_REPLACE_H
#define JITSPEC_REPLACE_H

#include "jitspec.h"

/* Marks a __device__ function. It costs nothing while its own body is in place.
 */
#if defined(__clang__) && defined(__CUDA__)
#define JITSPEC_REPLACEABLE __attribute__((annotate("jitspec.replaceable")))
#else
#define JITSPEC_REPLACEABLE
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum jitspec_body_kind {
  JITSPEC_BODY_SOURCE = 0, /* CUDA C++ */
  JITSPEC_BODY_BITCODE = 1,
  JITSPEC_BODY_PTX = 2,
  JITSPEC_BODY_CUBIN = 3 /* Relocatable. */
} jitspec_body_kind;

/* Copied by the call that takes it. */
typedef struct jitspec_body {
  jitspec_body_kind kind;
  const void *code;
  size_t size;
  /* The function in `code`. If NULL, it is the one that has the name of the
   * replaced function, or else the only one. */
  const char *entry;
  /* For source: -D, -U, -I, -include and -std=. */
  const char *const *options;
  size_t option_count;
} jitspec_body;

/* From its return on, launches of every kernel that reaches the function use
 * `body`. Launches that are queued, and graphs that are built, do not change.
 * `name` is plain ("force"), qualified, a signature ("force(float, int)") or
 * mangled. */
JITSPEC_API jitspec_status jitspec_replace(const char *name,
                                           const jitspec_body *body);

/* Puts the function's own body back. */
JITSPEC_API jitspec_status jitspec_restore(const char *name);

/* A replacement that is compiled ahead, along with its kernels. */
typedef struct jitspec_replacement jitspec_replacement;

JITSPEC_API jitspec_status
jitspec_replacement_start(const char *name, const jitspec_body *body,
                          jitspec_replacement **replacement);
/* Non-zero if waiting would take no time. */
JITSPEC_API int
jitspec_replacement_is_ready(const jitspec_replacement *replacement);
JITSPEC_API jitspec_status
jitspec_replacement_wait(const jitspec_replacement *replacement);
/* Waits, then does what jitspec_replace does. May be called again later. */
JITSPEC_API jitspec_status
jitspec_replacement_apply(const jitspec_replacement *replacement);
/* Neither waits nor restores. */
JITSPEC_API void jitspec_replacement_free(jitspec_replacement *replacement);

/* Cast it to the function's type and pass it to a kernel, as an argument or in
 * a struct that is one. The launch makes it a direct call. It is not an
 * address: the host cannot call it, and it cannot go through device memory. */
typedef void (*jitspec_function)(void);

JITSPEC_API jitspec_status jitspec_function_create(const jitspec_body *body,
                                                   jitspec_function *function);
/* Launches that are queued, and graphs that are built, still run. */
JITSPEC_API jitspec_status jitspec_function_release(jitspec_function function);

#ifdef __cplusplus
}
#endif

#endif
