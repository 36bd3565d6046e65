/* What `print` shows: a number, an array, or a grid of lanes. */
#include "cli/debug/expression.h"

enum { MOST_LANES = 64, LARGEST_COPY = 1 << 20, MOST_FORMATTED = 1024, MOST_GRIDS = 32 };

typedef struct cell {
    cli_short_text text;
    bool inactive, changed;
} cell;

/* Without colour too, an inactive lane is told by its brackets and a change by its star. */
static void print_cell(const cli_debug *debug, const cell *one, size_t width, lw_bytes *out) {
    lw_bytes_fill(out, ' ', width - strlen(one->text.text));
    const char *text = one->text.text;
    cli_short_text marked = one->inactive ? cli_short_printf("(%s)", text)
                                          : cli_short_printf(" %s%c", text, " *"[one->changed]);
    cli_debug_put(debug,
                  one->inactive  ? CLI_DIM
                  : one->changed ? CLI_CHANGED
                                 : NULL,
                  marked.text, out);
}

static void print_cells(const cli_debug *debug, const cell *cells, size_t count, lw_bytes *out) {
    size_t width = 0, across = 16;
    for (size_t i = 0; i < count; i++)
        width = LW_MAX(width, strlen(cells[i].text.text));
    int label = (int)strlen(cli_short_printf("  [%zu]", LW_MAX(count, 16)).text);
    while (across > 1 &&
           (size_t)label + 1 + across * (width + 2) > (debug->columns ? debug->columns : 80))
        across /= 2;
    for (size_t i = 0; i < count; i++) {
        if (i % across == 0)
            cli_debug_put(debug, CLI_DIM,
                          cli_short_printf("%*s ", label, cli_short_printf("[%zu]", i).text).text,
                          out);
        print_cell(debug, &cells[i], width, out);
        if (i % across == across - 1 || i + 1 == count) {
            lw_bytes_truncate(out, out->size - (out->data[out->size - 1] == ' '));
            lw_bytes_putc(out, '\n');
        }
    }
}

static void print_pending(cli_debug *debug, const cli_value *value, lw_bytes *out) {
    const lw_pending_load *load =
        value->has_location ? cli_debug_pending(debug, &value->location) : NULL;
    if (!load)
        return;
    lw_bytes_puts(out, " (pending load from ");
    cli_debug_print_place(debug, load->pc, out);
    lw_bytes_putc(out, ')');
}

/* Active lanes decide, since the others often hold something older. */
static char guess_for_lanes(const cli_value *values, const lw_wave_info *wave) {
    uint64_t bits[MOST_LANES];
    size_t count = 0;
    for (uint32_t lane = 0; lane < wave->lanes; lane++)
        if (!wave->active_lanes || (wave->active_lanes >> lane & 1))
            bits[count++] = values[lane].bits;
    return cli_guess_format(bits, count, lw_type_size(values->layout.type));
}

static void print_grid(cli_debug *debug, const cli_value *values, const lw_wave_info *wave,
                       const char *title, char format, bool brief, lw_bytes *out) {
    bool guessed = !format && values->raw && !values->layout.rank;
    if (guessed)
        format = guess_for_lanes(values, wave);
    cell cells[MOST_LANES] = {0};
    bool alike = true, changed = false;
    for (uint32_t lane = 0; lane < wave->lanes; lane++) {
        const cli_value *value = &values[lane];
        cells[lane] =
            (cell){cli_value_text(value, value->bits, format), !(wave->active_lanes >> lane & 1),
                   value->has_location && cli_debug_changed(debug, &value->location)};
        if (value->missing)
            cells[lane].text = cli_short_printf("?");
        alike &= value->bits == values->bits;
        changed |= cells[lane].changed;
    }
    cli_debug_put(debug, CLI_BOLD, title, out);
    if (guessed && format == 'f')
        lw_bytes_printf(out, " as %s",
                        lw_type_name(cli_float_type(lw_type_size(values->layout.type))));
    print_pending(debug, values, out);
    if (brief && alike) {
        lw_bytes_printf(out, " = %s%s in every lane\n", cells->text.text, changed ? "*" : "");
        return;
    }
    lw_bytes_puts(out, " =\n");
    print_cells(debug, cells, wave->lanes, out);
}

/* A lane in which the expression has no value, as past a buffer's end, shows `?`. */
static lw_status print_lanes(cli_debug *debug, const cli_expression *expression,
                             const cli_value *focused, const char *title, char format, bool brief,
                             lw_report *report, lw_bytes *out) {
    lw_wave_info wave;
    if (!cli_debug_focused(debug, &wave))
        return cli_refuse_missing(debug, report);
    bool is_large = cli_layout_size(&focused->layout) > sizeof focused->bits;
    if (is_large && (focused->layout.rank > 1 || focused->layout.count > MOST_GRIDS))
        return cli_refuse(report, "`%s` is a large array in each lane; give an index", title);
    for (size_t part = 0; part < (is_large ? focused->layout.count : 1); part++) {
        cli_value values[MOST_LANES] = {0};
        for (uint32_t lane = 0; lane < wave.lanes; lane++) {
            cli_value *value = &values[lane];
            if (cli_expression_evaluate(expression, wave.id, lane, NULL, value) != LW_OK) {
                *value = (cli_value){.layout = cli_scalar_layout(LW_TYPE_U32), .missing = true};
            } else if (is_large) {
                *value = cli_value_part(value, part);
                value->missing = cli_value_load(debug, value, NULL) != LW_OK;
            }
        }
        lw_location named = values[debug->lane].location;
        named.lane = LW_ANY_LANE;
        cli_short_text name = is_large ? cli_debug_location_text(debug, wave.pc, &named)
                                       : cli_short_printf("%s", title);
        print_grid(debug, values, &wave, name.text, format, brief, out);
    }
    return LW_OK;
}

static void print_formatted(const cli_debug *debug, const cli_value *array, const void *data,
                            char format, lw_bytes *out) {
    size_t count = LW_MIN(array->layout.count, MOST_FORMATTED);
    cli_value element = {.layout = cli_scalar_layout(array->layout.type), .raw = array->raw};
    cell *cells = lw_allocate(count, sizeof *cells);
    uint64_t bits[MOST_FORMATTED];
    for (size_t i = 0; i < count; i++)
        bits[i] = cli_element(element.layout.type, data, i);
    if (!format && array->raw && count > 16)
        format = cli_guess_format(bits, count, lw_type_size(element.layout.type));
    for (size_t i = 0; i < count; i++)
        cells[i].text = cli_value_text(&element, bits[i], format);
    if (count <= 16) {
        for (size_t i = 0; i < count; i++)
            lw_bytes_printf(out, "%s%s", i ? " " : " [", cells[i].text.text);
        lw_bytes_puts(out, count ? "]\n" : " []\n");
    } else {
        lw_bytes_putc(out, '\n');
        print_cells(debug, cells, count, out);
    }
    if (count < array->layout.count)
        lw_bytes_printf(out, "  and %zu more\n", array->layout.count - count);
    free(cells);
}

static lw_status print_array(cli_debug *debug, const cli_value *array, const char *title,
                             char format, lw_report *report, lw_bytes *out) {
    size_t size = cli_layout_size(&array->layout);
    const cli_buffer *buffer = cli_debug_buffer_at(debug, &array->location);
    size_t offset = buffer ? array->location.address - lw_buffer_address(buffer->memory) : 0;
    lw_bytes copy = {0};
    const uint8_t *data = NULL;
    if (buffer && size <= cli_layout_size(&buffer->layout) - offset) {
        data = (const uint8_t *)lw_buffer_data(buffer->memory) + offset;
    } else if (size <= LARGEST_COPY) {
        lw_bytes_fill(&copy, 0, size);
        data = lw_debug_read(debug->engine, &array->location, copy.data) ? copy.data : NULL;
    }
    if (data) {
        lw_bytes_puts(out, title);
        print_pending(debug, array, out);
        lw_bytes_puts(out, " =");
        if (format || array->raw || (array->layout.rank == 1 && array->layout.count <= 16)) {
            print_formatted(debug, array, data, format, out);
        } else {
            lw_bytes_printf(out, " %s\n", cli_layout_text(&array->layout).text);
            cli_print_array(&array->layout, data, out);
        }
    }
    lw_bytes_free(&copy);
    return data ? LW_OK : cli_refuse(report, "`%s` runs past the end of its memory", title);
}

static void print_number(cli_debug *debug, const cli_value *value, const char *title, char format,
                         lw_bytes *out) {
    lw_wave_info wave;
    lw_bytes_puts(out, title);
    if (value->has_location && value->location.storage == LW_IN_VECTOR &&
        cli_debug_focused(debug, &wave) && !(wave.active_lanes >> value->location.lane & 1))
        lw_bytes_puts(out, " (inactive)");
    print_pending(debug, value, out);
    lw_bytes_printf(out, " = %s", cli_value_text(value, value->bits, format).text);
    lw_place place = lw_symbols_place(debug->symbols, value->bits);
    if (place.symbol && (format == 'a' || (!format && value->is_address)))
        lw_bytes_printf(out, " <%s+%" PRIu64 ">", place.symbol, place.offset);
    lw_bytes_putc(out, '\n');
}

lw_status cli_debug_print_titled(cli_debug *debug, const char *text, const char *title, char format,
                                 bool brief, lw_report *report, lw_bytes *out) {
    cli_expression *expression = NULL;
    cli_value value;
    lw_status status =
        cli_expression_parse(debug, debug->launch, cli_debug_pc(debug), text, report, &expression);
    if (status == LW_OK)
        status = cli_expression_evaluate(expression, debug->wave, debug->lane, report, &value);
    if (status == LW_OK && value.missing)
        status = cli_refuse_missing(debug, report);
    else if (status == LW_OK && value.per_lane)
        status = print_lanes(debug, expression, &value, title, format, brief, report, out);
    else if (status == LW_OK && cli_layout_size(&value.layout) > sizeof value.bits)
        status = print_array(debug, &value, title, format, report, out);
    else if (status == LW_OK)
        print_number(debug, &value, title, format, out);
    cli_expression_free(expression);
    return status;
}

lw_status cli_debug_print(cli_debug *debug, const char *text, char format, lw_report *report,
                          lw_bytes *out) {
    return cli_debug_print_titled(debug, text, text, format, false, report, out);
}
