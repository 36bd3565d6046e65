/* OpenCL C, compiled by the clang that is installed. */
#ifndef LW_CLI_LAUNCH_OPENCL_H
#define LW_CLI_LAUNCH_OPENCL_H

#include "cli/launch/plan.h"

/* Appends a code object with parameter names and lines. clang's messages become findings. */
lw_status cli_compile_opencl(const cli_input *input, const cli_plan *plan, lw_report *report,
                             lw_bytes *object);

#endif
