/* The C API of libjitspec: the kernel cache, compiling through it, and saved
 * kernels. jitspec.hpp wraps it for C++.
 *
 * Only the functions that say so need a GPU. All may be called from any thread.
 * A key that is passed in may be abbreviated. A result pointer that is marked
 * optional may be NULL. Results are not written on failure. */

#ifndef JITSPEC_JITSPEC_H
#define JITSPEC_JITSPEC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JITSPEC_API __attribute__((visibility("default")))

typedef enum jitspec_status {
  JITSPEC_SUCCESS = 0,
  JITSPEC_ERROR_FAILED = 1, /* Any failure that has no status of its own. */
  JITSPEC_ERROR_INVALID_ARGUMENT = 2,
  JITSPEC_ERROR_NOT_FOUND = 3,
  JITSPEC_ERROR_WRONG_ARCH = 4,
  JITSPEC_ERROR_WRONG_FACTS = 5,
  JITSPEC_ERROR_UNSUPPORTED =
      6 /* Not for this program, or under this policy. */
} jitspec_status;

/* The cause of this thread's last failure, with a compiler's diagnostics if
 * any. Valid until the thread's next failure. */
JITSPEC_API const char *jitspec_last_error(void);

/* Bytes that the caller owns. A zero byte follows them. */
typedef struct jitspec_buffer {
  char *data;
  size_t size;
} jitspec_buffer;

JITSPEC_API void jitspec_buffer_free(jitspec_buffer *buffer);

typedef struct jitspec_key {
  char text[33];
} jitspec_key;

/*--- The cache -------------------------------------------------------------*/

typedef struct jitspec_cache jitspec_cache;

/* Reads the JITSPEC_* settings. `folder`, unless NULL, replaces
 * JITSPEC_CACHE_DIR. */
JITSPEC_API jitspec_status jitspec_cache_open(const char *folder,
                                              jitspec_cache **cache);
JITSPEC_API void jitspec_cache_close(jitspec_cache *cache);

/* Valid during the callback. Later versions may append members. */
typedef struct jitspec_entry_info {
  const char *key, *name, *arch;
  const char *facts, *recipe; /* Empty unless it is a variant. */
  uint64_t size;
  uint64_t compile_microseconds;
  int64_t last_used; /* Seconds since 1970. */
} jitspec_entry_info;

/* Visits the entries in the order of their keys, until `visit` gives non-zero.
 */
JITSPEC_API jitspec_status jitspec_cache_list(
    jitspec_cache *cache, int (*visit)(const jitspec_entry_info *, void *user),
    void *user);

/* JITSPEC_SUCCESS if it is cached, JITSPEC_ERROR_NOT_FOUND if not. */
JITSPEC_API jitspec_status jitspec_cache_has(jitspec_cache *cache,
                                             const char *key);

typedef enum jitspec_part {
  JITSPEC_PART_CUBIN = 0,
  JITSPEC_PART_PTX = 1,
  JITSPEC_PART_IR = 2,
  JITSPEC_PART_JSON = 3 /* What `jitspec cache show --json` prints. */
} jitspec_part;

JITSPEC_API jitspec_status jitspec_cache_get(jitspec_cache *cache,
                                             const char *key, jitspec_part part,
                                             jitspec_buffer *bytes);

/* Of the writable folder. */
typedef struct jitspec_cache_totals {
  uint64_t entries, profiles, size, limit;
} jitspec_cache_totals;

JITSPEC_API jitspec_status jitspec_cache_stats(jitspec_cache *cache,
                                               jitspec_cache_totals *totals);

/* Counts the damaged records, and with `repair` removes them. */
JITSPEC_API jitspec_status jitspec_cache_verify(jitspec_cache *cache,
                                                int repair, size_t *damaged);

/* Removes the least recently used records until `max_size` bytes are left. */
JITSPEC_API jitspec_status jitspec_cache_prune(jitspec_cache *cache,
                                               uint64_t max_size);
JITSPEC_API jitspec_status jitspec_cache_clear(jitspec_cache *cache);

/* Writes a bundle of these entries, or with NULL of all entries and profiles.
 */
JITSPEC_API jitspec_status jitspec_cache_export(jitspec_cache *cache,
                                                const char *path,
                                                const char *const *keys,
                                                size_t key_count);
/* A damaged bundle is refused whole. */
JITSPEC_API jitspec_status jitspec_cache_import(jitspec_cache *cache,
                                                const char *path);

/* Counts the compiles that a program would still need on a GPU such as "sm_90".
 * `json` is optional, and gets what `jitspec cache has --json` prints. */
JITSPEC_API jitspec_status jitspec_cache_plan(jitspec_cache *cache,
                                              const char *program,
                                              const char *arch, size_t *missing,
                                              jitspec_buffer *json);

/* Does those compiles, `jobs` at once; 0 is one per processor. */
JITSPEC_API jitspec_status jitspec_cache_warm(jitspec_cache *cache,
                                              const char *program,
                                              const char *arch, unsigned jobs);

/*--- Your own code ---------------------------------------------------------*/

typedef enum jitspec_language {
  JITSPEC_LANGUAGE_PTX = 0,
  JITSPEC_LANGUAGE_CUDA = 1 /* Compiled by NVRTC. */
} jitspec_language;

typedef struct jitspec_header {
  const char *name, *text;
} jitspec_header;

/* All but `name` goes into the key. What is not needed must be zero. */
typedef struct jitspec_source {
  jitspec_language language;
  const char *text;
  const char *arch;           /* Such as "sm_90". */
  const char *name;           /* What listings call it. */
  const char *const *options; /* For the assembler or for NVRTC. */
  size_t option_count;
  const jitspec_header *headers; /* The toolkit's own need not be given. */
  size_t header_count;
  const char *const *expressions; /* Kernels to instantiate: "scale<float>". */
  size_t expression_count;
} jitspec_source;

/* The key under which a source is, or would be, cached. */
JITSPEC_API jitspec_status jitspec_source_key(const jitspec_source *source,
                                              jitspec_key *key);

/* Compiles, in another process, unless the result is cached. `key` and `cubin`
 * are optional. */
JITSPEC_API jitspec_status jitspec_compile(jitspec_cache *cache,
                                           const jitspec_source *source,
                                           jitspec_key *key,
                                           jitspec_buffer *cubin);

/* Adds a cubin that you compiled: as the result of `source`, or with NULL under
 * a key of its own. `key` is optional. */
JITSPEC_API jitspec_status jitspec_cache_add(jitspec_cache *cache,
                                             const jitspec_source *source,
                                             const void *cubin, size_t size,
                                             jitspec_key *key);

/* The symbol that one of a source's name expressions became. */
JITSPEC_API jitspec_status jitspec_cache_symbol(jitspec_cache *cache,
                                                const char *key,
                                                const char *expression,
                                                jitspec_buffer *symbol);

/*--- Saved kernels ---------------------------------------------------------*/

/* The key of the variant that a __global__ function of this program last ran
 * as, or JITSPEC_ERROR_NOT_FOUND. */
JITSPEC_API jitspec_status jitspec_variant_key(const void *function,
                                               jitspec_key *key);

/* Saves a kernel of an entry. `name` is a symbol or a name expression, or NULL
 * where the entry has one kernel. */
JITSPEC_API jitspec_status jitspec_kernel_save(jitspec_cache *cache,
                                               const char *key,
                                               const char *name,
                                               const char *path);

typedef struct jitspec_kernel jitspec_kernel;

/* Reads a saved kernel. From here on no compiler, worker or cache is used. */
JITSPEC_API jitspec_status jitspec_kernel_open(const char *path,
                                               jitspec_kernel **kernel);
/* Also unloads it, so its launches must have finished. */
JITSPEC_API void jitspec_kernel_close(jitspec_kernel *kernel);

/* Valid until the kernel is closed. Later versions may append members. */
typedef struct jitspec_kernel_info {
  const char *name, *arch;
  const char *facts; /* For people; empty if it assumes nothing. */
  /* The program's variables that it uses, each of which must be bound. */
  size_t variable_count;
  const char *const *variable_names;
  const size_t *variable_sizes;
} jitspec_kernel_info;

JITSPEC_API const jitspec_kernel_info *
jitspec_kernel_describe(const jitspec_kernel *kernel);

/* Gives the device memory that stands for a variable, before loading. */
JITSPEC_API jitspec_status jitspec_kernel_bind(jitspec_kernel *kernel,
                                               const char *variable,
                                               void *address, size_t size);

struct CUfunc_st;   /* CUfunction points to this, */
struct CUstream_st; /* and CUstream and cudaStream_t to this. */

/* Loads the kernel into the current CUDA context, once. `function` is optional.
 * Gives JITSPEC_ERROR_WRONG_ARCH if it cannot run on that GPU. */
JITSPEC_API jitspec_status jitspec_kernel_load(jitspec_kernel *kernel,
                                               struct CUfunc_st **function);

typedef struct jitspec_launch {
  unsigned grid[3], block[3];
  void **arguments; /* As for cuLaunchKernel. */
  unsigned shared_bytes;
  struct CUstream_st *stream;
} jitspec_launch;

/* Gives JITSPEC_ERROR_WRONG_FACTS unless the kernel's facts hold. Call it
 * before you launch the CUfunction of a variant yourself, and launch with the
 * `grid` that it gives: a variant may do the work of several blocks in one. For
 * `jitspec compile --constant`, this waits for the stream. For its --distinct,
 * each pointer counts as of the allocation that it points into: give none that
 * is outside its array, and no two mappings of the same memory. */
JITSPEC_API jitspec_status jitspec_kernel_check(jitspec_kernel *kernel,
                                                const jitspec_launch *launch,
                                                unsigned grid[3]);

/* The same, and gives the block to launch with too. A variant with the recipe
 * word `warps` needs another block, so jitspec_kernel_check refuses it. */
JITSPEC_API jitspec_status
jitspec_kernel_check_block(jitspec_kernel *kernel, const jitspec_launch *launch,
                           unsigned grid[3], unsigned block[3]);

/* Loads, checks and launches. */
JITSPEC_API jitspec_status jitspec_kernel_launch(jitspec_kernel *kernel,
                                                 const jitspec_launch *launch);

#ifdef __cplusplus
}
#endif

#include "replace.h"

#endif
