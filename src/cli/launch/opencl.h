/* OpenCL C, compiled by the clang that is installed. */
#ifndef LW_CLI_LAUNCH_OPENCL_H
#define LW_CLI_LAUNCH_OPENCL_H

#include "cli/launch/plan.h"

/* libclc 22 takes the global offset and the number of dimensions from where Mesa puts them. In a
 * code object of version 5 or 6 the group counts are there, so its get_global_id is wrong, on a
 * card as here. These options for clang replace the three functions; NULL follows the last. */
extern const char *const cli_libclc_repairs[];

/* Appends a code object with parameter names and lines. clang's messages become findings. */
lw_status cli_compile_opencl(const cli_input *input, const cli_plan *plan, lw_report *report,
                             lw_bytes *object);

#endif
