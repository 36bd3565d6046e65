/* Where the panes go, and what surrounds them. */
#include <inttypes.h>

#include "cli/tui/tui.h"

enum { WIDE_SCREEN = 140, NARROWEST = 60, LOWEST = 16 };

const tui_pane *tui_pane_at(tui_pane_id id) {
    static const tui_pane *const panes[TUI_PANE_COUNT] = {&tui_source_pane, &tui_lanes_pane,
                                                          &tui_memory_pane, &tui_scalars_pane,
                                                          &tui_waves_pane,  &tui_output_pane};
    return panes[id];
}

void tui_scroll_to_cursor(tui_scroll *scroll, int count, int visible) {
    int margin = visible / 4;
    scroll->cursor = tui_clamp(scroll->cursor, 0, count - 1);
    scroll->first =
        tui_clamp(scroll->first, scroll->cursor + margin + 1 - visible, scroll->cursor - margin);
    scroll->first = tui_clamp(scroll->first, 0, count - visible);
}

static tui_box cut_below(tui_box *box, int height) {
    box->height -= height;
    return (tui_box){box->left, box->top + box->height, box->width, height};
}

/* Leaves a column between the two for a rule. */
static tui_box cut_right(tui_box *box, int width) {
    box->width -= width + 1;
    return (tui_box){box->left + box->width + 1, box->top, width, box->height};
}

tui_box tui_inside(tui_box frame) {
    return cut_below(&frame, frame.height - 1);
}

/* The output grows while it has something new to show. */
static tui_box cut_output(const tui *ui, tui_box *rest) {
    int wanted = tui_output_rows(ui, rest->width) + 1;
    return cut_below(rest, tui_clamp(wanted, rest->height / 7 + 1, rest->height / 2));
}

static void arrange_wide(tui *ui, tui_box rest) {
    tui_box *frames = ui->frames;
    frames[TUI_MEMORY] = cut_right(&rest, rest.width * 3 / 10);
    frames[TUI_WAVES] = cut_below(&frames[TUI_MEMORY], rest.height / 5);
    frames[TUI_SCALARS] = cut_below(&frames[TUI_MEMORY], rest.height / 4);
    frames[TUI_OUTPUT] = cut_output(ui, &rest);
    frames[TUI_LANES] = cut_right(&rest, rest.width * 12 / 25);

    frames[TUI_SOURCE] = rest;
}

static void arrange_narrow(tui *ui, tui_box rest) {
    tui_box *frames = ui->frames;
    frames[TUI_OUTPUT] = cut_output(ui, &rest);
    frames[TUI_LANES] = cut_right(&rest, rest.width * 2 / 5);
    frames[TUI_MEMORY] = cut_below(&frames[TUI_LANES], rest.height / 2);
    frames[TUI_WAVES] = cut_below(&rest, rest.height / 3);
    frames[TUI_SCALARS] = cut_right(&frames[TUI_WAVES], rest.width / 2 + 1);
    frames[TUI_SOURCE] = rest;
}

static void arrange(tui *ui, tui_box rest) {
    memset(ui->frames, 0, sizeof ui->frames);
    if (ui->zoomed || ui->screen.width < NARROWEST || ui->screen.height < LOWEST) {
        if (ui->pane != TUI_OUTPUT && tui_output_rows(ui, rest.width))
            ui->frames[TUI_OUTPUT] = cut_output(ui, &rest);
        ui->frames[ui->pane] = rest;
    } else if (rest.width >= WIDE_SCREEN) {
        arrange_wide(ui, rest);
    } else {
        arrange_narrow(ui, rest);
    }
}

static void draw_pane(tui *ui, tui_pane_id id) {
    tui_box frame = ui->frames[id];
    if (frame.width < 1 || frame.height < 2)
        return;
    lw_bytes title = {0};
    tui_pane_at(id)->draw(ui, tui_inside(frame), &title);
    tui_pen pen = tui_row(frame, 0);
    tui_print(&pen, TUI_DIM, "─");
    tui_print(&pen, id == ui->pane ? TUI_BAR : TUI_STRONG, " %s ", lw_bytes_text(&title));
    tui_fill(&pen, TUI_DIM, "─");
    lw_bytes_free(&title);
}

tui_pane_id tui_pane_under(const tui *ui, int x, int y) {
    tui_pane_id id = 0;
    for (const tui_box *frame = ui->frames; id < TUI_PANE_COUNT; id++, frame++)
        if (x >= frame->left && x < frame->left + frame->width && y >= frame->top &&
            y < frame->top + frame->height)
            break;
    return id;
}

static bool title_is_at(const tui *ui, int x, int y) {
    tui_pane_id id = tui_pane_under(ui, x, y);
    return id < TUI_PANE_COUNT && ui->frames[id].top == y;
}

static void draw_left_rule(const tui *ui, tui_box frame) {
    static const char *const joints[] = {"│", "├", "┤", "┼"};
    int x = frame.left - 1;
    for (int y = frame.top; x > 0 && y < frame.top + frame.height; y++) {
        int joint = 2 * title_is_at(ui, x - 1, y) + title_is_at(ui, x + 1, y);
        bool starts = y == 1 || tui_pane_under(ui, x, y - 1) < TUI_PANE_COUNT;
        tui_print(&(tui_pen){x, y, x + 1}, TUI_DIM, "%s", starts ? "┬" : joints[joint]);
    }
}

static void draw_status(tui *ui) {
    cli_debug *debug = ui->debug;
    lw_bytes reason = {0}, moment = {0};
    if (debug->started)
        cli_debug_print_reason(debug, &reason);
    else
        lw_bytes_printf(&reason, "At the start of %s", cli_debug_launch(debug)->kernel.name);
    if (debug->session.launches.count > 1)
        lw_bytes_printf(&moment, "  launch %zu", debug->launch + 1);
    lw_bytes_printf(&moment, "  moment %" PRIu64 " ", lw_debug_moment(debug->engine));
    tui_pen pen = tui_row(ui->screen, 0);
    tui_print(&pen, TUI_SELECTED, " %s", lw_bytes_text(&reason));
    tui_fill(&pen, TUI_SELECTED, " ");
    pen.x = tui_clamp(pen.end - (int)moment.size, 0, pen.end);
    tui_print(&pen, TUI_SELECTED, "%s", lw_bytes_text(&moment));
    lw_bytes_free(&reason);
    lw_bytes_free(&moment);
}

/* Hints are words in pairs: a key, and what it does. */
static void draw_hints(tui_pen *pen, const char *hints) {
    for (bool is_key = true; *hints; is_key = !is_key) {
        int length = (int)strcspn(hints, " ");
        tui_print(pen, is_key ? TUI_STRONG : TUI_DIM, is_key ? " %.*s" : " %.*s ", length, hints);
        hints += length + (hints[length] == ' ');
    }
}

void tui_draw(tui *ui) {
    ui->screen = tui_screen_begin();
    tui_box rest = {0, 1, ui->screen.width, ui->screen.height - 2};
    arrange(ui, rest);
    ui->debug->columns = (unsigned)ui->frames[TUI_OUTPUT].width;
    draw_status(ui);
    for (tui_pane_id id = 0; !ui->helping && id < TUI_PANE_COUNT; id++) {
        draw_pane(ui, id);
        draw_left_rule(ui, ui->frames[id]);
    }
    tui_pen pen = tui_row(ui->screen, ui->screen.height - 1);
    if (ui->helping) {
        tui_draw_help(rest);
        tui_print(&pen, TUI_DIM, " Any key goes back. `:help` lists the commands.");
    } else if (ui->prompt.open) {
        tui_draw_prompt(&ui->prompt, &pen);
    } else if (ui->pane == TUI_OUTPUT && ui->output.subject.text[0]) {
        draw_hints(&pen, "? help ↑↓ choose Enter jump Esc close");
    } else {
        draw_hints(&pen, "? help s/S step Tab pane");
        draw_hints(&pen, tui_pane_at(ui->pane)->hints);
    }
    tui_screen_show(ui->prompt.open ? &pen : NULL);
}
