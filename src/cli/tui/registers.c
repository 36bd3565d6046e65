/* The panes for vector registers, with a row for each lane, and for scalar ones. */
#include "cli/debug/inventory.h"
#include "cli/tui/tui.h"

enum { MAX_LANES = 64, LANE_MARGIN = 3, SCALAR_WIDTH = 23 };

typedef struct register_list {
    const lw_named_location *items;
    int count;
} register_list;

/* One register of the focused wave. A scalar has a single lane. */
typedef struct column {
    const char *name;
    lw_location location;
    bool pending;
    int width;
    uint32_t lanes;
    cli_short_text texts[MAX_LANES];
} column;

static register_list registers_in(const tui *ui, lw_storage storage) {
    const lw_named_location *all = NULL;
    const lw_kernel *kernel = cli_debug_launch(ui->debug)->launch.kernel;
    int count = (int)lw_symbols_registers(ui->debug->symbols, kernel, &all), scalars = 0;
    while (scalars < count && all[scalars].location.storage != LW_IN_VECTOR)
        scalars++;
    return storage == LW_IN_VECTOR ? (register_list){all + scalars, count - scalars}
                                   : (register_list){all, scalars};
}

static uint32_t lane_count(const tui *ui) {
    return cli_debug_launch(ui->debug)->kernel.wave_size;
}

static lw_location in_lane(const tui *ui, lw_location location, uint32_t lane) {
    location.wave = ui->debug->wave;
    location.lane = location.storage == LW_IN_VECTOR ? lane : 0;
    return location;
}

static void read_column(tui *ui, const lw_named_location *reg, column *out) {
    cli_debug *debug = ui->debug;
    out->location = in_lane(ui, reg->location, 0);
    out->name = cli_debug_register_name(debug, reg);
    out->pending = cli_debug_pending(debug, &out->location);
    out->lanes = reg->location.storage == LW_IN_VECTOR ? lane_count(ui) : 1;
    out->width = (int)strlen(out->name);
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < out->lanes; lane++) {
        lw_location location = in_lane(ui, reg->location, lane);
        lw_debug_read(debug->engine, &location, &bits[lane]);
    }
    char format = ui->format;
    if (!format)
        format = cli_debug_register_format(reg, bits, out->lanes);
    cli_value value = cli_debug_value_at(debug, &out->location);
    for (uint32_t lane = 0; lane < out->lanes; lane++) {
        out->texts[lane] = cli_value_text(&value, bits[lane], format);
        int width = (int)strlen(out->texts[lane].text);
        out->width = width > out->width ? width : out->width;
    }
}

static void draw_value(tui *ui, tui_pen *pen, const column *reg, uint32_t lane, bool active,
                       bool chosen) {
    lw_location location = in_lane(ui, reg->location, lane);
    bool changed = cli_debug_changed(ui->debug, &location), pending = reg->pending && active;
    tui_style style = pending ? TUI_PENDING : changed ? TUI_CHANGED : active ? TUI_PLAIN : TUI_DIM;
    tui_print(pen, chosen ? TUI_SELECTED : style, "%*s", reg->width, reg->texts[lane].text);
    tui_print(pen, style, "%s", pending ? "!" : changed ? "*" : " ");
}

static bool find_wave(const tui *ui, tui_box box, lw_wave_info *wave) {
    if (cli_debug_focused(ui->debug, wave))
        return true;
    tui_pen pen = tui_row(box, 0);
    tui_print(&pen, TUI_DIM, " No wave is running.");
    return false;
}

static int column_width(tui *ui, const lw_named_location *reg) {
    column values;
    read_column(ui, reg, &values);
    return values.width + 2;
}

/* The earliest register that can stand first while `last` is still in sight. */
static int first_with(tui *ui, register_list vectors, int last, int room) {
    int first = last;
    for (room -= column_width(ui, &vectors.items[last]); first > 0; first--) {
        room -= column_width(ui, &vectors.items[first - 1]);
        if (room < 0)
            break;
    }
    return first;
}

/* Shows the chosen register, and leaves no room unused after the last. */
static void scroll_columns(tui *ui, register_list vectors, int width) {
    tui_scroll *scroll = &ui->registers.vectors;
    int latest = tui_clamp(first_with(ui, vectors, vectors.count - 1, width), 0, scroll->cursor);
    scroll->first =
        tui_clamp(scroll->first, first_with(ui, vectors, scroll->cursor, width), latest);
}

/* Returns the width taken, which is 0 if the register does not fit. */
static int draw_column(tui *ui, tui_box box, const lw_named_location *reg, uint64_t active,
                       bool chosen) {
    column values;
    read_column(ui, reg, &values);
    if (values.width + 2 > box.width && !chosen)
        return 0;
    tui_pen pen = tui_row(box, 0);
    tui_print(&pen, values.pending ? TUI_PENDING : TUI_STRONG, " %*s%s", values.width, values.name,
              values.pending ? "!" : "");
    uint32_t lane = (uint32_t)ui->registers.lanes.first;
    for (int row = 1; row < box.height && lane < values.lanes; row++, lane++) {
        pen = tui_row(box, row);
        pen.x++;
        draw_value(ui, &pen, &values, lane, active >> lane & 1,
                   chosen && ui->pane == TUI_LANES && lane == ui->debug->lane);
    }
    return values.width + 2;
}

static void draw_lanes(tui *ui, tui_box box, lw_bytes *title) {
    tui_registers *state = &ui->registers;
    register_list vectors = registers_in(ui, LW_IN_VECTOR);
    lw_wave_info wave;
    lw_bytes_puts(title, "Lanes");
    if (!find_wave(ui, box, &wave) || !vectors.count)
        return;
    lw_bytes_printf(title, ": %d of %u on", __builtin_popcountll(wave.active_lanes), wave.lanes);
    state->lanes.cursor = (int)ui->debug->lane;
    tui_scroll_to_cursor(&state->lanes, (int)wave.lanes, box.height - 1);
    for (int row = 1, lane = state->lanes.first; lane < (int)wave.lanes; row++, lane++) {
        tui_pen pen = tui_row(box, row);
        bool active = wave.active_lanes >> lane & 1;
        tui_style style = active ? TUI_LABEL : TUI_DIM;
        tui_print(&pen, lane == state->lanes.cursor ? TUI_SELECTED : style, "%2d", lane);
        tui_print(&pen, TUI_DIM, "%s", active ? "" : "-");
    }
    box.left += LANE_MARGIN;
    box.width -= LANE_MARGIN;
    state->vectors.cursor = tui_clamp(state->vectors.cursor, 0, vectors.count - 1);
    scroll_columns(ui, vectors, box.width);
    int next = state->vectors.first;
    for (; next < vectors.count; next++) {
        int width = draw_column(ui, box, &vectors.items[next], wave.active_lanes,
                                next == state->vectors.cursor);
        if (!width)
            break;
        box.left += width;
        box.width -= width;
    }
    lw_bytes_printf(title, ", %s%s–%s%s", state->vectors.first ? "◂" : "",
                    vectors.items[state->vectors.first].name,
                    vectors.items[tui_clamp(next - 1, state->vectors.first, next)].name,
                    next < vectors.count ? "▸" : "");
}

static void move_in_lanes(tui *ui, int columns, int rows) {
    int lane = tui_clamp((int)ui->debug->lane + rows, 0, (int)lane_count(ui) - 1);
    cli_debug_focus_lane(ui->debug, (uint64_t)lane, ui->report);
    ui->registers.vectors.cursor += columns;
}

static void click_in_lanes(tui *ui, int x, int row) {
    register_list vectors = registers_in(ui, LW_IN_VECTOR);
    if (row > 0)
        move_in_lanes(ui, 0, ui->registers.lanes.first + row - 1 - (int)ui->debug->lane);
    for (int i = ui->registers.vectors.first; i < vectors.count && x >= LANE_MARGIN; i++) {
        ui->registers.vectors.cursor = i;
        x -= column_width(ui, &vectors.items[i]);
    }
}

static void follow_changes(tui *ui, lw_storage storage, tui_scroll *scroll) {
    register_list list = registers_in(ui, storage);
    for (int i = 0; i < list.count; i++) {
        for (uint32_t lane = 0; lane < (storage == LW_IN_VECTOR ? lane_count(ui) : 1); lane++) {
            lw_location location = in_lane(ui, list.items[i].location, lane);
            if (cli_debug_changed(ui->debug, &location)) {
                scroll->cursor = i;
                return;
            }
        }
    }
}

static bool choose(const tui *ui, lw_storage storage, int index, lw_location *location) {
    register_list list = registers_in(ui, storage);
    if (index < 0 || index >= list.count)
        return false;
    *location = in_lane(ui, list.items[index].location, ui->debug->lane);
    return true;
}

static void follow_lanes(tui *ui) {
    if (ui->pane != TUI_LANES)
        follow_changes(ui, LW_IN_VECTOR, &ui->registers.vectors);
}

static bool chosen_lane(tui *ui, lw_location *location) {
    return choose(ui, LW_IN_VECTOR, ui->registers.vectors.cursor, location);
}

static void draw_scalars(tui *ui, tui_box box, lw_bytes *title) {
    tui_scroll *scroll = &ui->registers.scalars;
    register_list scalars = registers_in(ui, LW_IN_SCALAR);
    int columns = ui->registers.scalar_columns = tui_clamp(box.width / SCALAR_WIDTH, 1, box.width);
    lw_wave_info wave;
    lw_bytes_puts(title, "Scalars");
    if (!find_wave(ui, box, &wave))
        return;
    scroll->cursor = tui_clamp(scroll->cursor, 0, scalars.count - 1);
    tui_scroll rows = {scroll->cursor / columns, scroll->first};
    tui_scroll_to_cursor(&rows, (scalars.count + columns - 1) / columns, box.height);
    scroll->first = rows.first;
    for (int i = rows.first * columns; i < scalars.count; i++) {
        column value;
        read_column(ui, &scalars.items[i], &value);
        tui_pen pen = tui_row(box, i / columns - rows.first);
        pen.x += i % columns * SCALAR_WIDTH;
        value.width = (int)strlen(value.texts[0].text);
        int room = tui_clamp(SCALAR_WIDTH - 3 - value.width, 4, SCALAR_WIDTH);
        tui_print(&pen, TUI_LABEL, " %-*.*s ", room, room, value.name);
        draw_value(ui, &pen, &value, 0, true, ui->pane == TUI_SCALARS && i == scroll->cursor);
    }
}

static void move_in_scalars(tui *ui, int columns, int rows) {
    int most = registers_in(ui, LW_IN_SCALAR).count;
    ui->registers.scalars.cursor +=
        columns + tui_clamp(rows, -most, most) * ui->registers.scalar_columns;
}

static void click_in_scalars(tui *ui, int x, int row) {
    int columns = ui->registers.scalar_columns;
    ui->registers.scalars.cursor =
        (ui->registers.scalars.first + row) * columns + tui_clamp(x / SCALAR_WIDTH, 0, columns - 1);
}

static void follow_scalars(tui *ui) {
    if (ui->pane != TUI_SCALARS)
        follow_changes(ui, LW_IN_SCALAR, &ui->registers.scalars);
}

static bool chosen_scalar(tui *ui, lw_location *location) {
    return choose(ui, LW_IN_SCALAR, ui->registers.scalars.cursor, location);
}

static const char hints[] = "Enter history y why w watch f format";

const tui_pane tui_lanes_pane = {hints,          draw_lanes,   move_in_lanes,
                                 click_in_lanes, follow_lanes, chosen_lane};
const tui_pane tui_scalars_pane = {hints,          draw_scalars, move_in_scalars, click_in_scalars,
                                   follow_scalars, chosen_scalar};
