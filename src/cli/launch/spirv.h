/* SPIR-V, compiled by Mesa's RADV driver. No card is needed. */
#ifndef LW_CLI_LAUNCH_SPIRV_H
#define LW_CLI_LAUNCH_SPIRV_H

#include "cli/input.h"

bool cli_is_spirv(const cli_input *input);

/* With `code_only`, the program is just the driver's instructions, and cannot be launched. */
lw_status cli_load_spirv(const cli_input *input, const cli_source_settings *settings,
                         bool code_only, lw_report *report, lw_program **program);

#endif
