/* Asking how a value came to be, across launches. Before the first move, both questions run
 * everything to its end; later they leave the moment as it is. */
#ifndef LW_CLI_DEBUG_PAST_H
#define LW_CLI_DEBUG_PAST_H

#include "cli/debug/value.h"

typedef struct cli_write {
    lw_write write;
    size_t launch;
    lw_location location; /* what was asked about, or the part of it that was written */
} cli_write;

typedef LW_LIST(cli_write) cli_writes;

/* Appends every write to the expression, oldest first, up to the furthest moment reached. */
lw_status cli_debug_history(cli_debug *debug, const char *expression, lw_report *report,
                            cli_writes *writes);
/* With no newline: the place, group, wave and lane, and the old and new value. */
void cli_debug_print_write(cli_debug *debug, const cli_write *write, char format, lw_bytes *out);
/* Stops just before the write, with the focus on its wave and lane. */
lw_status cli_debug_go_to_write(cli_debug *debug, const cli_write *write, lw_report *report);

/* Appends the tree, one node a line. `limits` may be NULL. Each instruction in it is numbered from
 * 1, and appended to `steps` unless that is NULL. */
lw_status cli_debug_why(cli_debug *debug, const char *expression, const lw_why_limits *limits,
                        char format, lw_report *report, cli_writes *steps, lw_bytes *out);

#endif
