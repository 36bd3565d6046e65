/* The output pane: what commands printed, or a history to choose a write from. */
#include "cli/tui/tui.h"

enum { MAX_LINES = 10000 };

static void forget_oldest(tui_output *output, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(output->lines.items[i].text);
    output->lines.count -= count;
    output->fresh = output->fresh > count ? output->fresh - count : 0;
    if (count)
        memmove(output->lines.items, output->lines.items + count,
                output->lines.count * sizeof(tui_line));
}

void tui_log(tui *ui, tui_style style, const char *text) {
    tui_output *output = &ui->output;
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = memcpy(lw_allocate(length + 1, 1), text, length);
        tui_style found = strstr(line, "error: ")     ? TUI_ERROR
                          : strstr(line, "warning: ") ? TUI_CHANGED
                                                      : style;
        LW_PUSH(output->lines, (tui_line){found, line});
        text += length + (text[length] == '\n');
    }
    if (output->lines.count > MAX_LINES)
        forget_oldest(output, output->lines.count - MAX_LINES);
}

/* Takes one row's worth off the text, and ends it at a blank if there is one late in the row. */
static lw_span take_row(const char **text, int width) {
    const char *start = *text, *end = start, *blank = NULL;
    for (int column = 0; *end && (column < width || end == start); column++) {
        blank = *end == ' ' && column > width / 2 ? end + 1 : blank;
        for (end++; (*end & 0xc0) == 0x80;)
            end++;
    }
    *text = *end && blank ? blank : end;
    return (lw_span){start, *text};
}

/* Draws the lines from `first` on, with the first at `row`, and returns the row after them. */
static int flow(const tui_output *output, size_t first, tui_box box, int row) {
    for (size_t i = first; i < output->lines.count; i++) {
        const char *text = output->lines.items[i].text;
        do {
            tui_pen pen = tui_row(box, row++);
            tui_write(&pen, i < output->fresh ? TUI_DIM : output->lines.items[i].style,
                      take_row(&text, box.width));
        } while (*text);
    }
    return row;
}

static int count_rows(const tui_output *output, size_t first, int width) {
    return flow(output, first, (tui_box){.width = width}, 0);
}

static int write_count(const tui_output *output) {
    return output->writes.count < INT32_MAX / 2 ? (int)output->writes.count : INT32_MAX / 2;
}

int tui_output_rows(const tui *ui, int width) {
    const tui_output *output = &ui->output;
    return output->subject.text[0] ? write_count(output) : count_rows(output, output->fresh, width);
}

void tui_open_history(tui *ui, const char *subject) {
    tui_output *output = &ui->output;
    bool started = ui->debug->started;
    tui_before_action(ui);
    output->writes.count = 0;
    lw_status status = cli_debug_history(ui->debug, subject, ui->report, &output->writes);
    if (status == LW_OK && output->writes.count) {
        snprintf(output->subject.text, sizeof output->subject.text, "%s", subject);
        output->chosen = (tui_scroll){.cursor = write_count(output) - 1};
        output->asked_from = ui->pane;
        ui->pane = TUI_OUTPUT;
    } else if (status == LW_OK) {
        lw_report_add(ui->report, LW_NOTE, NULL, NULL, "nothing has written %s", subject);
    }
    tui_after_action(ui, !started);
}

void tui_close_history(tui *ui) {
    if (ui->output.subject.text[0] && ui->pane == TUI_OUTPUT)
        ui->pane = ui->output.asked_from;
    ui->output.subject.text[0] = 0;
}

static void draw_history(tui *ui, tui_box box, lw_bytes *title) {
    tui_output *output = &ui->output;
    int count = write_count(output);
    lw_bytes_printf(title, "History of %s: %d write%s", output->subject.text, count,
                    count == 1 ? "" : "s");
    tui_scroll_to_cursor(&output->chosen, count, box.height);
    lw_bytes text = {0};
    for (int row = 0, i = output->chosen.first; row < box.height && i < count; row++, i++) {
        tui_pen pen = tui_row(box, row);
        lw_bytes_truncate(&text, 0);
        cli_debug_print_write(ui->debug, &output->writes.items[i],
                              tui_format_in(ui, output->asked_from), &text);
        tui_print(&pen, i == output->chosen.cursor ? TUI_SELECTED : TUI_PLAIN, " %s ",
                  lw_bytes_text(&text));
    }
    lw_bytes_free(&text);
}

static void draw(tui *ui, tui_box box, lw_bytes *title) {
    tui_output *output = &ui->output;
    if (output->subject.text[0]) {
        draw_history(ui, box, title);
        return;
    }
    int rows = count_rows(output, 0, box.width);
    if (!output->scrolled)
        output->first = rows - count_rows(output, output->fresh, box.width);
    output->first = tui_clamp(output->first, 0, rows - box.height);
    flow(output, 0, box, -output->first);
    lw_bytes_puts(title, "Output");
    if (output->first + box.height < rows)
        lw_bytes_printf(title, ": %d more below", rows - output->first - box.height);
}

static void move(tui *ui, int columns, int rows) {
    (void)columns;
    ui->output.scrolled = !ui->output.subject.text[0];
    *(ui->output.scrolled ? &ui->output.first : &ui->output.chosen.cursor) += rows;
}

static void click(tui *ui, int column, int row) {
    (void)column;
    tui_output *output = &ui->output;
    if (!output->subject.text[0] || output->chosen.first + row >= write_count(output))
        return;
    output->chosen.cursor = output->chosen.first + row;
    tui_handle(ui, (tui_event){.key = '\n'});
}

void tui_output_free(tui_output *output) {
    forget_oldest(output, output->lines.count);
    LW_LIST_FREE(output->lines);
    LW_LIST_FREE(output->writes);
}

const tui_pane tui_output_pane = {
    "↑↓ scroll z zoom : command q quit", draw, move, click, NULL, NULL};
