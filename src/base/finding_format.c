/* A finding as the text that a user reads. */
#include <inttypes.h>

#include "base/bits.h"
#include "base/bytes.h"

/* Generated lines can be very long; this much is shown around the caret. */
enum { WIDEST_LINE = 200 };

typedef struct palette {
    const char *bold, *caret, *reset, *severity[3];
} palette;

static const palette colours = {
    "\033[1m", "\033[1;32m", "\033[0m", {"\033[1;31m", "\033[1;35m", "\033[1;36m"}};
static const palette no_colours = {"", "", "", {"", "", ""}};

static void put_heading(lw_bytes *out, const palette *style, const lw_place *place,
                        lw_severity severity, const char *message) {
    static const char *const names[] = {"error", "warning", "note"};
    lw_bytes_printf(out, "%s%s", style->bold, place->file ? place->file : "lanewise");
    if (place->line)
        lw_bytes_printf(out, ":%u:%u", place->line, LW_MAX(place->column, 1));
    else if (place->symbol)
        lw_bytes_printf(out, ":%s+0x%" PRIx64, place->symbol, place->offset);
    lw_bytes_printf(out, ": %s%s:%s %s", style->severity[severity], names[severity], style->reset,
                    message);
}

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static void put_source_line(lw_bytes *out, const palette *style, const lw_place *place) {
    const char *text = place->text;
    if (!text)
        return;
    size_t length = strlen(text);
    size_t caret = LW_MIN(place->column ? place->column - 1 : 0, length);
    size_t first = caret > WIDEST_LINE * 3 / 4 ? caret - WIDEST_LINE / 2 : 0;
    size_t end = LW_MIN(length, first + WIDEST_LINE);
    for (size_t i = first; i < end; i++) {
        bool control = (uint8_t)text[i] < ' ' && text[i] != '\t';
        lw_bytes_putc(out, (char)(control ? ' ' : text[i]));
    }
    lw_bytes_putc(out, '\n');
    if (!place->column)
        return;
    for (size_t i = first; i < caret; i++)
        if (!continues_character(text[i]))
            lw_bytes_putc(out, text[i] == '\t' ? '\t' : ' ');
    lw_bytes_printf(out, "%s^", style->caret);
    for (size_t i = caret + 1; i < LW_MIN(caret + place->length, end); i++)
        if (!continues_character(text[i]))
            lw_bytes_putc(out, '~');
    lw_bytes_printf(out, "%s\n", style->reset);
}

/* Such as "lanes 0-3, 7". */
static void put_lanes(lw_bytes *out, uint64_t lanes) {
    const char *separator = lanes & (lanes - 1) ? ", lanes " : ", lane ";
    while (lanes) {
        unsigned first = lw_first_bit(lanes);
        unsigned last = first;
        while (last < 63 && (lanes >> (last + 1) & 1))
            last++;
        lw_bytes_printf(out, "%s%u", separator, first);
        if (last > first)
            lw_bytes_printf(out, "-%u", last);
        lanes &= ~lw_low_bits(last + 1);
        separator = ", ";
    }
}

static void put_wave(lw_bytes *out, const lw_finding *finding) {
    const uint32_t *group = finding->wave.group;
    if (group[1] || group[2])
        lw_bytes_printf(out, "  in group (%u,%u,%u)", group[0], group[1], group[2]);
    else
        lw_bytes_printf(out, "  in group %u", group[0]);
    lw_bytes_printf(out, ", wave %u", finding->wave.wave);
    put_lanes(out, finding->lanes);
    if (finding->count > 1)
        lw_bytes_printf(out, "; %" PRIu64 " times in all", finding->count);
    lw_bytes_putc(out, '\n');
}

void lw_finding_format(const lw_finding *finding, bool colour, lw_bytes *out) {
    const palette *style = colour ? &colours : &no_colours;
    put_heading(out, style, &finding->place, finding->severity, finding->message);
    if (finding->id)
        lw_bytes_printf(out, " [%s]", finding->id);
    lw_bytes_putc(out, '\n');
    put_source_line(out, style, &finding->place);
    if (finding->has_wave)
        put_wave(out, finding);
    for (size_t i = 0; i < finding->note_count; i++) {
        const lw_note *note = &finding->notes[i];
        if (!note->place.file) {
            lw_bytes_printf(out, "  %s\n", note->message);
            continue;
        }
        put_heading(out, style, &note->place, LW_NOTE, note->message);
        lw_bytes_putc(out, '\n');
        put_source_line(out, style, &note->place);
    }
    if (finding->fix)
        lw_bytes_printf(out, "  %sfix:%s %s\n", style->bold, style->reset, finding->fix);
}
