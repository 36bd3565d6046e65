/* What every path to a card must do, under the virtual GPU. */
#ifndef LW_TESTS_DEVICE_PATHS_H
#define LW_TESTS_DEVICE_PATHS_H

#include "support/support.h"

/* `lanewise ARGUMENTS` under the virtual GPU, which also reports leaks. */
command_result on_vgpu(const char *vgpu_options, const char *arguments);
void assert_fails(command_result result, int status, const char *message);

/* Returns how many tests failed. */
int test_path(const char *name);

/* Fails each driver call in turn. Returns how many of them stopped the run. */
unsigned fail_each_call(const char *name);

#endif
