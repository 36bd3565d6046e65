/* A program, its launches and their buffers: what every command that runs kernels works on.
 *
 *     cli_session_parse, cli_session_open,
 *     for each launch: cli_session_prepare, run `launch`, cli_session_conclude,
 *     cli_session_close */
#ifndef LW_CLI_LAUNCH_SESSION_H
#define LW_CLI_LAUNCH_SESSION_H

#include "cli/data/spec.h"
#include "cli/launch/plan.h"

typedef struct cli_buffer {
    const char *name;
    cli_spec spec;
    uint64_t seed;
    lw_placement placement;
    lw_buffer *memory; /* NULL until its first launch is prepared */
    cli_layout layout;
    uint64_t first_hash;
} cli_buffer;

/* An --arg, a --save or an --expect, with its names looked up. */
typedef struct cli_binding {
    const cli_item *item; /* NULL for an argument that carries over from an earlier launch */
    const char *name;
    cli_spec spec;
    cli_buffer *buffer;
    const cli_buffer *other; /* what `--expect NAME=%other` compares with */
    bool written;            /* of a save */
} cli_binding;

typedef LW_LIST(cli_binding) cli_bindings;

typedef struct cli_launch {
    const cli_launch_options *options;
    lw_kernel_info kernel;
    cli_bindings arguments, saves, expectations;
    lw_launch launch;
    /* For the command to fill in: */
    bool started;
    lw_progress totals;
    lw_timing timing; /* with --repeat */
} cli_launch;

/* Starts from zeros. */
typedef struct cli_session {
    cli_plan plan, written;
    const char *path;
    const cli_input *input; /* if set, what the path holds, so that no file is read */
    lw_arena arena;
    lw_program *program;
    lw_device *device;
    LW_LIST(cli_buffer *) buffers;
    LW_LIST(cli_launch) launches;
} cli_session;

enum { CLI_SESSION_OPTION_SETS = CLI_PLAN_OPTION_SETS + 1 };

/* The command's own option sets start at CLI_SESSION_OPTION_SETS. */
lw_status cli_session_parse(cli_session *session, cli_syntax *syntax, char *const *words,
                            lw_report *report);
/* Loads the program and binds every launch, so that a mistake in the last costs no run. */
lw_status cli_session_open(cli_session *session, lw_report *report);
/* Fills the launch's new buffers, and completes `launch->launch`. */
lw_status cli_session_prepare(cli_session *session, cli_launch *launch, lw_report *report);
/* Saves, and checks expectations. */
lw_status cli_session_conclude(const cli_launch *launch, lw_report *report);
/* Prints the report first, since its findings point into the session. */
void cli_session_close(cli_session *session, lw_report *report);

bool cli_session_saves(const cli_session *session);
bool cli_session_saves_to_stdout(const cli_session *session);
/* Known only in a session that saves nothing; there it decides what is shown. */
bool cli_buffer_changed(const cli_buffer *buffer);

/* The newest buffer of that name in the launches bound so far, or NULL. */
cli_buffer *cli_find_buffer(const cli_session *session, lw_span name);

/* The steps inside the calls above */

/* Reads the file and its `run:` lines, and builds the program. */
lw_status cli_session_load(cli_session *session, lw_report *report);
/* Adds a launch to the session. */
lw_status cli_bind_launch(cli_session *session, const cli_launch_options *options,
                          lw_report *report);
/* NULL if the kernel's parameters are not known. */
const lw_parameter *cli_parameter(const cli_launch *launch, size_t position);
/* Whether an argument suits its parameter. A buffer's elements are checked once they are known. */
lw_status cli_check_argument(const cli_binding *argument, const lw_parameter *parameter,
                             lw_report *report);
lw_status cli_check_elements(const cli_binding *argument, const lw_parameter *parameter,
                             lw_report *report);
/* Such as "saxpy(y: f32*, x: f32*, a: f32)", as a note on the last finding. */
void cli_note_signature(const lw_kernel_info *kernel, lw_report *report);
/* Such as "f32[256]". */
cli_short_text cli_example_spec(const lw_parameter *parameter);

#endif
