/* The debugger on standard input and output. */
#ifndef LW_CLI_DEBUG_PROMPT_H
#define LW_CLI_DEBUG_PROMPT_H

#include "cli/debug/model.h"

/* Runs the commands, then those on standard input. In a batch it reads those only if there are no
 * others and they come from no terminal. Returns the exit status. */
lw_status cli_debug_prompt(cli_debug *debug, const cli_texts *commands, bool batch,
                           lw_report *report);

#endif
