/* Data, a line at a time: pointers, zeros, strings, words and bytes. */
#include "dis/listing.h"

#include <inttypes.h>

#include "base/bits.h"
#include "object/link.h"

enum { WORDS_IN_LINE = 4, FEWEST_ZEROS = 16, SHORTEST_STRING = 4, LONGEST_STRING = 4096 };

static uint64_t print_reference(const lw_listing *listing, const lw_reference *reference) {
    uint32_t size = lw_relocation_size(reference->kind);
    lw_bytes_puts(listing->out, size == 8 ? ".quad " : ".long ");
    lw_listing_put_reference(listing, reference, listing->out);
    return size;
}

static uint64_t print_zeros(uint64_t count, lw_bytes *out) {
    lw_bytes_printf(out, ".zero %" PRIu64, count);
    return count;
}

static uint64_t count_zeros(const uint8_t *bytes, uint64_t size) {
    uint64_t count = 0;
    while (count < size && !bytes[count])
        count++;
    return count == size ? count : count & ~UINT64_C(3);
}

static bool is_text(uint8_t byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
}

/* With its closing zero; 0 if no string is here. */
static uint64_t measure_string(const uint8_t *bytes, uint64_t size) {
    uint64_t length = 0;
    while (length < LW_MIN(size, (uint64_t)LONGEST_STRING) && is_text(bytes[length]))
        length++;
    return length >= SHORTEST_STRING && length < size && !bytes[length] ? length + 1 : 0;
}

static uint64_t print_string(const uint8_t *bytes, uint64_t size, lw_bytes *out) {
    lw_bytes_puts(out, ".asciz \"");
    for (uint64_t i = 0; i + 1 < size; i++) {
        char c = (char)bytes[i];
        if (c < ' ' || c == '"' || c == '\\')
            lw_bytes_putc(out, '\\');
        lw_bytes_putc(out, (char)(c == '\n' ? 'n' : c == '\t' ? 't' : c));
    }
    lw_bytes_putc(out, '"');
    return size;
}

static uint64_t print_numbers(const uint8_t *bytes, uint64_t size, unsigned width, lw_bytes *out) {
    lw_bytes_puts(out, width == 1 ? ".byte " : ".long ");
    for (uint64_t i = 0; i < size; i += width) {
        lw_bytes_puts(out, i ? ", 0x" : "0x");
        lw_put_hex(out, width == 1 ? bytes[i] : lw_load32(bytes + i), width * 2);
    }
    return size;
}

static uint64_t print_bytes(const uint8_t *bytes, uint64_t at, uint64_t size, lw_bytes *out) {
    uint64_t zeros = count_zeros(bytes, size);
    if (zeros >= FEWEST_ZEROS)
        return print_zeros(zeros, out);
    uint64_t string = measure_string(bytes, size);
    if (string)
        return print_string(bytes, string, out);
    if (at % 4 || size < 4)
        return print_numbers(bytes, LW_MIN(size, 4 - at % 4), 1, out);
    return print_numbers(bytes, LW_MIN(size / 4, (uint64_t)WORDS_IN_LINE) * 4, 4, out);
}

void lw_walk_print_data(lw_walk *walk, uint64_t end) {
    lw_listing *listing = walk->listing;
    const lw_reference *reference = lw_walk_reference(walk);
    uint64_t at = walk->at;
    if (reference && reference->offset > at)
        end = LW_MIN(end, reference->offset);
    if (!listing->options.plain)
        lw_bytes_puts(listing->out, LW_INDENT);
    if (walk->section->type == LW_SECTION_ZEROS)
        walk->at += print_zeros(end - at, listing->out);
    else if (reference && reference->offset == at && reference->kind != LW_REL16)
        walk->at += print_reference(listing, reference);
    else
        walk->at += print_bytes(walk->section->bytes.data + at, at, end - at, listing->out);
    lw_bytes_putc(listing->out, '\n');
}
