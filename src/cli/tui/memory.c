/* The memory pane: a buffer or a block of shared memory, as a picture or as numbers. */
#include <math.h>

#include "cli/debug/inventory.h"
#include "cli/tui/tui.h"

enum { WIDTH_SAMPLE = 512 };

/* False if there is no memory at all. */
static bool find_region(tui *ui, cli_region *region) {
    tui_memory *memory = &ui->memory;
    if (!cli_debug_region_at(ui->debug, memory->region, region)) {
        memory->region = 0;
        if (!cli_debug_region_at(ui->debug, 0, region))
            return false;
    }
    if (memory->element >= region->layout.count)
        memory->element = 0;
    return region->layout.count > 0;
}

static bool shows_picture(const tui *ui, const cli_region *region) {
    return region->data && tui_is_picture(&region->layout) && !ui->memory.as_numbers;
}

char tui_format_in(const tui *ui, tui_pane_id pane) {
    bool shows_colours = pane == TUI_MEMORY && ui->memory.view.packed;
    return (char)(shows_colours && !ui->format ? 'x' : ui->format);
}

void tui_remember_memory(tui *ui) {
    tui_memory *memory = &ui->memory;
    cli_region region;
    memory->earlier.size = 0;
    if (!find_region(ui, &region))
        return;
    size_t size = lw_type_size(region.layout.type), most = sizeof memory->earlier_bytes / size;
    size_t first = memory->element > most / 2 ? memory->element - most / 2 : 0;
    size_t count = region.layout.count - first < most ? region.layout.count - first : most;
    memory->earlier = cli_region_element(&region, first);
    memory->earlier.size = (uint32_t)(count * size);
    if (!lw_debug_read(ui->debug->engine, &memory->earlier, memory->earlier_bytes))
        memory->earlier.size = 0;
}

static cli_short_text element_text(tui *ui, const cli_region *region, size_t index, bool *changed) {
    const tui_memory *memory = &ui->memory;
    lw_location location = cli_region_element(region, index);
    uint64_t bits = 0, offset = location.address - memory->earlier.address;
    if (!lw_debug_read(ui->debug->engine, &location, &bits))
        return (cli_short_text){"?"};
    if (changed)
        *changed = offset < memory->earlier.size &&
                   memcmp(&bits, memory->earlier_bytes + offset, location.size) != 0;
    cli_value value = cli_debug_value_at(ui->debug, &location);
    return cli_value_text(&value, bits, tui_format_in(ui, TUI_MEMORY));
}

/* A row holds a power of two of elements, as wide as the widest near the chosen one. */
static void fit_numbers(tui *ui, tui_box box, const cli_region *region) {
    tui_memory *memory = &ui->memory;
    size_t count = region->layout.count, height = (size_t)box.height;
    size_t first = memory->element > WIDTH_SAMPLE ? memory->element - WIDTH_SAMPLE : 0;
    memory->margin = (int)strlen(cli_index_text(&region->layout, count - 1).text) + 1;
    memory->cell_width = 0;
    for (size_t i = first; i < count && i < memory->element + WIDTH_SAMPLE; i++) {
        int width = (int)strlen(element_text(ui, region, i, NULL).text) + 1;
        memory->cell_width = width > memory->cell_width ? width : memory->cell_width;
    }
    memory->columns = 1;
    while (memory->margin + 2 * (int)memory->columns * memory->cell_width <= box.width &&
           memory->columns < 16)
        memory->columns *= 2;
    size_t row = memory->element / memory->columns;
    if (row < memory->first_row)
        memory->first_row = row;
    if (row >= memory->first_row + height)
        memory->first_row = row + 1 - height;
}

static void draw_numbers(tui *ui, tui_box box, const cli_region *region) {
    const tui_memory *memory = &ui->memory;
    fit_numbers(ui, box, region);
    size_t index = memory->first_row * memory->columns, count = region->layout.count;
    for (int row = 0; row < box.height && index < count; row++) {
        tui_pen pen = tui_row(box, row);
        tui_print(&pen, TUI_LABEL, "%*s ", memory->margin - 1,
                  cli_index_text(&region->layout, index).text);
        for (size_t end = index + memory->columns; index < end && index < count; index++) {
            bool changed = false, chosen = ui->pane == TUI_MEMORY && index == memory->element;
            cli_short_text text = element_text(ui, region, index, &changed);
            tui_style style = changed ? TUI_CHANGED : TUI_PLAIN;
            tui_print(&pen, chosen ? TUI_SELECTED : style, "%*s", memory->cell_width - 1,
                      text.text);
            tui_print(&pen, style, "%s", changed ? "*" : " ");
        }
    }
}

static void draw(tui *ui, tui_box box, lw_bytes *title) {
    tui_memory *memory = &ui->memory;
    cli_region region;
    if (!find_region(ui, &region)) {
        lw_bytes_puts(title, "No memory");
        return;
    }

    if (shows_picture(ui, &region))
        tui_draw_picture(box, &region.layout, region.data, memory->element, &memory->view);
    else
        draw_numbers(ui, box, &region);
    lw_bytes_printf(title, "%s%s = %s", region.name,
                    cli_index_text(&region.layout, memory->element).text,
                    element_text(ui, &region, memory->element, NULL).text);
}

static size_t moved(size_t index, double distance, size_t count) {
    return (size_t)fmin(fmax((double)index + distance, 0), (double)(count - 1));
}

static void move(tui *ui, int columns, int rows) {
    tui_memory *memory = &ui->memory;
    cli_region region;
    if (!find_region(ui, &region))
        return;
    if (!shows_picture(ui, &region)) {
        double distance = columns + rows * (double)memory->columns;
        memory->element = moved(memory->element, distance, region.layout.count);
        return;
    }
    size_t channels = tui_channel_count(&region.layout), width = region.layout.shape[1];
    size_t pixel = memory->element / channels;
    double stride = fmax(floor(memory->view.pixels_per_dot), 1);
    size_t y = moved(pixel / width, rows * stride, region.layout.shape[0]);
    size_t x = moved(pixel % width, columns * stride, width);
    memory->element = (y * width + x) * channels + memory->element % channels;
}

static void click(tui *ui, int column, int row) {
    tui_memory *memory = &ui->memory;
    cli_region region;
    if (!find_region(ui, &region))
        return;
    if (shows_picture(ui, &region)) {
        if (tui_pixel_at(&region.layout, &memory->view, column, row, &memory->element))
            tui_handle(ui, (tui_event){.key = '\n'});
    } else if (memory->cell_width) {
        int cell =
            tui_clamp((column - memory->margin) / memory->cell_width, 0, (int)memory->columns - 1);
        memory->element =
            moved((memory->first_row + (size_t)row) * memory->columns, cell, region.layout.count);
    }
}

static bool chosen(tui *ui, lw_location *location) {
    cli_region region;
    if (!find_region(ui, &region))
        return false;
    *location = cli_region_element(&region, ui->memory.element);
    return true;
}

const tui_pane tui_memory_pane = {
    "Enter history y why m next +/- magnify z zoom", draw, move, click, NULL, chosen};
