#include "cli/tui/screen.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <unistd.h>
#include <wchar.h>

#include "base/bytes.h"
#include "cli/output.h"

enum {
    DEFAULT_COLOUR = -1,
    TAB_WIDTH = 4,
    DIRECT_COLOURS = 1 << 24,
    LONG_WAIT_MILLISECONDS = 60000
};

static const struct style {
    attr_t attributes;
    int colour;
} styles[TUI_STYLE_COUNT] = {
    [TUI_PLAIN] = {A_NORMAL, DEFAULT_COLOUR}, [TUI_DIM] = {A_DIM, DEFAULT_COLOUR},
    [TUI_STRONG] = {A_BOLD, DEFAULT_COLOUR},  [TUI_MNEMONIC] = {A_NORMAL, COLOR_CYAN},
    [TUI_LABEL] = {A_NORMAL, COLOR_GREEN},    [TUI_CHANGED] = {A_BOLD, COLOR_YELLOW},
    [TUI_PENDING] = {A_BOLD, COLOR_MAGENTA},  [TUI_ERROR] = {A_BOLD, COLOR_RED},
    [TUI_CURRENT] = {A_REVERSE, COLOR_GREEN}, [TUI_SELECTED] = {A_REVERSE, DEFAULT_COLOUR},
    [TUI_BAR] = {A_REVERSE, COLOR_CYAN},
};

static SCREEN *terminal;
static bool coloured;

lw_status tui_screen_open(lw_report *report) {
    if (!isatty(STDIN_FILENO) || !cli_is_terminal(stdout))
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`--tui` needs a terminal on standard input and output");
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "`--tui` does not know the terminal that TERM names");
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(25);
    /* A wait with a limit, unlike one without, ends at Ctrl-C. */
    timeout(LONG_WAIT_MILLISECONDS);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    coloured =
        cli_use_colour(stdout) && has_colors() && start_color() == OK && use_default_colors() == OK;
    return LW_OK;
}

void tui_screen_close(void) {
    endwin();
    delscreen(terminal);
}

tui_box tui_screen_begin(void) {
    erase();
    return (tui_box){0, 0, COLS, LINES};
}

void tui_screen_show(const tui_pen *cursor) {
    curs_set(cursor != NULL);
    if (cursor)
        move(cursor->y, cursor->x);
    refresh();
}

void tui_screen_repaint(void) {
    clearok(curscr, true);
}

tui_pen tui_row(tui_box box, int row) {
    bool inside = row >= 0 && row < box.height;
    return (tui_pen){box.left, box.top + row, box.left + (inside ? box.width : 0)};
}

static void put(tui_pen *pen, wchar_t character, attr_t attributes, int colour, int background) {
    int width = wcwidth(character);
    if (width < 1) {
        character = L'?';
        width = 1;
    }
    if (pen->x + width <= pen->end) {
        int pair = coloured ? alloc_pair(colour, background) : 0;
        cchar_t cell;
        setcchar(&cell, (wchar_t[]){character, 0}, attributes, 0, pair > 0 ? &pair : NULL);
        mvadd_wch(pen->y, pen->x, &cell);
    }
    pen->x += width;
}

void tui_write(tui_pen *pen, tui_style style, lw_span text) {
    const struct style *look = &styles[style];
    for (int start = pen->x; text.start < text.end && pen->x < pen->end;) {
        wchar_t character = L'?';
        mbstate_t state = {0};
        size_t size = mbrtowc(&character, text.start, lw_span_length(text), &state);
        text.start += size && size <= lw_span_length(text) ? size : 1;
        bool is_tab = character == L'\t';
        for (int n = is_tab ? TAB_WIDTH - (pen->x - start) % TAB_WIDTH : 1; n > 0; n--)
            put(pen, is_tab ? L' ' : character, look->attributes, look->colour, DEFAULT_COLOUR);
    }
}

void tui_print(tui_pen *pen, tui_style style, const char *format, ...) {
    lw_bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    lw_bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    tui_write(pen, style, lw_span_of(lw_bytes_text(&text)));
    lw_bytes_free(&text);
}

void tui_fill(tui_pen *pen, tui_style style, const char *character) {
    while (pen->x < pen->end)
        tui_write(pen, style, lw_span_of(character));
}

static int channel(uint32_t colour, int index) {
    return (int)(colour >> (16 - 8 * index) & 255);
}

static int brightness(uint32_t colour) {
    return (3 * channel(colour, 0) + 6 * channel(colour, 1) + channel(colour, 2)) / 10;
}

/* The 256 colours end with a cube of six levels a side, from 16, and 24 greys, from 232. */
static int nearest_of_256(uint32_t colour) {
    int grey = tui_clamp((brightness(colour) - 3) / 10, 0, 23);
    int cube = 0, cube_error = 0, grey_error = 0;
    for (int i = 0; i < 3; i++) {
        int wanted = channel(colour, i);
        int level = wanted < 48 ? 0 : tui_clamp((wanted - 35) / 40, 1, 5);
        int off_cube = wanted - (level ? 55 + 40 * level : 0), off_grey = wanted - (8 + 10 * grey);
        cube = cube * 6 + level;
        cube_error += off_cube * off_cube;
        grey_error += off_grey * off_grey;
    }
    return grey_error < cube_error ? 232 + grey : 16 + cube;
}

static int terminal_colour(uint32_t colour) {
    /* With direct colour the lowest numbers still name the basic colours. */
    if (COLORS >= DIRECT_COLOURS)
        return (int)(colour < 256 ? colour + 256 : colour);
    return nearest_of_256(colour);
}

static bool shows_pictures(void) {
    return coloured && COLORS >= 256;
}

void tui_dots(tui_pen *pen, uint32_t upper, uint32_t lower) {
    if (shows_pictures())
        put(pen, L'▀', A_NORMAL, terminal_colour(upper), terminal_colour(lower));
    else
        put(pen, L" ░▒▓█"[(brightness(upper) + brightness(lower) + 63) / 128], A_NORMAL,
            DEFAULT_COLOUR, DEFAULT_COLOUR);
}

void tui_cross(tui_pen *pen, uint32_t background) {
    if (shows_pictures())
        put(pen, L'╋', A_BOLD, terminal_colour(brightness(background) < 128 ? 0xffffff : 0),
            terminal_colour(background));
    else
        put(pen, L'╋', A_BOLD, DEFAULT_COLOUR, DEFAULT_COLOUR);
}

static tui_event mouse_event(void) {
    MEVENT mouse;
    if (getmouse(&mouse) != OK)
        return (tui_event){.key = TUI_KEY_NONE};
    int key = mouse.bstate & BUTTON1_PRESSED   ? TUI_KEY_CLICK
              : mouse.bstate & BUTTON4_PRESSED ? TUI_KEY_WHEEL_UP
              : mouse.bstate & BUTTON5_PRESSED ? TUI_KEY_WHEEL_DOWN
                                               : TUI_KEY_NONE;
    return (tui_event){key, mouse.x, mouse.y};
}

tui_event tui_next_event(void) {
    static const int names[][2] = {
        {KEY_UP, TUI_KEY_UP},         {KEY_DOWN, TUI_KEY_DOWN},
        {KEY_LEFT, TUI_KEY_LEFT},     {KEY_RIGHT, TUI_KEY_RIGHT},
        {KEY_PPAGE, TUI_KEY_PAGE_UP}, {KEY_NPAGE, TUI_KEY_PAGE_DOWN},
        {KEY_HOME, TUI_KEY_HOME},     {KEY_END, TUI_KEY_END},
        {KEY_BTAB, TUI_KEY_BACK_TAB}, {KEY_BACKSPACE, TUI_KEY_BACKSPACE},
        {'\b', TUI_KEY_BACKSPACE},    {KEY_ENTER, '\n'},
    };
    int key = getch();
    if (key == ERR)
        return (tui_event){.key = isatty(STDIN_FILENO) ? TUI_KEY_NONE : TUI_KEY_HANG_UP};
    if (key == KEY_MOUSE)
        return mouse_event();
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (key == names[i][0])
            return (tui_event){.key = names[i][1]};
    return (tui_event){.key = key < TUI_KEY_NONE ? key : TUI_KEY_NONE};
}
