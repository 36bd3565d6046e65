/* The pane that lists the waves now running. */
#include "cli/tui/tui.h"

enum { ROOM_FOR_LANES = 40 };

static int count_waves(tui *ui) {
    lw_wave_info wave;
    int count = 0;
    for (; lw_debug_wave_at(ui->debug->engine, (size_t)count, &wave); count++)
        if (cli_same_wave(wave.id, ui->debug->wave))
            ui->waves.cursor = count;
    return count;
}

/* Two lanes to a character. */
static void draw_mask(tui_pen *pen, const lw_wave_info *wave) {
    static const char *const pairs[] = {"·", "▌", "▐", "█"};
    for (uint32_t lane = 0; lane < wave->lanes; lane += 2)
        tui_print(pen, TUI_LABEL, "%s", pairs[wave->active_lanes >> lane & 3]);
    pen->x++;
}

static void draw_wave(tui *ui, tui_pen pen, const lw_wave_info *wave) {
    bool focused = cli_same_wave(wave->id, ui->debug->wave);
    bool roomy = pen.end - pen.x >= ROOM_FOR_LANES;
    lw_place place = lw_symbols_place(ui->debug->symbols, wave->pc);
    tui_print(&pen, focused ? TUI_SELECTED : TUI_PLAIN, "%s%2u", wave->runs_next ? "▶" : " ",
              wave->id.wave);
    pen.x++;
    if (wave->ended) {
        tui_print(&pen, TUI_DIM, "ended");
        return;
    }
    if (roomy)
        draw_mask(&pen, wave);
    if (place.line)
        tui_print(&pen, TUI_PLAIN, "line %u", place.line);
    else
        tui_print(&pen, TUI_PLAIN, "+%04llx", (unsigned long long)place.offset);
    tui_print(&pen, TUI_PENDING, "%s", wave->at_barrier ? " barrier" : "");
}

static void draw(tui *ui, tui_box box, lw_bytes *title) {
    int count = count_waves(ui);
    cli_short_text name = cli_debug_wave_text(ui->debug, ui->debug->wave);
    const char *group_end = strstr(name.text, ", ");
    lw_bytes_puts(title, "Waves");
    if (count && group_end)
        lw_bytes_printf(title, ": %.*s", (int)(group_end - name.text), name.text);
    tui_scroll_to_cursor(&ui->waves, count, box.height);
    lw_wave_info wave;
    for (int row = 0; row < box.height; row++)
        if (lw_debug_wave_at(ui->debug->engine, (size_t)(ui->waves.first + row), &wave))
            draw_wave(ui, tui_row(box, row), &wave);
}

static void move(tui *ui, int columns, int rows) {
    (void)columns;
    int count = count_waves(ui), index = tui_clamp(ui->waves.cursor + rows, 0, count - 1);
    lw_wave_info wave;
    if (lw_debug_wave_at(ui->debug->engine, (size_t)index, &wave))
        tui_after_action(ui, cli_debug_focus_wave(ui->debug, wave.id, ui->report) == LW_OK);
}

static void click(tui *ui, int column, int row) {
    move(ui, column, ui->waves.first + row - ui->waves.cursor);
}

const tui_pane tui_waves_pane = {"↑↓ focus : command q quit", draw, move, click, NULL, NULL};
