/* Files that appear whole or not at all, and messages. */
#ifndef LW_CLI_OUTPUT_H
#define LW_CLI_OUTPUT_H

#include <stdio.h>

#include "base/report.h"

typedef struct cli_output {
    FILE *stream;
    const char *path;
    char *destination, *temporary; /* NULL when the path is written directly */
    int error;                     /* the errno of the first write that failed */
} cli_output;

/* A regular file is written beside its path and renamed at the end. `-`, devices and pipes are
 * written directly. After success, cli_output_close must follow. */
lw_status cli_output_open(const char *path, lw_report *report, cli_output *output);
void cli_output_write(cli_output *output, const void *data, size_t size);
/* Keeps the file if `status` is LW_OK and every write worked. Returns the status to go on with. */
lw_status cli_output_close(cli_output *output, lw_status status, lw_report *report);

/* Finds early, without touching the file, the usual reasons why it could not be written. */
lw_status cli_check_output(const char *path, lw_report *report);
/* Refuses an output that is the command's own FILE, under any name. */
lw_status cli_spare_input(const char *input, const char *output, lw_report *report);
bool cli_names_stdout(const char *path);

/* Opens, writes and closes. */
lw_status cli_write_file(const char *path, const void *data, size_t size, lw_report *report);

/* Says what to change about the report's last finding. */
LW_PRINTF(2) void cli_fix(lw_report *report, const char *format, ...);

/* Whether the stream takes escape sequences. */
bool cli_is_terminal(FILE *stream);
/* True on a terminal, unless NO_COLOR is set. */
bool cli_use_colour(FILE *stream);
/* Appends the findings, without colour. */
void cli_format_report(const lw_report *report, lw_bytes *out);
/* Prints the findings on standard error, and clears them. */
void cli_print_report(lw_report *report);
/* Checks that standard output was written, prints the report, and returns the exit status. */
lw_status cli_finish(lw_status status, lw_report *report);

#endif
