/* Buffer loads and stores that convert between a data format and registers. */
#include <math.h>

#include "isa/amd/lift/address.h"

typedef enum channel_kind { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, FLOAT } channel_kind;

typedef struct data_format {
    uint8_t bits[4]; /* of each channel, lowest first */
    channel_kind kind;
} data_format;

/* Formats are numbered from 1 through these layouts, and within each through its kinds. */
static data_format numbered_format(unsigned number) {
    enum {
        FLOATS = 1 << FLOAT,
        WORDS = 1 << UINT | 1 << SINT | FLOATS,
        INTEGERS = FLOATS - 1,
        UNSCALED = INTEGERS & ~(1 << USCALED | 1 << SSCALED)
    };
    static const struct {
        uint8_t bits[4], kinds;
    } layouts[] = {
        {{8}, INTEGERS},
        {{16}, INTEGERS | FLOATS},
        {{8, 8}, INTEGERS},
        {{32}, WORDS},
        {{16, 16}, INTEGERS | FLOATS},
        {{11, 11, 10}, FLOATS},
        {{10, 11, 11}, FLOATS},
        {{2, 10, 10, 10}, UNSCALED},
        {{10, 10, 10, 2}, INTEGERS},
        {{8, 8, 8, 8}, INTEGERS},
        {{32, 32}, WORDS},
        {{16, 16, 16, 16}, INTEGERS | FLOATS},
        {{32, 32, 32}, WORDS},
        {{32, 32, 32, 32}, WORDS},
    };
    data_format format = {0};
    for (size_t i = 0; i < LW_COUNT(layouts) && number; i++) {
        for (unsigned kinds = layouts[i].kinds; kinds; kinds &= kinds - 1) {
            if (--number)
                continue;
            memcpy(format.bits, layouts[i].bits, sizeof format.bits);
            format.kind = lw_first_bit(kinds);
            break;
        }
    }
    return format;
}

/* These functions take the format as a descriptor's last word has it: four selectors of three bits,
 * then its number. */
enum { SELECT_ONE = 1, SELECT_CHANNEL = 4, FORMAT_NUMBER = 12 };

static data_format format_in(uint64_t word) {
    return numbered_format(lw_bit_field(word, FORMAT_NUMBER, 6));
}

static unsigned bits_before(data_format format, unsigned channel) {
    unsigned bits = 0;
    while (channel--)
        bits += format.bits[channel];
    return bits;
}

static uint64_t element_bytes(uint64_t word, uint64_t b, uint64_t c, uint32_t unused) {
    (void)b, (void)c, (void)unused;
    return bits_before(format_in(word), 4) / 8;
}

static bool is_signed(channel_kind kind) {
    return kind == SNORM || kind == SSCALED || kind == SINT;
}

static bool is_integer(channel_kind kind) {
    return kind == UINT || kind == SINT;
}

/* Floats of 10 and 11 bits have no sign bit. */
static lw_float_format float_format(unsigned bits) {
    return bits == 32   ? LW_FORMAT_F32
           : bits == 16 ? LW_FORMAT_F16
                        : (lw_float_format){5, (uint8_t)(bits - 5)};
}

/* Narrowing an f32 truncates; everything else rounds to nearest. */
static uint32_t convert_float(uint32_t value, unsigned from, unsigned to) {
    if (from == to)
        return value;
    double real = lw_float_to_double(float_format(from), value);
    if (to < 16 && signbit(real))
        real = isnan(real) ? -real : 0;
    lw_rounding rounding = from == 32 ? LW_TOWARD_ZERO : LW_TO_NEAREST;
    return (uint32_t)lw_float_from_double(float_format(to), rounding, real);
}

static uint32_t from_channel(channel_kind kind, uint32_t raw, unsigned bits, unsigned width) {
    if (kind == FLOAT)
        return convert_float(raw, bits, width);
    int64_t number = is_signed(kind) ? lw_sign_extend(raw, bits) : raw;
    if (is_integer(kind))
        return lw_bit_field((uint64_t)number, 0, width);
    double real = (double)number;
    if (kind == UNORM || kind == SNORM)
        real = fmax(real / (double)lw_low_bits(bits - is_signed(kind)), -1);
    return (uint32_t)lw_float_from_double(float_format(width), LW_TO_NEAREST, real);
}

static uint32_t to_channel(channel_kind kind, uint32_t value, unsigned width, unsigned bits) {
    if (kind == FLOAT)
        return convert_float(value, width, bits);
    double most = (double)lw_low_bits(bits - is_signed(kind));
    double least = kind == SNORM ? -most : is_signed(kind) ? -most - 1 : 0;
    double real = kind == UINT   ? value
                  : kind == SINT ? (double)lw_sign_extend(value, width)
                                 : lw_float_to_double(float_format(width), value);
    if (kind == UNORM || kind == SNORM)
        real = nearbyint(real * most);
    return isnan(real) ? 0
                       : lw_bit_field((uint64_t)(int64_t)fmin(fmax(real, least), most), 0, bits);
}

/* No field of an element or of the registers crosses from `low` to `high`. */
static uint32_t field_of(uint64_t low, uint64_t high, unsigned first, unsigned count) {
    return lw_bit_field(first < 64 ? low : high, first % 64, count);
}

/* A conversion's parameter: which word it gives, and the registers' components and their width. */
#define SHAPE(word, count, width) ((word) | (count) << 8 | (width) << 16)

static uint32_t loaded_component(uint64_t low, uint64_t high, uint64_t word, unsigned component,
                                 unsigned width) {
    data_format format = format_in(word);
    unsigned selector = lw_bit_field(word, 3 * component, 3);
    if (selector == SELECT_ONE)
        return from_channel(is_integer(format.kind) ? UINT : USCALED, 1, 8, width);
    unsigned channel = selector % 4;
    unsigned bits = format.bits[channel];
    if (selector < SELECT_CHANNEL || !bits)
        return 0;
    return from_channel(format.kind, field_of(low, high, bits_before(format, channel), bits), bits,
                        width);
}

static uint64_t register_word(uint64_t low, uint64_t high, uint64_t word, uint32_t shape) {
    unsigned index = lw_bit_field(shape, 0, 8);
    if (shape >> 16 == 32)
        return loaded_component(low, high, word, index, 32);
    return loaded_component(low, high, word, 2 * index, 16) |
           loaded_component(low, high, word, 2 * index + 1, 16) << 16;
}

/* A channel takes the component that a load would bring it to, or zero. */
static uint64_t memory_word(uint64_t low, uint64_t high, uint64_t word, uint32_t shape) {
    data_format format = format_in(word);
    unsigned width = shape >> 16;
    uint32_t result = 0;
    for (unsigned channel = 0; channel < 4 && format.bits[channel]; channel++) {
        unsigned first = bits_before(format, channel);
        unsigned component = 0;
        while (component < 4 && lw_bit_field(word, 3 * component, 3) != SELECT_CHANNEL + channel)
            component++;
        if (first / 32 == lw_bit_field(shape, 0, 8) && component < lw_bit_field(shape, 8, 8))
            result |= to_channel(format.kind, field_of(low, high, component * width, width), width,
                                 format.bits[channel])
                      << first % 32;
    }
    return result;
}

/* The size of an element may be known only when the instruction runs. So there is an access for a
 * byte, one for a half and one for each word, and those that the format does not have get no lanes.
 */
static const struct {
    uint8_t first, bytes;
} pieces[] = {{0, 1}, {0, 2}, {0, 4}, {4, 4}, {8, 4}, {12, 4}};

typedef struct element_access {
    lw_amd_place place;
    lw_value format, bytes, in_range;
    unsigned components, width;
} element_access;

static element_access locate_element(lw_amd_lifter *l) {
    const char *name = l->opcode->name;
    element_access element = {.place = lw_amd_locate(l),
                              .format = lw_word(lw_amd_read(l, LW_AMD_BASE), 3),
                              .components = (unsigned)strlen(strrchr(name, '_') + 1),
                              .width = strstr(name, "_d16_") ? 16 : 32};
    if (l->opcode->family == LW_AMD_MTBUF) {
        enum { IDENTITY = 07654 };
        uint32_t number = lw_amd_field(l, LW_AMD_FORMAT);
        if (!numbered_format(number).bits[0])
            lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` has format %u, which buffers do not have",
                       l->opcode->mnemonic, number);
        element.format = lw_constant(number << FORMAT_NUMBER | IDENTITY);
    }
    element.bytes =
        lw_ir_call(l->ir, LW_U32, element_bytes, 0, element.format, LW_NO_VALUE, LW_NO_VALUE);
    element.in_range = lw_ir_ballot(l->ir, LW_GE, LW_U32, element.place.room, element.bytes);
    return element;
}

/* False if the format is known now, and has no such piece. */
static bool reach_piece(lw_amd_lifter *l, const element_access *element, size_t piece,
                        lw_address *address) {
    unsigned bytes = pieces[piece].bytes;
    lw_value used = lw_ir_test(l->ir, bytes < 4 ? LW_EQ : LW_GE, LW_U32, element->bytes,
                               lw_constant(pieces[piece].first + bytes));
    *address = lw_amd_reach(l, &element->place, pieces[piece].first, bytes);
    address->only = lw_ir_choose(l->ir, used, element->in_range, lw_amd_mask(l, 0));
    return address->only.kind != LW_CONSTANT;
}

static lw_value convert(lw_amd_lifter *l, lw_lane_function *function, const element_access *element,
                        const lw_value words[4], unsigned index) {
    lw_value low = lw_ir_pair(l->ir, words[0], words[1]);
    return lw_ir_call(l->ir, LW_U32, function, SHAPE(index, element->components, element->width),
                      low, lw_ir_pair(l->ir, words[2], words[3]), element->format);
}

static lw_value load_format(lw_amd_lifter *l) {
    element_access element = locate_element(l);
    lw_value words[4] = {lw_constant(0), lw_constant(0), lw_constant(0), lw_constant(0)};
    for (size_t piece = 0; piece < LW_COUNT(pieces); piece++) {
        lw_address address;
        lw_value *word = &words[pieces[piece].first / 4];
        if (reach_piece(l, &element, piece, &address))
            *word = lw_amd_op(l, LW_OR, *word, lw_ir_load(l->ir, &address));
    }
    lw_value results[4];
    unsigned count = (element.components * element.width + 31) / 32;
    for (unsigned i = 0; i < count; i++)
        results[i] = convert(l, register_word, &element, words, i);
    if (element.width == 16 && element.components == 3) {
        lw_amd_operand last = l->operands[LW_AMD_DST];
        last.code++;
        if (lw_amd_is_vgpr(last) && last.code < LW_AMD_CODES)
            results[1] = lw_amd_pack(l, results[1], lw_amd_read_half(l, last, true));
    }
    return lw_amd_loaded_data(l, lw_ir_join(l->ir, results, count));
}

static lw_value store_format(lw_amd_lifter *l) {
    element_access element = locate_element(l);
    lw_value data = lw_amd_stored_data(l);
    lw_value words[4];
    for (unsigned i = 0; i < 4; i++)
        words[i] = i < data.words ? lw_word(data, i) : lw_constant(0);
    for (size_t piece = 0; piece < LW_COUNT(pieces); piece++) {
        lw_address address;
        if (reach_piece(l, &element, piece, &address))
            lw_ir_store(l->ir, &address,
                        convert(l, memory_word, &element, words, pieces[piece].first / 4));
    }
    return LW_NO_VALUE;
}

const lw_amd_rule lw_amd_format_rules[] = {
    {"{,t}buffer_load_format_x{,y,yz,yzw}", load_format, LW_AMD_WHOLE},
    {"{,t}buffer_load_d16_format_xy{,z,zw}", load_format, LW_AMD_WHOLE},
    {"{,t}buffer_load_d16_format_x", load_format, LW_AMD_D16_LOW},
    {"buffer_load_d16_hi_format_x", load_format, LW_AMD_D16_HIGH},
    {"{,t}buffer_store_format_x{,y,yz,yzw}", store_format, LW_AMD_WHOLE},
    {"{,t}buffer_store_d16_format_xy{,z,zw}", store_format, LW_AMD_WHOLE},
    {"{,t}buffer_store_d16_format_x", store_format, LW_AMD_D16_LOW},
    {"buffer_store_d16_hi_format_x", store_format, LW_AMD_D16_HIGH},
    {0},
};
