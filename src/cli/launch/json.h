/* A run's results for scripts. docs/running.md gives the format. */
#ifndef LW_CLI_LAUNCH_JSON_H
#define LW_CLI_LAUNCH_JSON_H

#include <jansson.h>

#include "cli/launch/session.h"

/* `with_values` adds the elements of each buffer that changed. */
void cli_print_json(cli_output *output, const cli_session *session, lw_status status,
                    const lw_report *report, bool with_values);

/* Paths and source lines need not be UTF-8, but JSON must be. NULL gives null. */
json_t *cli_text_json(const char *text);

#endif
