/* The commands, and what they all use. */
#ifndef LW_CLI_CLI_H
#define LW_CLI_CLI_H

#include "base/bytes.h"
#include "base/report.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"

/* `words` are those after the command's name, and end with NULL. The status becomes the exit
 * status, and whatever is left in the report is printed. Each has a line in main.c's table. */
typedef lw_status cli_command(char *const *words, lw_report *report);

cli_command cli_as;
cli_command cli_learn;
cli_command cli_check;
cli_command cli_debug_main;
cli_command cli_run;

cli_command cli_devices;
cli_command cli_explain;
cli_command cli_dis;

cli_command cli_vgpu;

#endif
