/* The debugger's command language, for any front that has a prompt. */
#ifndef LW_CLI_DEBUG_COMMANDS_H
#define LW_CLI_DEBUG_COMMANDS_H

#include "cli/debug/model.h"

typedef struct cli_outcome {
    lw_status status; /* not LW_OK: the command was refused, and the report says why */
    bool moved;       /* `halt` is new, or the focus or a value has changed */
    bool quit;
} cli_outcome;

/* Runs one line and appends what it prints. An empty line repeats a command that moves or lists. */
cli_outcome cli_debug_command(cli_debug *debug, const char *line, lw_report *report, lw_bytes *out);

/* Appends the words that could stand for the last one of `line`, each with a newline after it.
 * Returns where in the line that word starts. */
size_t cli_debug_complete(cli_debug *debug, const char *line, lw_bytes *words);

#endif
