/* Runs a few instructions in one wave, through the public API.
 *
 * At the start v0 is the lane number, s[20:21] points to the memory, v8 to v11 are marked as
 * untouched, and there are 1024 bytes of LDS. At the end v8 to v11 are the results. */
#ifndef LW_TESTS_LIFT_SNIPPET_H
#define LW_TESTS_LIFT_SNIPPET_H

#include "support/support.h"

enum { SNIPPET_RESULTS = 4 };

typedef struct snippet_run {
    lw_status status;
    const char *message; /* the first finding's, or "" */
    uint32_t results[64][SNIPPET_RESULTS];
} snippet_run;

/* In `code`, a `;` ends an instruction. */
snippet_run try_snippet(unsigned wave_size, const char *code, void *memory, size_t size);
/* Fails the test unless it runs to its end. */
snippet_run run_snippet(unsigned wave_size, const char *code, void *memory, size_t size);

/* Assembles a whole source and runs its kernel, whose one parameter is the memory. */
lw_status run_source(const char *source, lw_launch launch, void *memory, size_t size,
                     const char **message);

/* Compares words with a list in hexadecimal, where `-` is an untouched register. The list says how
 * many there are. */
void assert_words(const char *code, const uint32_t *words, size_t stride, const char *expected);

#endif
