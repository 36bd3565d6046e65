/* Numbers and locations as text. */
#include "cli/debug/expression.h"

#include <math.h>

/* The magnitudes that kernels mostly compute with; no count or offset has such bits. */
static bool looks_like_float(uint64_t bits, size_t size) {
    double magnitude = fabs(cli_element_value(cli_float_type(size), bits));
    return size >= 4 && magnitude > 1e-12 && magnitude < 1e12;
}

char cli_guess_format(const uint64_t *bits, size_t count, size_t size) {
    enum { LEAST_COUNT = -(1 << 20) };
    bool floats = true, counts = true, negative = false, zeros = true;
    for (size_t i = 0; i < count; i++) {
        int64_t integer = size < 4 ? (int64_t)bits[i] : lw_sign_extend(bits[i], 8 * (unsigned)size);
        floats &= !bits[i] || looks_like_float(bits[i], size);
        counts &= integer > LEAST_COUNT && integer <= INT32_MAX;
        zeros &= !integer;
        negative |= integer < 0;
    }
    return (char)(floats && !zeros ? 'f' : !counts ? 'x' : negative ? 'd' : 'u');
}

static cli_short_text binary_text(uint64_t bits) {
    cli_short_text result = {"0"};
    size_t length = 0;
    for (int bit = bits ? 63 - __builtin_clzll(bits) : 0; bit >= 0; bit--)
        result.text[length++] = (char)('0' + (bits >> bit & 1));
    return result;
}

static cli_short_text halves_text(uint64_t bits, size_t size) {
    cli_short_text low = cli_element_text(LW_TYPE_F16, bits & 0xffff);
    if (size <= 2)
        return low;
    return cli_short_printf("%s,%s", low.text, halves_text(bits >> 16, size - 2).text);
}

static cli_short_text number_text(const cli_value *value, char format) {
    lw_type type = value->layout.type;
    size_t size = lw_type_size(type);
    uint64_t bits = value->bits;
    int64_t integer =
        cli_is_float(type) ? cli_value_integer(value) : lw_sign_extend(bits, 8 * (unsigned)size);
    switch (format) {
    case 'a':
    case 'x': return cli_short_printf("0x%" PRIx64, bits);
    case 'o': return cli_short_printf("%#" PRIo64, bits);
    case 't': return binary_text(bits);
    case 'h': return halves_text(bits, size);
    case 'd': return cli_short_printf("%" PRId64, integer);
    case 'u': return cli_short_printf("%" PRIu64, cli_is_float(type) ? (uint64_t)integer : bits);
    case 'c':
        return cli_short_printf("%u '%c'", (uint8_t)bits,
                                (uint8_t)bits >= ' ' && (uint8_t)bits <= '~' ? (char)bits : '.');
    case 'f': return cli_element_text(value->raw && size > 1 ? cli_float_type(size) : type, bits);
    default: return cli_element_text(type, bits);
    }
}

cli_short_text cli_value_text(const cli_value *value, uint64_t bits, char format) {
    cli_value number = {.layout = cli_scalar_layout(value->layout.type), .raw = value->raw};
    size_t size = lw_type_size(number.layout.type);
    if (value->layout.rank) {
        lw_bytes text = {0};
        for (size_t i = 0; i < value->layout.count && i * size < sizeof bits; i++)
            lw_bytes_printf(
                &text, "%s%s", i ? " " : "",
                cli_value_text(&number, cli_element(number.layout.type, &bits, i), format).text);
        cli_short_text result = cli_short_printf("[%s]", lw_bytes_text(&text));
        lw_bytes_free(&text);
        return result;
    }
    number.bits = bits;
    if (format || !(value->raw || value->is_address))
        return number_text(&number, format);
    char guess = (char)(value->is_address ? 'a' : cli_guess_format(&bits, 1, size));
    /* A scalar with its top bits set is a mask more often than a negative number. */
    if (guess == 'd' && value->has_location && value->location.storage == LW_IN_SCALAR)
        guess = 'x';
    cli_short_text text = number_text(&number, guess);
    /* A guessed float must not pass for an integer. */
    return guess == 'f' && !strpbrk(text.text, ".e") ? cli_short_printf("%s.0", text.text) : text;
}

void cli_value_take_type(cli_value *value, lw_type made) {
    if (!value->raw || value->layout.rank || !made ||
        lw_type_size(made) != lw_type_size(value->layout.type))
        return;
    value->raw = false;
    value->layout.type = made;
}

static cli_short_text register_text(cli_debug *debug, uint64_t pc, const lw_location *location) {
    lw_bytes text = {0};
    lw_named_location given;
    if (lw_symbols_given_name(debug->symbols, pc, location, &given) &&
        given.location.size <= LW_MAX(location->size, 4))
        lw_bytes_puts(&text, given.name);
    else
        lw_symbols_print_register(debug->symbols, location, &text);
    if (location->size == 2)
        lw_bytes_puts(&text, location->address % 4 ? ".h" : ".l");
    if (location->storage == LW_IN_VECTOR && location->lane != LW_ANY_LANE &&
        !strchr(lw_bytes_text(&text), ' '))
        lw_bytes_printf(&text, "[%u]", location->lane);
    cli_short_text result = cli_short_printf("%s", lw_bytes_text(&text));
    lw_bytes_free(&text);
    return result;
}

/* As few indices as pick out just these bytes. */
static cli_short_text element_text(const cli_buffer *buffer, const lw_location *location) {
    cli_layout outer = buffer->layout;
    size_t offset = location->address - lw_buffer_address(buffer->memory);
    size_t size = lw_type_size(outer.type);
    while (outer.rank > 1 && size < location->size &&
           size * outer.shape[outer.rank - 1] <= location->size &&
           offset % (size * outer.shape[outer.rank - 1]) == 0)
        size *= outer.shape[--outer.rank];
    cli_short_text index = cli_index_text(&outer, offset / size);
    if (offset % size == 0 && location->size > size && location->size % size == 0)
        return cli_short_printf("%s%s@%zu", buffer->name, index.text, location->size / size);
    if (offset % size)
        return cli_short_printf("%s%s+%zu", buffer->name, index.text, offset % size);
    return cli_short_printf("%s%s", buffer->name, index.text);
}

static cli_short_text word_text(const char *name, uint64_t offset) {
    if (offset % 4)
        return cli_short_printf("((u8*)%s)[%" PRIu64 "]", name, offset);
    return cli_short_printf("%s[%" PRIu64 "]", name, offset / 4);
}

static cli_short_text shared_text(cli_debug *debug, uint64_t address) {
    const lw_named_location *blocks = NULL;
    size_t count =
        lw_symbols_shared_blocks(debug->symbols, cli_debug_launch(debug)->launch.kernel, &blocks);
    for (size_t i = 0; i < count; i++)
        if (address - blocks[i].location.address < blocks[i].location.size)
            return word_text(blocks[i].name, address - blocks[i].location.address);
    return word_text("shared", address);
}

static cli_short_text global_text(cli_debug *debug, const lw_location *location) {
    const cli_buffer *buffer = cli_debug_buffer_at(debug, location);
    if (buffer)
        return element_text(buffer, location);
    uint32_t offset = 0;
    const lw_parameter *parameter =
        lw_symbols_parameter_at(cli_debug_launch(debug)->launch.kernel, location->address, &offset);
    if (parameter && parameter->name)
        return cli_short_printf("%s%s%s", parameter->kind == LW_ARGUMENT_VALUE ? "" : "&",
                                parameter->name,
                                location->size >= parameter->size ? ""
                                : parameter->size != 8            ? " (part)"
                                : offset                          ? " (high)"
                                                                  : " (low)");
    lw_label label;
    for (size_t i = 0; lw_symbols_label_at(debug->symbols, i, &label); i++)
        if (!label.in_code && location->address - label.address < label.size)
            return word_text(label.name, location->address - label.address);
    return cli_short_printf("*0x%" PRIx64, location->address);
}

cli_short_text cli_debug_location_text(cli_debug *debug, uint64_t pc, const lw_location *location) {
    switch (location->storage) {
    case LW_IN_GLOBAL: return global_text(debug, location);
    case LW_IN_SHARED: return shared_text(debug, location->address);
    case LW_IN_PRIVATE: return word_text("private", location->address);
    default: return register_text(debug, pc, location);
    }
}
