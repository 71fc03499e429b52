// The cache's operations from plain C, with no GPU.
//
// RUN: rm -rf %t && mkdir %t && cd %t && %kernels -o kernels.o
// RUN: clang -std=c99 -pedantic %s -o test %with-jitspec
// RUN: ./test "$(cat %inputs/answer.ptx)"
// The command arrives at the same key for the same source.
// RUN: cat %inputs/answer.ptx | head -c -1 > answer.ptx
// RUN: JITSPEC_CACHE_DIR=second jitspec cache has answer.ptx --arch sm_90

#include <jitspec/jitspec.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(Condition)                                                      \
  if (!(Condition))                                                            \
  printf("line %d: %s\n", __LINE__, jitspec_last_error()), exit(1)
#define OK(Call) EXPECT((Call) == JITSPEC_SUCCESS)

static int countForSm90(const jitspec_entry_info *Entry, void *Count) {
  *(int *)Count += !strcmp(Entry->arch, "sm_90");
  return 0;
}

int main(int Count, char **Arguments) {
  jitspec_cache *First, *Second;
  jitspec_key Key, Predicted;
  jitspec_buffer Cubin, Part;
  jitspec_cache_totals Totals;
  size_t Number;
  jitspec_source Source = {.language = JITSPEC_LANGUAGE_PTX,
                           .text = Arguments[Count - 1],
                           .arch = "sm_90"};
  OK(jitspec_cache_open("first", &First));
  OK(jitspec_cache_open("second", &Second));

  OK(jitspec_source_key(&Source, &Predicted));
  EXPECT(jitspec_cache_has(First, Predicted.text) == JITSPEC_ERROR_NOT_FOUND);
  OK(jitspec_compile(First, &Source, &Key, &Cubin));
  EXPECT(!strcmp(Key.text, Predicted.text) &&
         !memcmp(Cubin.data, "\177ELF", 4));
  Predicted.text[8] = 0;
  OK(jitspec_cache_get(First, Predicted.text, JITSPEC_PART_PTX, &Part));
  EXPECT(!strcmp(Part.data, Source.text));
  jitspec_buffer_free(&Part);
  EXPECT(jitspec_cache_get(First, Key.text, JITSPEC_PART_IR, &Part) ==
         JITSPEC_ERROR_NOT_FOUND);
  OK(jitspec_cache_add(First, NULL, Cubin.data, Cubin.size, NULL));
  EXPECT(jitspec_cache_add(First, NULL, Cubin.data, Cubin.size / 2, NULL) ==
         JITSPEC_ERROR_FAILED);
  jitspec_buffer_free(&Cubin);

  OK(jitspec_cache_plan(First, "kernels.o", "sm_90", &Number, NULL));
  EXPECT(Number == 5);
  OK(jitspec_cache_warm(First, "kernels.o", "sm_90", 2));
  OK(jitspec_cache_plan(First, "kernels.o", "sm_90", &Number, &Part));
  EXPECT(Number == 0 && strstr(Part.data, "\"cached\":5"));
  jitspec_buffer_free(&Part);

  OK(jitspec_cache_export(First, "all.bundle", NULL, 0));
  OK(jitspec_cache_import(Second, "all.bundle"));
  Count = 0;
  OK(jitspec_cache_list(Second, countForSm90, &Count));
  OK(jitspec_cache_verify(Second, 0, &Number));
  EXPECT(Count == 7 && Number == 0);
  OK(jitspec_cache_stats(First, &Totals));
  OK(jitspec_cache_prune(First, Totals.size - 1));
  OK(jitspec_cache_stats(First, &Totals));
  EXPECT(Totals.entries == 6);
  OK(jitspec_cache_clear(First));
  OK(jitspec_cache_stats(First, &Totals));
  EXPECT(Totals.entries == 0 && Totals.limit == 2ULL << 30);

  EXPECT(jitspec_cache_has(NULL, "00") == JITSPEC_ERROR_INVALID_ARGUMENT);
  EXPECT(jitspec_cache_has(First, "no key") == JITSPEC_ERROR_INVALID_ARGUMENT);
  EXPECT(jitspec_cache_import(First, "absent") == JITSPEC_ERROR_NOT_FOUND);
  Source.option_count = 1;
  EXPECT(jitspec_compile(First, &Source, NULL, NULL) ==
         JITSPEC_ERROR_INVALID_ARGUMENT);
  Source.option_count = 0;
  Source.arch = NULL;
  EXPECT(jitspec_compile(First, &Source, NULL, NULL) ==
         JITSPEC_ERROR_INVALID_ARGUMENT);
  jitspec_cache_close(First);
  jitspec_cache_close(Second);
  return 0;
}
