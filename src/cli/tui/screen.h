/* The terminal: styled text in rectangles, keys and clicks. All use of ncurses is behind this. */
#ifndef LW_CLI_TUI_SCREEN_H
#define LW_CLI_TUI_SCREEN_H

#include "base/report.h"
#include "base/span.h"

typedef struct tui_box {
    int left, top, width, height;
} tui_box;

typedef enum tui_style {
    TUI_PLAIN,
    TUI_DIM,
    TUI_STRONG,
    TUI_MNEMONIC,
    TUI_LABEL,
    TUI_CHANGED,
    TUI_PENDING,
    TUI_ERROR,
    TUI_CURRENT,
    TUI_SELECTED,
    TUI_BAR,
    TUI_STYLE_COUNT
} tui_style;

/* Writes from left to right, and drops what does not fit. */
typedef struct tui_pen {
    int x, y, end;
} tui_pen;

lw_status tui_screen_open(lw_report *report);
void tui_screen_close(void);
/* Starts a frame on a blank screen, whose size it returns. */
tui_box tui_screen_begin(void);
/* `cursor` is NULL to hide it. */
void tui_screen_show(const tui_pen *cursor);
void tui_screen_repaint(void);

/* A row outside the box gives a pen that writes nothing. */
tui_pen tui_row(tui_box box, int row);
void tui_write(tui_pen *pen, tui_style style, lw_span text);
LW_PRINTF(3) void tui_print(tui_pen *pen, tui_style style, const char *format, ...);
/* Repeats one character up to the pen's end. */
void tui_fill(tui_pen *pen, tui_style style, const char *character);

/* One cell as two dots, each coloured 0xRRGGBB. */
void tui_dots(tui_pen *pen, uint32_t upper, uint32_t lower);
/* A cross that stands out from that colour. */
void tui_cross(tui_pen *pen, uint32_t background);

/* Other keys are their ASCII codes. */
enum {
    TUI_KEY_ESCAPE = 27,
    TUI_KEY_BACKSPACE = 127,
    TUI_KEY_NONE = 256, /* such as a resize: only draw again */
    TUI_KEY_HANG_UP,
    TUI_KEY_UP,
    TUI_KEY_DOWN,
    TUI_KEY_LEFT,
    TUI_KEY_RIGHT,
    TUI_KEY_PAGE_UP,
    TUI_KEY_PAGE_DOWN,
    TUI_KEY_HOME,
    TUI_KEY_END,
    TUI_KEY_BACK_TAB,
    TUI_KEY_CLICK,
    TUI_KEY_WHEEL_UP,
    TUI_KEY_WHEEL_DOWN
};

#define TUI_CONTROL(letter) ((letter) - '@')

typedef struct tui_event {
    int key;
    int x, y; /* of the mouse */
} tui_event;

tui_event tui_next_event(void);

static inline int tui_clamp(int value, int least, int most) {
    int capped = value > most ? most : value;
    return capped < least ? least : capped;
}

#endif
