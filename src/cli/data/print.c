#include "base/bits.h"
#include "cli/data/array.h"

/* NumPy's defaults. */
enum { SHOWN_WHOLE = 1000, EDGE_ITEMS = 3, LINE_WIDTH = 75 };

typedef struct printer {
    const cli_layout *layout;
    const void *data;
    lw_bytes *out;
    size_t line_start;
    size_t width; /* of the widest element so far */
} printer;

static void new_line(printer *print, size_t breaks, size_t indent) {
    lw_bytes_fill(print->out, '\n', breaks);
    print->line_start = print->out->size;
    lw_bytes_fill(print->out, ' ', indent);
}

static void separate(printer *print, size_t axis, size_t next_width) {
    size_t rank = print->layout->rank;
    size_t column = print->out->size - print->line_start;
    if (axis + 1 < rank)
        new_line(print, rank - axis - 1, axis + 1);
    else if (column + 1 + next_width + rank > LINE_WIDTH)
        new_line(print, 1, rank);
    else
        lw_bytes_putc(print->out, ' ');
}

static void print_element(printer *print, size_t index) {
    lw_type type = print->layout->type;
    cli_short_text element = cli_element_text(type, cli_element(type, print->data, index));
    print->width = LW_MAX(print->width, strlen(element.text));
    lw_bytes_printf(print->out, "%*s", (int)print->width, element.text);
}

/* `outer` is the row-major index among the dimensions before `axis`. */
static void print_axis(printer *print, size_t axis, size_t outer) {
    if (axis == print->layout->rank) {
        print_element(print, outer);
        return;
    }
    size_t length = print->layout->count ? print->layout->shape[axis] : 0;
    bool shortened = print->layout->count > SHOWN_WHOLE && length > 2 * EDGE_ITEMS;
    lw_bytes_putc(print->out, '[');
    for (size_t i = 0; i < length; i++) {
        if (shortened && i == EDGE_ITEMS) {
            separate(print, axis, strlen("..."));
            lw_bytes_puts(print->out, "...");
            i = length - EDGE_ITEMS;
        }
        if (i)
            separate(print, axis, print->width);
        print_axis(print, axis + 1, outer * length + i);
    }
    lw_bytes_putc(print->out, ']');
}

void cli_print_array(const cli_layout *layout, const void *data, lw_bytes *out) {
    size_t start = out->size;
    printer print = {layout, data, out, start, 0};
    /* A first pass finds the width of the columns. */
    print_axis(&print, 0, 0);
    lw_bytes_truncate(out, start);
    print.line_start = start;
    print_axis(&print, 0, 0);
    lw_bytes_putc(out, '\n');
}
