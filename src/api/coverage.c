#include "base/report.h"
#include "isa/meaning.h"

enum { LINE_WIDTH = 80 };

/* Lists the rows from `first` on that have its reason, and crosses them out. */
static void list_group(lw_coverage_list *rows, size_t first, lw_bytes *out) {
    const char *reason = rows->items[first].refusal;
    lw_bytes_printf(out, "\n%s:", reason);
    size_t column = LINE_WIDTH;
    for (lw_coverage *row = rows->items + first; row < rows->items + rows->count; row++) {
        if (!row->refusal || strcmp(row->refusal, reason) != 0)
            continue;
        if (row->in_part || column + 1 + strlen(row->name) > LINE_WIDTH) {
            lw_bytes_puts(out, "\n ");
            column = 1;
        }
        lw_bytes_printf(out, " %s", row->name);
        column += 1 + strlen(row->name);
        row->refusal = NULL;
    }
    lw_bytes_putc(out, '\n');
}

static void list_coverage(const lw_chip *chip, lw_bytes *out) {
    lw_coverage_list rows = {0};
    chip->isa->meaning->cover((lw_target){chip, chip->isa->default_wave_size}, &rows);
    size_t count = 0;
    size_t running = 0;
    for (size_t i = 0; i < rows.count; i++) {
        count += !rows.items[i].in_part;
        running += !rows.items[i].refusal;
    }
    lw_bytes_printf(out, "%s: %zu of %zu instructions run. What follows exits with status 3.\n",
                    chip->name, running, count);
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i].refusal)
            list_group(&rows, i, out);
    LW_LIST_FREE(rows);
}

lw_status lw_explain_coverage(const char *target, lw_report *report, lw_bytes *out) {
    const lw_chip *chip;
    lw_bytes why = {0};
    lw_status status = lw_find_chip(lw_span_of(target ? target : ""), &chip, &why);
    if (status != LW_OK)
        lw_report_fail(report, status, NULL, "%s", lw_bytes_text(&why));
    else if (!chip->isa->meaning)
        status = lw_report_fail(report, LW_UNSUPPORTED, NULL, "no instruction of %s runs", target);
    else
        list_coverage(chip, out);
    lw_bytes_free(&why);
    return status;
}
