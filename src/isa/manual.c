#include "isa/manual.h"

#include <stdio.h>

#include "base/bits.h"

enum { MARGIN = 12, WIDTH = 80 };

void lw_put_paragraph(lw_bytes *out, const char *label, const char *text) {
    lw_bytes_printf(out, "  %-*s", MARGIN - 2, label);
    size_t column = MARGIN;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        if (column > MARGIN && column + 1 + length > WIDTH) {
            lw_bytes_printf(out, "\n%*s", MARGIN, "");
            column = MARGIN;
        } else if (column > MARGIN) {
            lw_bytes_putc(out, ' ');
            column++;
        }
        lw_bytes_append(out, text, length);
        column += length;
        text += length;
    }
    lw_bytes_putc(out, '\n');
}

void lw_name_bits(lw_bit_roles *roles, unsigned first, unsigned width, const char *name,
                  const char *value) {
    for (unsigned bit = first; bit < LW_MIN(first + width, LW_LONGEST_DRAWING); bit++) {
        if (!roles->names[bit]) {
            roles->names[bit] = name;
            roles->values[bit] = value;
        }
    }
}

static void draw_field(lw_bytes *out, uint32_t word, unsigned high, unsigned low, const char *name,
                       const char *value) {
    char range[24];
    lw_bytes_puts(out, "    ");
    for (unsigned bit = 32; bit-- > 0;)
        lw_bytes_putc(out, ".01"[bit > high || bit < low ? 0 : 1 + (word >> bit & 1)]);
    snprintf(range, sizeof range, high == low ? "%u" : "%u:%u", high, low);
    lw_bytes_printf(out, "  %-6s %-*s%s\n", range, value ? 11 : 0, name ? name : "unused",
                    value ? value : "");
}

void lw_draw_bits(lw_bytes *out, const uint8_t *code, uint32_t size, const lw_bit_roles *roles) {
    for (uint32_t at = 0; at < LW_MIN(size, LW_LONGEST_DRAWING / 8); at += 4) {
        uint32_t word = 0;
        memcpy(&word, code + at, LW_MIN(size - at, 4));
        lw_bytes_printf(out, "  word %u = 0x%08x\n", at / 4, word);
        const char *const *names = roles->names + 8 * at;
        const char *const *values = roles->values + 8 * at;
        for (unsigned end = 8 * LW_MIN(size - at, 4); end > 0;) {
            unsigned low = end - 1;
            while (low && names[low - 1] == names[low] && values[low - 1] == values[low])
                low--;
            draw_field(out, word, end - 1, low, names[low], values[low]);
            end = low;
        }
    }
}
