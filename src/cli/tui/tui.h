/* The full-screen debugger: its state, and the panes that show it. */
#ifndef LW_CLI_TUI_TUI_H
#define LW_CLI_TUI_TUI_H

#include "cli/debug/past.h"
#include "cli/tui/picture.h"

/* In the order that Tab visits them. */
typedef enum tui_pane_id {
    TUI_SOURCE,
    TUI_LANES,
    TUI_MEMORY,
    TUI_SCALARS,
    TUI_WAVES,
    TUI_OUTPUT,
    TUI_PANE_COUNT
} tui_pane_id;

/* The chosen item of a list, and the first in sight. */
typedef struct tui_scroll {
    int cursor, first;
} tui_scroll;

typedef struct tui_source {
    tui_scroll scroll;
    bool wants_instructions;
    const char *file;   /* NULL while instructions are shown */
    cli_addresses code; /* of those instructions */
    int current;        /* the focused wave's row, or -1 */
} tui_source;

typedef struct tui_registers {
    tui_scroll vectors, lanes, scalars;
    int scalar_columns;
} tui_registers;

typedef struct tui_memory {
    size_t region, element, first_row, columns;
    int margin, cell_width;
    bool as_numbers;
    tui_view view;
    /* The bytes around the chosen element, before the last move */
    lw_location earlier;
    uint8_t earlier_bytes[16384];
} tui_memory;

typedef struct tui_line {
    tui_style style;
    char *text;
} tui_line;

typedef struct tui_output {
    LW_LIST(tui_line) lines;
    size_t fresh; /* the first line that the last action printed */
    int first;    /* row in sight */
    bool scrolled;
    /* A history takes the pane over while `subject` is not empty. */
    cli_short_text subject;
    cli_writes writes;
    tui_scroll chosen;
    tui_pane_id asked_from;
} tui_output;

typedef struct tui_prompt {
    bool open;
    lw_bytes before, after; /* the cursor */
    LW_LIST(char *) entered;
    size_t recalled;
} tui_prompt;

typedef struct tui {
    cli_debug *debug;
    lw_report *report;
    tui_box screen, frames[TUI_PANE_COUNT];
    tui_pane_id pane;
    bool zoomed, helping, quit;
    char format;
    double next_progress; /* seconds */

    tui_source source;
    tui_registers registers;
    tui_memory memory;
    tui_scroll waves;
    tui_output output;
    tui_prompt prompt;
} tui;

/* The last two may be NULL. */
typedef struct tui_pane {
    const char *hints;
    void (*draw)(tui *ui, tui_box box, lw_bytes *title);
    void (*move)(tui *ui, int columns, int rows);
    void (*click)(tui *ui, int column, int row);
    /* Brings what the last move touched into sight. */
    void (*follow)(tui *ui);
    /* False if nothing is chosen. */
    bool (*chosen)(tui *ui, lw_location *location);
} tui_pane;

extern const tui_pane tui_source_pane, tui_lanes_pane, tui_memory_pane, tui_scalars_pane,
    tui_waves_pane, tui_output_pane;

const tui_pane *tui_pane_at(tui_pane_id id);
/* TUI_PANE_COUNT if no frame holds the cell. */
tui_pane_id tui_pane_under(const tui *ui, int x, int y);
/* What lies below a frame's title. */
tui_box tui_inside(tui_box frame);
void tui_draw(tui *ui);
/* Keeps the cursor among `count` items, and in sight with some rows around it. */
void tui_scroll_to_cursor(tui_scroll *scroll, int count, int visible);

void tui_handle(tui *ui, tui_event event);
void tui_draw_help(tui_box box);

/* Anything that may run the kernel goes between these. */
void tui_before_action(tui *ui);
void tui_after_action(tui *ui, bool moved);
void tui_run_command(tui *ui, const char *line);

/* The line or instruction under the cursor, as `break` takes it. */
void tui_source_where(const tui *ui, lw_bytes *where);

void tui_remember_memory(tui *ui);
/* The user's format; failing that, hex for a pane that shows packed colours. */
char tui_format_in(const tui *ui, tui_pane_id pane);

void tui_log(tui *ui, tui_style style, const char *text);
/* The rows that would show all of what is new, at this width. */
int tui_output_rows(const tui *ui, int width);
void tui_open_history(tui *ui, const char *subject);
void tui_close_history(tui *ui);
void tui_output_free(tui_output *output);

void tui_prompt_key(tui *ui, int key);
/* Leaves the pen at the cursor. */
void tui_draw_prompt(const tui_prompt *prompt, tui_pen *pen);
void tui_prompt_free(tui_prompt *prompt);

#endif
