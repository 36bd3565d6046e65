/* Kernels and assertions for the command line's tests. */
#ifndef LW_TESTS_CLI_COMMANDS_H
#define LW_TESTS_CLI_COMMANDS_H

#include "support/support.h"

/* A group's set-up. Writes:
 *   add.s    add(out: u32*, in: u32*, n: u32), for groups of 4: out[i] = in[i] + n
 *   idle.s   idle, with no metadata, which takes any arguments and does nothing
 *   spin.s   spin, which never ends */
int write_kernels(void **state);

/* Writes add.s's kernel below the comment lines. */
void write_add_kernel(const char *name, const char *comments);

/* `arguments` follow `lanewise`. */
void assert_prints(const char *arguments, const char *out);
void assert_refused(const char *arguments, int status, const char *message);

#endif
