/* A debugging session, as the prompt, the TUI and the debug adapter all see it: the launches, the
 * focus and the breakpoints. Nothing here prints. Text is appended to an lw_bytes, and a call that
 * fails says why in its report and changes nothing.
 *
 * Fronts read the fields, and ask `engine` and `symbols` what they like, but move and write only
 * through these calls. See also value.h, past.h and commands.h. */
#ifndef LW_CLI_DEBUG_MODEL_H
#define LW_CLI_DEBUG_MODEL_H

#include <signal.h>

#include "cli/launch/session.h"
#include "lanewise/symbols.h"

typedef struct cli_debug cli_debug;

typedef struct cli_point {
    unsigned number;
    bool enabled, temporary;
    uint64_t hits, to_ignore;
    char *condition; /* or NULL */

    LW_LIST(uint64_t) addresses; /* of a breakpoint */

    char *watched; /* a watchpoint's expression; NULL for a breakpoint */
    lw_location location;
    const cli_buffer *buffer; /* that holds the location, or NULL */
    size_t launch;            /* in which it was set */

    /* The model's own */
    cli_debug *debug;
    struct cli_expression *test;
    unsigned in_engine;
} cli_point;

/* The focused wave's registers before the last move. */
typedef struct cli_earlier_registers {
    bool known;
    lw_wave_id wave;
    size_t vector_bytes; /* of one lane */
    lw_bytes scalars, vectors;
} cli_earlier_registers;

/* Starts from zeros, and must not move in memory. */
struct cli_debug {
    cli_session session;
    lw_symbols *symbols;
    size_t recording_bytes; /* for each launch; 0: the default */

    size_t launch;       /* the index of the one that the engine holds */
    lw_debugger *engine; /* replaced for each launch and each restart, as is buffers' memory */
    bool started;        /* false until the first move; the engine then stands at moment 0 */
    bool edited;         /* a register or memory has been changed in this run */
    uint64_t furthest;   /* the latest moment reached in this launch */

    lw_wave_id wave; /* the focus */
    uint32_t lane;

    /* Why the last move ended; `point` is a cli_point's number. Moves run on into the next launch,
     * so only cli_debug_go_to stops at the end of any but the last. */
    lw_halt halt;
    lw_report *news;  /* the findings that it met, failed expectations included */
    lw_bytes notices; /* lines about what it passed: launches that ended, files saved */
    lw_status status; /* what `lanewise run` would exit with, going by what has been met */

    LW_LIST(cli_point *) points;

    /* For a front to set. `poll` is called many times a second while the kernel runs, and stops it
     * by returning false; so does setting `interrupted`, which each move and question clears. */
    bool (*poll)(void *context, const lw_progress *progress);
    void *poll_context;
    volatile sig_atomic_t interrupted;
    bool colour;      /* text may have escape sequences */
    unsigned columns; /* that text should fit; 0: 80 */

    /* The model's own */
    unsigned points_made;
    bool only_focus;    /* other waves pass their breakpoints */
    bool patient;       /* nothing interrupts the kernel */
    bool halt_has_lane; /* the halt chose the lane in focus */
    bool halt_was_temporary;
    cli_earlier_registers earlier;
    struct {
        bool known;
        lw_wave_id wave;
        LW_LIST(lw_pending_load) loads;
    } pending;
    struct cli_console *console; /* what commands remember */
};

/* Fills `debug->session` from `run`'s options and a FILE, up to a NULL word. They must outlast the
 * session. `lanewise debug` has done this before it calls a front. */
lw_status cli_debug_parse(cli_debug *debug, char *const *words, lw_report *report);
/* Loads the program, and stops before the first launch's first instruction. */
lw_status cli_debug_open(cli_debug *debug, lw_report *report);
/* After any of the above. Prints the report, as cli_session_close does, and leaves zeros. */
void cli_debug_close(cli_debug *debug, lw_report *report);

/* Until this is called with NULL, Ctrl-C sets `interrupted`. */
void cli_debug_catch_interrupts(cli_debug *debug);

static inline cli_launch *cli_debug_launch(const cli_debug *debug) {
    return &debug->session.launches.items[debug->launch];
}

/* Focus */

/* False if the focused wave's group is not running, as at the end of a launch. */
bool cli_debug_focused(const cli_debug *debug, lw_wave_info *wave);
/* The focused wave's next instruction; failing that, the kernel's first. */
uint64_t cli_debug_pc(const cli_debug *debug);
/* Groups run one after another, so this moves to the start of a group that is not running now. */
lw_status cli_debug_focus_wave(cli_debug *debug, lw_wave_id wave, lw_report *report);
lw_status cli_debug_focus_lane(cli_debug *debug, uint64_t lane, lw_report *report);

bool cli_same_wave(lw_wave_id a, lw_wave_id b);
uint32_t cli_debug_group_waves(const cli_debug *debug);
/* Such as "group 3, wave 1", or "group 3,2, wave 1" in a grid of two dimensions. */
cli_short_text cli_debug_wave_text(const cli_debug *debug, lw_wave_id wave);
/* "file:line", or "kernel+0x1c" where no line is known. */
void cli_debug_print_place(const cli_debug *debug, uint64_t address, lw_bytes *out);
/* The line is the instruction, and has none of a macro's parameters to leave the reader guessing.
 */
bool cli_line_says_it_all(const lw_decoded *decoded, const lw_place *place);

/* Moving */

typedef enum cli_motion {
    CLI_MOVE_START, /* from the beginning again, and stop before the first instruction */
    CLI_MOVE_RUN,   /* likewise, but continue */
    /* These can go backwards. All but the first move the focused wave. */
    CLI_MOVE_CONTINUE,
    CLI_MOVE_INSTRUCTION,
    CLI_MOVE_OVER_INSTRUCTION, /* a call counts as one */
    CLI_MOVE_LINE,
    CLI_MOVE_OVER_LINE,
    CLI_MOVE_OUT /* of the function */
} cli_motion;

/* Each of these sets `halt`, `news`, `notices` and the focus. They fail only if they cannot set
 * out. A move is made `count` times, unless something stops it. */
lw_status cli_debug_move(cli_debug *debug, cli_motion motion, bool backwards, uint64_t count,
                         lw_report *report);
/* Until the focused wave reaches one of the addresses. */
lw_status cli_debug_advance(cli_debug *debug, const uint64_t *addresses, size_t count,
                            lw_report *report);
/* Passes all breakpoints and findings. UINT64_MAX is a launch's end. Going to an earlier launch
 * runs everything again, so it is refused once something has been edited. */
lw_status cli_debug_go_to(cli_debug *debug, size_t launch, uint64_t moment, lw_report *report);

/* One line with no newline, such as "Breakpoint 1, group 0, wave 0, at saxpy.s:20". */
void cli_debug_print_reason(cli_debug *debug, lw_bytes *out);
/* The notices, the news, the reason and the source line. */
void cli_debug_print_halt(cli_debug *debug, lw_bytes *out);

/* Breakpoints and watchpoints */

typedef LW_LIST(uint64_t) cli_addresses;

/* `where` is LINE, FILE:LINE, LABEL, +LINES, *ADDRESS, or empty for the focused wave's place. */
lw_status cli_debug_find_code(cli_debug *debug, const char *where, lw_report *report,
                              cli_addresses *addresses);

/* A condition may be NULL, and so may `added`. One that mentions `lane` or a vector register holds
 * if it does in any active lane, which then gets the focus. */
lw_status cli_debug_break(cli_debug *debug, const char *where, const char *condition,
                          lw_report *report, cli_point **added);
lw_status cli_debug_watch(cli_debug *debug, const char *expression, const char *condition,
                          lw_report *report, cli_point **added);
/* NULL if there is none. */
cli_point *cli_debug_find_point(const cli_debug *debug, uint64_t number);
/* The first breakpoint at the address, or NULL. */
cli_point *cli_debug_point_at(const cli_debug *debug, uint64_t address);
lw_status cli_debug_set_condition(cli_point *point, const char *condition, lw_report *report);
void cli_debug_enable(cli_point *point, bool enabled);
void cli_debug_delete(cli_point *point);

/* Registers and memory */

lw_status cli_debug_write(cli_debug *debug, const lw_location *location, const void *bytes,
                          lw_report *report);
/* Whether the last move changed these bytes of a register. */
bool cli_debug_changed(cli_debug *debug, const lw_location *location);
/* The load into this register that has not been waited for, or NULL. */
const lw_pending_load *cli_debug_pending(cli_debug *debug, const lw_location *location);

/* The other fronts. cli_debug_tui gets an open session, and runs the commands first. cli_debug_dap
 * gets one that is parsed but not open; its `session.path` is NULL if no FILE was given. The caller
 * closes both. */
lw_status cli_debug_tui(cli_debug *debug, const cli_texts *commands, lw_report *report);
lw_status cli_debug_dap(cli_debug *debug, const cli_texts *commands, lw_report *report);

#endif
