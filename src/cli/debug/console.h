/* What the commands share. commands.c has their table. */
#ifndef LW_CLI_DEBUG_CONSOLE_H
#define LW_CLI_DEBUG_CONSOLE_H

#include "cli/debug/commands.h"
#include "cli/debug/inside.h"
#include "cli/debug/past.h"

/* What follows a command's slash. */
typedef struct cli_format {
    uint64_t count; /* 0: not given */
    char letter;
    uint32_t size;
} cli_format;

typedef struct cli_display {
    unsigned number;
    char letter;
    lw_bytes expression;
} cli_display;

typedef struct cli_console {
    lw_bytes repeat; /* what an empty line runs */
    LW_LIST(cli_display) displays;
    unsigned displays_made;
    cli_writes numbered;  /* by the last `history` or `why` */
    lw_place listed;      /* where `list` goes on; line 0: around the focus */
    lw_location examined; /* where `x` goes on; size 0: nowhere */
    cli_format examined_as;
} cli_console;

typedef struct cli_call {
    cli_debug *debug;
    cli_console *console;
    const char *name;
    lw_span flags;   /* after the slash */
    char *arguments; /* trimmed, and the command's to cut up */
    int variant;     /* from the table */
    lw_report *report;
    lw_bytes *out;
    cli_outcome outcome;
} cli_call;

typedef lw_status cli_action(cli_call *call);

/* A move's variant is its cli_motion, plus this. */
enum { CLI_BACKWARDS = 0x100 };
enum { CLI_DELETE, CLI_ENABLE, CLI_DISABLE };

/* do_move.c */
cli_action cli_do_move, cli_do_advance, cli_do_goto, cli_do_launch, cli_do_group, cli_do_wave,
    cli_do_lane, cli_do_where;
/* Prints the halt and the displays. */
lw_status cli_show_halt(cli_call *call);

/* do_points.c */
cli_action cli_do_break, cli_do_watch, cli_do_change_points, cli_do_clear, cli_do_condition,
    cli_do_ignore, cli_do_info_points;

/* do_data.c */
cli_action cli_do_print, cli_do_examine, cli_do_set, cli_do_display, cli_do_undisplay,
    cli_do_info_display, cli_do_history, cli_do_why;
/* For a command that takes a format's letter alone. */
lw_status cli_call_letter(cli_call *call, char *letter);

/* do_info.c */
cli_action cli_do_list, cli_do_disassemble, cli_do_info_registers, cli_do_info_waves,
    cli_do_info_arguments, cli_do_info_launches, cli_do_info_line, cli_do_info_pending;

/* commands.c */

/* Cuts the next word off the arguments; "" if there is none. */
const char *cli_take_word(cli_call *call);
/* Evaluates a whole number that is not negative. */
lw_status cli_call_number(cli_call *call, const char *text, uint64_t *number);
/* Refuses the call, and shows how the command is written. */
lw_status cli_refuse_usage(cli_call *call);

#endif
