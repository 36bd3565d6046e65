/* The command line at the foot of the screen. */
#include "cli/debug/commands.h"
#include "cli/tui/tui.h"

static void set_line(tui_prompt *prompt, const char *line) {
    lw_bytes_truncate(&prompt->before, 0);
    lw_bytes_truncate(&prompt->after, 0);
    lw_bytes_puts(&prompt->before, line);
}

static void place_cursor(tui_prompt *prompt, int column) {
    lw_bytes_puts(&prompt->before, lw_bytes_text(&prompt->after));
    size_t split = (size_t)tui_clamp(column, 0, (int)prompt->before.size);
    lw_bytes_truncate(&prompt->after, 0);
    lw_bytes_puts(&prompt->after, lw_bytes_text(&prompt->before) + split);
    lw_bytes_truncate(&prompt->before, split);
}

static void recall(tui_prompt *prompt, int distance) {
    size_t count = prompt->entered.count;
    prompt->recalled = (size_t)tui_clamp((int)prompt->recalled + distance, 0, (int)count);
    set_line(prompt, prompt->recalled < count ? prompt->entered.items[prompt->recalled] : "");
}

static void close_prompt(tui_prompt *prompt) {
    prompt->open = false;
    prompt->recalled = prompt->entered.count;
    set_line(prompt, "");
}

static void submit(tui *ui) {
    tui_prompt *prompt = &ui->prompt;
    place_cursor(prompt, INT32_MAX);
    tui_run_command(ui, lw_bytes_text(&prompt->before));
    if (prompt->before.size) {
        LW_PUSH(prompt->entered, (char *)prompt->before.data);
        prompt->before = (lw_bytes){0};
    }
    close_prompt(prompt);
}

/* Types as much as all the candidates agree on, and lists them if there are several. */
static void complete(tui *ui) {
    lw_bytes *line = &ui->prompt.before, words = {0};
    size_t start = cli_debug_complete(ui->debug, lw_bytes_text(line), &words), count = 0;
    char *first = (char *)words.data;
    size_t common = words.size ? strcspn(first, "\n") : 0;
    for (char *word = first; word < first + words.size; count++) {
        while (strncmp(word, first, common) != 0)
            common--;
        word += strcspn(word, "\n");
        *word++ = ' ';
    }
    if (count) {
        lw_bytes_truncate(line, start);
        lw_bytes_append(line, first, common + (count == 1));
    }
    if (count > 1) {
        tui_before_action(ui);
        tui_log(ui, TUI_PLAIN, first);
    }
    lw_bytes_free(&words);
}

void tui_prompt_key(tui *ui, int key) {
    tui_prompt *prompt = &ui->prompt;
    int column = (int)prompt->before.size;
    if (key == '\n')
        submit(ui);
    else if (key == '\t')
        complete(ui);
    else if (key == TUI_KEY_ESCAPE)
        close_prompt(prompt);
    else if (key == TUI_KEY_UP || key == TUI_KEY_DOWN)
        recall(prompt, key == TUI_KEY_UP ? -1 : 1);
    else if (key == TUI_KEY_LEFT || key == TUI_KEY_RIGHT)
        place_cursor(prompt, column + (key == TUI_KEY_LEFT ? -1 : 1));
    else if (key == TUI_KEY_HOME || key == TUI_CONTROL('A'))
        place_cursor(prompt, 0);
    else if (key == TUI_KEY_END || key == TUI_CONTROL('E'))
        place_cursor(prompt, INT32_MAX);
    else if (key == TUI_CONTROL('U') || (key == TUI_KEY_BACKSPACE && column))
        lw_bytes_truncate(&prompt->before, key == TUI_KEY_BACKSPACE ? (size_t)column - 1 : 0);
    else if (key >= ' ' && key < TUI_KEY_NONE && key != TUI_KEY_BACKSPACE)
        lw_bytes_putc(&prompt->before, (char)key);
}

void tui_draw_prompt(const tui_prompt *prompt, tui_pen *pen) {
    int length = (int)prompt->before.size, hidden = tui_clamp(length + 2 - pen->end, 0, length);
    tui_print(pen, TUI_PLAIN, ":%s", lw_bytes_text(&prompt->before) + hidden);
    tui_pen rest = *pen;
    tui_print(&rest, TUI_PLAIN, "%s", lw_bytes_text(&prompt->after));
}

void tui_prompt_free(tui_prompt *prompt) {
    for (size_t i = 0; i < prompt->entered.count; i++)
        free(prompt->entered.items[i]);
    LW_LIST_FREE(prompt->entered);
    lw_bytes_free(&prompt->before);
    lw_bytes_free(&prompt->after);
}
