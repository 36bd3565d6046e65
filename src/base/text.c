#include "base/text.h"

enum { BYTE_ORDER_MARK = 0xfeff, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00 };

static uint32_t unit_at(const char *at, bool big_endian) {
    return (uint32_t)(uint8_t)at[big_endian] | (uint32_t)(uint8_t)at[!big_endian] << 8;
}

static bool is_utf16(lw_span text, bool big_endian) {
    if (lw_span_length(text) < 4 || lw_span_length(text) % 2)
        return false;
    uint32_t first = unit_at(text.start, big_endian);
    return first == BYTE_ORDER_MARK ||
           (first && first < 0x80 && unit_at(text.start + 2, big_endian) - 1 < 0x7f);
}

static void put_character(lw_bytes *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    lw_bytes_putc(out, (char)(leads[more] | code >> 6 * more));
    while (more--)
        lw_bytes_putc(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

static void decode_utf16(lw_span text, bool big_endian, lw_bytes *out) {
    for (const char *at = text.start; at < text.end; at += 2) {
        uint32_t code = unit_at(at, big_endian);
        uint32_t next = at + 2 < text.end ? unit_at(at + 2, big_endian) : 0;
        if (code - HIGH_SURROGATE < 0x400 && next - LOW_SURROGATE < 0x400) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
            at += 2;
        }
        if (code != BYTE_ORDER_MARK)
            put_character(out, code);
    }
}

/* The first CR that ends a line by itself, or NULL. */
static const char *lone_return(const char *at, const char *end) {
    while (at < end && (at = memchr(at, '\r', (size_t)(end - at)))) {
        if (at + 1 == end || at[1] != '\n')
            return at;
        at += 2;
    }
    return NULL;
}

lw_span lw_plain_text(lw_span text, lw_bytes *storage) {
    bool big_endian = is_utf16(text, true);
    if (big_endian || is_utf16(text, false))
        decode_utf16(text, big_endian, storage);
    else if (lone_return(text.start, text.end))
        lw_bytes_append(storage, text.start, lw_span_length(text));
    else
        return text;
    text = (lw_span){lw_bytes_text(storage), lw_bytes_text(storage) + storage->size};
    for (const char *at = text.start; (at = lone_return(at, text.end));)
        storage->data[at - text.start] = '\n';
    return text;
}

int32_t lw_first_character(lw_span text) {
    uint8_t lead = lw_span_empty(text) ? 0xff : (uint8_t)*text.start;
    if (lead < 0x80)
        return lead;
    int more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (lead < 0xc2 || lead > 0xf4 || lw_span_length(text) <= (size_t)more)
        return -1;
    int32_t code = lead & (0x3f >> more);
    for (int i = 1; i <= more; i++) {
        if (((uint8_t)text.start[i] & 0xc0) != 0x80)
            return -1;
        code = code << 6 | (text.start[i] & 0x3f);
    }
    return code;
}
