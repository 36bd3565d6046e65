/* The FILE that a command works on, and the options that say how to read it. */
#ifndef LW_CLI_INPUT_H
#define LW_CLI_INPUT_H

#include "base/bytes.h"
#include "cli/options.h"

typedef struct cli_input {
    const char *name; /* for messages; "<stdin>" for `-` */
    lw_bytes bytes;   /* the caller frees them, even after a failure */
} cli_input;

lw_status cli_read_input(const char *path, lw_report *report, cli_input *input);

/* Takes a line, and its LF, CRLF or CR, off the front of the text. */
lw_span cli_take_line(lw_span *text);

/* Starts from zeros. */
typedef struct cli_source_settings {
    const char *target;
    char *target_copy; /* where the name was cut from a longer word */
    bool wave64, cu_mode;
    cli_texts include_directories;
    LW_LIST(lw_definition) definitions;
    cli_texts allowed; /* ids of findings */
} cli_source_settings;

/* Each fills a cli_source_settings. */
extern const cli_option cli_target_options[];  /* --target, --wave64 */
extern const cli_option cli_source_options[];  /* -I, --defsym, --cumode */
extern const cli_option cli_finding_options[]; /* --allow */

void cli_define(cli_source_settings *settings, lw_span name, int64_t value);

/* These point into the settings. */
lw_assemble_options cli_assemble_options(const cli_source_settings *settings);
lw_load_options cli_load_options(const cli_source_settings *settings, bool raw);

void cli_source_settings_free(cli_source_settings *settings);

#endif
