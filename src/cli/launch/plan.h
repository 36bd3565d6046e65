/* The launches that the user asked for, from the command line and from `; run:` lines. */
#ifndef LW_CLI_LAUNCH_PLAN_H
#define LW_CLI_LAUNCH_PLAN_H

#include "cli/input.h"
#include "lanewise/devices.h"

/* An option's value, and where it was written. The command line is a place with no file. */
typedef struct cli_item {
    const char *text;
    lw_place place;
} cli_item;

typedef LW_LIST(cli_item) cli_items;

/* NAME in `NAME=...`, or an empty span. */
lw_span cli_item_name(const cli_item *item);
/* What follows `NAME=`, or the whole text. */
const char *cli_item_value(const cli_item *item);

cli_setter cli_set_extent; /* uint32_t[3], from X[,Y,Z] */

/* Each was not given if it is zero, so those that may be zero are kept as text. */
typedef struct cli_tuning {
    bool fast;
    uint64_t jobs, max_steps;
    const char *vector_path, *rtol, *atol;
} cli_tuning;

typedef struct cli_launch_options {
    lw_place place;
    const char *kernel, *shared_bytes;
    uint32_t groups[3], threads[3];
    cli_items arguments; /* a file's come first, and the command line's override them */
    cli_items saves, expectations;
    cli_tuning tuning;
} cli_launch_options;

void cli_launch_options_free(cli_launch_options *options);

/* The options from one origin. Starts from zeros. */
typedef struct cli_plan {
    LW_LIST(cli_launch_options) launches;
    cli_launch_options next; /* receives options until cli_plan_end_launch */
    cli_source_settings source;
    cli_texts macros, clang_options;
    const char *device;
    lw_device_options card;
    cli_texts placements; /* NAME=vram or NAME=system */
    bool raw, trace;
} cli_plan;

/* The options of a cli_plan that no file may give. */
extern const cli_option cli_command_line_option_table[];

enum { CLI_PLAN_OPTION_SETS = 4 };

/* Fills the first CLI_PLAN_OPTION_SETS of the syntax's sets with what both origins may give. */
void cli_plan_add_options(cli_plan *plan, cli_syntax *syntax);
void cli_plan_end_launch(cli_plan *plan);
void cli_plan_free(cli_plan *plan);

/* Reads a source file's `run:` and `expect:` comments. Their text is kept in the arena. */
lw_status cli_read_run_lines(const cli_input *input, lw_arena *arena, lw_report *report,
                             cli_plan *plan);

/* Completes the command line's plan with a file's. It goes on pointing into that one. */
void cli_plan_merge(cli_plan *typed, const cli_plan *written, lw_report *report);

/* Moves the report's last finding to the place, if that is in a file. Returns `status`. */
lw_status cli_blame(lw_status status, const lw_place *place, lw_report *report);

#endif
