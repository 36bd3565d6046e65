/* The contents of arrays that no file holds. */
#include "base/float_format.h"
#include "cli/data/spec.h"

/* Always filled whole, so that the loops have fixed lengths and the compiler vectorises them. */
typedef union piece {
    uint8_t u8[CLI_PIECE_SIZE];
    uint16_t u16[CLI_PIECE_SIZE / 2];
    uint32_t u32[CLI_PIECE_SIZE / 4];
    uint64_t u64[CLI_PIECE_SIZE / 8];
    float f32[CLI_PIECE_SIZE / 4];
    double f64[CLI_PIECE_SIZE / 8];
} piece;

#define FILL(array, value) \
    for (uint32_t i = 0; i < LW_COUNT(array); i++) \
    (array)[i] = (__typeof__(*(array)))(value)

static void fill_iota(piece *out, lw_type type, size_t first) {
    switch (type) {
    case LW_TYPE_U8:
    case LW_TYPE_I8: FILL(out->u8, first + i); break;
    case LW_TYPE_U16:
    case LW_TYPE_I16: FILL(out->u16, first + i); break;
    case LW_TYPE_U32:
    case LW_TYPE_I32: FILL(out->u32, (uint32_t)first + i); break;
    case LW_TYPE_F16:
    case LW_TYPE_BF16: FILL(out->u16, cli_element_from_double(type, (double)(first + i))); break;
    case LW_TYPE_F32: FILL(out->f32, (double)first + (int32_t)i); break;
    case LW_TYPE_F64: FILL(out->f64, (double)first + (int32_t)i); break;
    default: FILL(out->u64, first + i); break;
    }
}

/* SplitMix64's output function. */
static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Integers take any value. Floats are evenly spaced in [0, 1), as finely as the type allows. */
static void fill_random(piece *out, lw_type type, uint64_t *state) {
    uint64_t counter = *state;
    FILL(out->u64, scramble(counter += 0x9e3779b97f4a7c15));
    *state = counter;
    switch (type) {
    case LW_TYPE_F16: FILL(out->u16, lw_f16_from_double((out->u16[i] >> 5) * 0x1p-11)); break;
    case LW_TYPE_BF16: FILL(out->u16, lw_bf16_from_double((out->u16[i] >> 8) * 0x1p-8)); break;
    case LW_TYPE_F32: FILL(out->f32, (float)(int32_t)(out->u32[i] >> 8) * 0x1p-24F); break;
    case LW_TYPE_F64: FILL(out->f64, (double)(int64_t)(out->u64[i] >> 11) * 0x1p-53); break;
    default: break;
    }
}

static void send_listed(const cli_spec *spec, cli_sink *sink) {
    size_t pattern_size = spec->listed_count * lw_type_size(spec->layout.type);
    size_t repeats = LW_MIN(CLI_PIECE_SIZE / pattern_size + 1, spec->layout.count);
    lw_bytes block = {0};
    for (size_t i = 0; i < repeats; i++)
        lw_bytes_append(&block, spec->listed, pattern_size);
    size_t step = repeats * spec->listed_count;
    for (size_t first = 0; first < spec->layout.count; first += step)
        sink->put(sink, first, block.data, LW_MIN(step, spec->layout.count - first));
    lw_bytes_free(&block);
}

static void send_computed(const cli_spec *spec, uint64_t seed, cli_sink *sink) {
    piece elements = {0};
    uint64_t state = scramble(seed);
    size_t step = sizeof elements / lw_type_size(spec->layout.type);
    for (size_t first = 0; first < spec->layout.count; first += step) {
        if (spec->contents == CLI_IOTA)
            fill_iota(&elements, spec->layout.type, first);
        else if (spec->contents == CLI_RANDOM)
            fill_random(&elements, spec->layout.type, &state);
        sink->put(sink, first, &elements, LW_MIN(step, spec->layout.count - first));
    }
}

lw_status cli_send_spec(const cli_spec *spec, uint64_t seed, cli_sink *sink, lw_report *report) {
    if (spec->kind == CLI_SPEC_FILE)
        return cli_read_array(spec->name, sink, report);
    lw_status status = sink->begin(sink, &spec->layout, report);
    if (status == LW_OK && spec->contents == CLI_LISTED)
        send_listed(spec, sink);
    else if (status == LW_OK)
        send_computed(spec, spec->has_seed ? spec->seed : seed, sink);
    return status;
}
