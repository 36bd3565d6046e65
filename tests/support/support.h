/* What every test uses: cmocka, a scratch folder, commands and seeded random numbers. */
#ifndef LW_TESTS_SUPPORT_H
#define LW_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/bytes.h"

/* Everything that these functions return lasts until the test program ends. */

LW_PRINTF(1) const char *format_text(const char *format, ...);

/* A path in this program's own scratch folder. */
const char *scratch_path(const char *name);
/* Both write to the scratch folder, and return the path. */
const char *write_text(const char *name, const char *text);
const char *write_bytes(const char *name, const void *data, size_t size);
/* A relative path is taken from the scratch folder. */
lw_bytes read_bytes(const char *path);

/* A path in the test data beside the checkout. Without that data, the test is left out. */
const char *shared_path(const char *name);

typedef struct command_result {
    int status; /* 128 and the signal's number, if one ended it */
    const char *out, *err;
} command_result;

/* Runs a shell command in the scratch folder, where `lanewise` is the program just built. */
LW_PRINTF(1) command_result run_command(const char *format, ...);
/* Also fails the test unless the status is 0, so that a missing judge is a failure. */
LW_PRINTF(1) command_result run_ok(const char *format, ...);

void assert_contains(const char *text, const char *wanted);

/* Runs one case for each file in the checkout that matches, and returns how many failed. */
int test_each_file(const char *pattern, void (*test)(void **path));

uint64_t random_next(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t limit);

#endif
