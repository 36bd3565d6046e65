/* Kernels that say which findings they should get.
 *
 * A line that ends `; <- ID` must get an error with that id, and `; <- warning ID` a warning; no
 * other line may get anything. One text holds a mistake and its correct twin: a line that starts
 * with `-` is only in the mistake, and one that starts with `+` only in the twin. */
#ifndef LW_TESTS_CHECK_MARKS_H
#define LW_TESTS_CHECK_MARKS_H

#include "support/support.h"

/* Starts a kernel with `out` in s[4:5], `in` in s[6:7] and four times the thread's index in v1.
 * Both buffers have 256 words, and `tile` has 1024 bytes. */
#define KERNEL_FOR(target, launch) \
    "; run: " launch " --arg out=u32[256] --arg in=u32[256]:iota\n" \
    ".target " target "\n" \
    ".kernel k, out: u32*, in: u32*\n" \
    ".shared tile, 1024\n" \
    "s_load_b128 s[4:7], args, out\n" \
    "v_lshlrev_b32 v1, 2, v0\n" \
    "s_waitcnt lgkmcnt(0)\n"
#define KERNEL32 KERNEL_FOR("gfx1100", "--threads 64")
#define KERNEL64 KERNEL_FOR("gfx1100, wave64", "--threads 128")

/* `command` is such as "run" or "check --allow race". Each returns what it printed on standard
 * error; expect_mistake returns that of the mistake, and also requires silence on the twin. */
const char *expect_marks(const char *command, const char *source);
const char *expect_mistake(const char *command, const char *source);

/* For a mistake that both `run` and `check` find. */
const char *run_and_check(const char *source);

/* Whether any marked line got its error. */
bool has_marked_error(const char *output, const char *source);

/* Whether the output has a finding at this line of a file whose name ends `.s`. */
bool has_finding(const char *output, unsigned line, const char *severity, const char *id);

#endif
