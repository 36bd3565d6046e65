/* The source pane: a file's lines, or a function's instructions. */
#include <inttypes.h>

#include "cli/data/files.h"
#include "cli/tui/tui.h"

enum { GUTTER = 2 };

static void list_instructions(tui *ui, uint64_t pc) {
    tui_source *source = &ui->source;
    lw_label function = {.address = pc};
    lw_decoded decoded;
    lw_symbols_function(ui->debug->symbols, pc, &function);
    source->code.count = 0;
    for (uint64_t at = function.address; (at <= pc || at < function.address + function.size) &&
                                         lw_symbols_decode(ui->debug->symbols, at, &decoded, NULL);
         at += decoded.size) {
        if (at <= pc)
            source->current = (int)source->code.count;
        LW_PUSH(source->code, at);
    }
}

static void follow(tui *ui) {
    tui_source *source = &ui->source;
    uint64_t pc = cli_debug_pc(ui->debug);
    lw_place place = lw_symbols_place(ui->debug->symbols, pc);
    bool has_text = place.line && lw_symbols_line_text(ui->debug->symbols, place.file, place.line);
    source->file = has_text && !source->wants_instructions ? place.file : NULL;
    source->current = (int)place.line - 1;
    if (!source->file)
        list_instructions(ui, pc);
    lw_wave_info wave;
    if (cli_debug_focused(ui->debug, &wave) && !wave.ended)
        source->scroll.cursor = source->current;
    else
        source->current = -1;
}

void tui_source_where(const tui *ui, lw_bytes *where) {
    const tui_source *source = &ui->source;
    if (source->file)
        lw_bytes_printf(where, "%s:%d", source->file, source->scroll.cursor + 1);
    else if ((size_t)source->scroll.cursor < source->code.count)
        lw_bytes_printf(where, "*0x%" PRIx64, source->code.items[source->scroll.cursor]);
}

static bool is_on_row(const tui *ui, uint64_t address, int row) {
    if (!ui->source.file)
        return ui->source.code.items[row] == address;
    lw_place place = lw_symbols_place(ui->debug->symbols, address);
    return (int)place.line == row + 1 && strcmp(place.file, ui->source.file) == 0;
}

static const char *breakpoint_mark(const tui *ui, int row) {
    const char *mark = " ";
    for (size_t i = 0; i < ui->debug->points.count; i++) {
        const cli_point *point = ui->debug->points.items[i];
        for (size_t j = 0; j < point->addresses.count; j++) {
            if (!is_on_row(ui, point->addresses.items[j], row))
                continue;
            if (point->enabled)
                return "●";
            mark = "○";
        }
    }
    return mark;
}

static bool is_c_like(const char *file) {
    static const char *const endings[] = {".cl", ".hip", ".cu", ".c", ".cc", ".cpp", ".h", ".hpp"};
    for (size_t i = 0; i < LW_COUNT(endings); i++)
        if (cli_has_ending(file, endings[i]))
            return true;
    return false;
}

static void draw_code(tui_pen *pen, const char *text, bool is_assembly) {
    const char *comment = is_assembly ? strchr(text, ';') : NULL;
    comment = comment ? comment : strstr(text, "//");
    lw_span whole = lw_span_of(text), rest = {text, comment ? comment : whole.end};
    if (is_assembly) {
        lw_span word = lw_scan_name(&rest);
        bool is_label = *word.start == '.' || *word.end == ':';
        tui_write(pen, is_label ? TUI_LABEL : TUI_MNEMONIC, (lw_span){text, word.end});
    }
    tui_write(pen, TUI_PLAIN, rest);
    tui_write(pen, TUI_DIM, (lw_span){rest.end, whole.end});
}

static void draw_row(tui *ui, tui_pen pen, int row, int digits) {
    const tui_source *source = &ui->source;
    lw_symbols *symbols = ui->debug->symbols;
    tui_style number = row == source->scroll.cursor ? TUI_SELECTED : TUI_DIM;
    lw_bytes text = {0};
    tui_print(&pen, TUI_ERROR, "%s", breakpoint_mark(ui, row));
    if (source->file) {
        const char *line = lw_symbols_line_text(symbols, source->file, (uint32_t)row + 1);
        tui_print(&pen, number, "%*d", digits, row + 1);
        lw_bytes_append(&text, line, strcspn(line, "\r"));
    } else {
        lw_decoded decoded;
        tui_print(&pen, number, "+%04" PRIx64, source->code.items[row] - source->code.items[0]);
        lw_symbols_decode(symbols, source->code.items[row], &decoded, &text);
    }
    if (row == source->current) {
        tui_print(&pen, TUI_CURRENT, "▶%s", lw_bytes_text(&text));
        tui_fill(&pen, TUI_CURRENT, " ");
    } else {
        bool is_assembly = !source->file || !is_c_like(source->file);
        pen.x++;
        draw_code(&pen, lw_bytes_text(&text), is_assembly);
    }
    lw_bytes_free(&text);
}

static void draw(tui *ui, tui_box box, lw_bytes *title) {
    tui_source *source = &ui->source;
    lw_symbols *symbols = ui->debug->symbols;
    int count =
        (int)(source->file ? lw_symbols_line_count(symbols, source->file) : source->code.count);
    const char *name =
        source->file ? source->file : lw_symbols_place(symbols, cli_debug_pc(ui->debug)).symbol;
    lw_bytes_puts(title, name ? basename(name) : "Instructions");
    tui_scroll_to_cursor(&source->scroll, count, box.height);
    int digits = snprintf(NULL, 0, "%d", count);
    for (int row = 0; row < box.height && source->scroll.first + row < count; row++)
        draw_row(ui, tui_row(box, row), source->scroll.first + row, digits);
}

static void move(tui *ui, int columns, int rows) {
    (void)columns;
    ui->source.scroll.cursor += rows;
}

static void click(tui *ui, int column, int row) {
    ui->source.scroll.cursor = ui->source.scroll.first + row;
    if (column < GUTTER)
        tui_handle(ui, (tui_event){.key = 'b'});
}

const tui_pane tui_source_pane = {
    "c/C continue b break u until : command q quit", draw, move, click, follow, NULL};
