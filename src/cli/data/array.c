#include "cli/data/array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/float_format.h"
#include "cli/options.h"

cli_layout cli_scalar_layout(lw_type type) {
    return (cli_layout){.type = type, .count = 1};
}

bool cli_add_dimension(cli_layout *layout, uint64_t length) {
    if (layout->rank == CLI_MAX_RANK ||
        __builtin_mul_overflow(layout->count, length, &layout->count))
        return false;
    layout->shape[layout->rank++] = length;
    return layout->count <= PTRDIFF_MAX / sizeof(uint64_t);
}

size_t cli_layout_size(const cli_layout *layout) {
    return layout->count * lw_type_size(layout->type);
}

static cli_short_text bracketed(const char *prefix, const size_t *numbers, size_t count) {
    lw_bytes text = {0};
    for (size_t i = 0; i < count; i++)
        lw_bytes_printf(&text, "%s%zu", i ? "," : "", numbers[i]);
    cli_short_text result;
    snprintf(result.text, sizeof result.text, "%s[%s]", prefix, lw_bytes_text(&text));
    lw_bytes_free(&text);
    return result;
}

cli_short_text cli_layout_text(const cli_layout *layout) {
    return bracketed(lw_type_name(layout->type), layout->shape, layout->rank);
}

cli_short_text cli_index_text(const cli_layout *layout, size_t index) {
    size_t indices[CLI_MAX_RANK];
    for (size_t axis = layout->rank; axis-- > 0; index /= layout->shape[axis])
        indices[axis] = index % layout->shape[axis];
    return bracketed("", indices, layout->rank);
}

bool cli_is_float(lw_type type) {
    return type >= LW_TYPE_F16 && type <= LW_TYPE_F64;
}

bool cli_is_signed(lw_type type) {
    return type >= LW_TYPE_I8 && type <= LW_TYPE_I64;
}

static unsigned width_of(lw_type type) {
    return 8 * (unsigned)lw_type_size(type);
}

uint64_t cli_element(lw_type type, const void *data, size_t index) {
    uint64_t element = 0;
    size_t size = lw_type_size(type);
    memcpy(&element, (const uint8_t *)data + index * size, size);
    return element;
}

uint64_t cli_element_from_double(lw_type float_type, double value) {
    switch (float_type) {
    case LW_TYPE_F16: return lw_f16_from_double(value);
    case LW_TYPE_BF16: return lw_bf16_from_double(value);
    case LW_TYPE_F32: return lw_f32_bits((float)value);
    default: return lw_f64_bits(value);
    }
}

double cli_element_value(lw_type type, uint64_t element) {
    switch (type) {
    case LW_TYPE_F16: return lw_f16_to_double((uint16_t)element);
    case LW_TYPE_BF16: return lw_bf16_to_double((uint16_t)element);
    case LW_TYPE_F32: return lw_f32_from_bits((uint32_t)element);
    case LW_TYPE_F64: return lw_f64_from_bits(element);
    default:
        return cli_is_signed(type) ? (double)lw_sign_extend(element, width_of(type))
                                   : (double)element;
    }
}

/* Going through a double would round a single twice. */
static uint64_t read_float(lw_type type, const char *text, char **end) {
    return type == LW_TYPE_F32 ? lw_f32_bits(strtof(text, end))
                               : cli_element_from_double(type, strtod(text, end));
}

static cli_short_text float_text(lw_type type, uint64_t element) {
    cli_short_text result = {"nan"};
    double value = cli_element_value(type, element);
    if (isnan(value))
        return result;
    if (value == trunc(value) && fabs(value) < 1e16) {
        snprintf(result.text, sizeof result.text, "%.0f", value);
        return result;
    }
    /* %g drops trailing zeros, so the search can start at the digits that the type always holds. */
    int digits = type == LW_TYPE_F64 ? 15 : type == LW_TYPE_F32 ? 6 : 1;
    do
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    while (digits++ < 17 && read_float(type, result.text, NULL) != element);
    return result;
}

cli_short_text cli_element_text(lw_type type, uint64_t element) {
    if (cli_is_float(type))
        return float_text(type, element);
    cli_short_text result;
    if (cli_is_signed(type))
        snprintf(result.text, sizeof result.text, "%" PRId64,
                 lw_sign_extend(element, width_of(type)));
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64, element);
    return result;
}

static const char *parse_float(lw_type type, lw_span text, uint64_t *element) {
    lw_bytes copy = {0};
    lw_bytes_append(&copy, text.start, lw_span_length(text));
    const char *start = lw_bytes_text(&copy);
    char *end = NULL;
    *element = read_float(type, start, &end);
    bool whole = end != start && !*end;
    bool overflowed = isinf(cli_element_value(type, *element)) && !strcasestr(start, "inf");
    lw_bytes_free(&copy);
    return !whole ? "is not a number" : overflowed ? "is out of range" : NULL;
}

const char *cli_parse_element(lw_type type, lw_span text, uint64_t *element) {
    if (cli_is_float(type))
        return parse_float(type, text, element);
    uint64_t value = 0;
    if (!cli_parse_integer(text, &value)) {
        bool too_large =
            !parse_float(LW_TYPE_F64, text, &value) && fabs(lw_f64_from_bits(value)) >= 0x1p63;
        return too_large ? "is out of range" : "is not a whole number";
    }
    unsigned width = width_of(type);
    *element = value & lw_low_bits(width);
    /* A signed type takes a bit pattern, such as 0xffffffff, as well as its own range. */
    bool is_pattern = lw_span_length(text) > 2 && !lw_is_digit(text.start[1]);
    bool fits = value <= lw_low_bits(cli_is_signed(type) && !is_pattern ? width - 1 : width);
    if (*text.start == '-' && value)
        fits = cli_is_signed(type) && (uint64_t)lw_sign_extend(value, width) == value;
    return fits ? NULL : "is out of range";
}
