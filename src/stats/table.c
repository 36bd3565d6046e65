/* Statistics as text. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bits.h"
#include "stats/stats.h"

enum { PLACE, EXECUTIONS, LANES, TRANSACTIONS, LEAST, CONFLICTS, COLUMNS };

/* What does not apply is empty. */
typedef struct row {
    char cells[COLUMNS][24];
} row;

static const row heading = {{"line", "executions", "lanes", "transactions", "least", "conflicts"}};

static void set_number(row *to, unsigned column, uint64_t number) {
    snprintf(to->cells[column], sizeof to->cells[column], "%" PRIu64, number);
}

static row make_row(const lw_stats_line *line) {
    const lw_counts *counts = &line->counts;
    row made = {{"total"}};
    if (line->place.line)
        set_number(&made, PLACE, line->place.line);
    else if (line->place.symbol)
        snprintf(made.cells[PLACE], sizeof made.cells[PLACE], "+0x%" PRIx64, line->place.offset);
    set_number(&made, EXECUTIONS, counts->executions);
    /* Rounded down, so that 100% means every lane. */
    unsigned percent = (unsigned)(counts->active_lanes * 100 / LW_MAX(counts->lanes, 1));
    bool scant = counts->active_lanes && !percent;
    if (counts->lanes)
        snprintf(made.cells[LANES], sizeof made.cells[LANES], "%s%u%%", scant ? "<" : "",
                 scant ? 1 : percent);
    if (counts->transactions) {
        set_number(&made, TRANSACTIONS, counts->transactions);
        set_number(&made, LEAST, counts->least_transactions);
    }
    if (counts->bank_turns)
        set_number(&made, CONFLICTS, counts->bank_conflicts);
    return made;
}

static void widen(int *widths, const row *to_fit) {
    for (unsigned i = 0; i < COLUMNS; i++)
        if (to_fit->cells[i][0])
            widths[i] =
                LW_MAX(widths[i], (int)LW_MAX(strlen(to_fit->cells[i]), strlen(heading.cells[i])));
}

static void put_row(const int *widths, const row *cells, const char *text, lw_bytes *out) {
    for (unsigned i = 0; i < COLUMNS; i++)
        if (widths[i])
            lw_bytes_printf(out, "%*s  ", widths[i], cells->cells[i]);
    lw_bytes_puts(out, text ? text + strspn(text, " \t") : "");
    while (lw_is_space((char)out->data[out->size - 1]))
        lw_bytes_truncate(out, out->size - 1);
    lw_bytes_putc(out, '\n');
}

static void put_occupancy(const lw_occupancy *fit, lw_bytes *out) {
    lw_bytes_printf(out, "occupancy: %u of %u waves on a SIMD", fit->waves, fit->most_waves);
    if (fit->limit)
        lw_bytes_printf(out, ", limited by %s", fit->limit);
    lw_bytes_printf(out,
                    "\nallotted: %u vector registers a wave, %u bytes of shared memory a group\n",
                    fit->vector_registers, fit->shared_bytes);
}

void lw_stats_format(const lw_stats *stats, lw_bytes *out) {
    if (!stats->kernel)
        return;
    int widths[COLUMNS] = {0};
    row total = make_row(&(lw_stats_line){.counts = stats->total});
    widen(widths, &total);
    for (size_t i = 0; i < stats->lines.count; i++) {
        row cells = make_row(&stats->lines.items[i]);
        widen(widths, &cells);
    }
    lw_bytes_printf(out, "kernel %s, %" PRIu64 " wave%s\n", stats->kernel, stats->waves,
                    stats->waves == 1 ? "" : "s");
    const char *part = NULL;
    for (size_t i = 0; i < stats->lines.count; i++) {
        const lw_stats_line *line = &stats->lines.items[i];
        const char *own_part = line->place.line ? line->place.file : line->place.symbol;
        if (!part || strcmp(part, own_part) != 0)
            put_row(widths, &heading, own_part, out);
        part = own_part;
        row cells = make_row(line);
        put_row(widths, &cells, line->place.text, out);
    }
    put_row(widths, &total, NULL, out);
    put_occupancy(&stats->occupancy, out);
}
