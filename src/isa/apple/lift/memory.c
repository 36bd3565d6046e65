/* Device, threadgroup and stack memory. */
#include <math.h>

#include "isa/apple/lift/lift.h"

enum { I8, I16, I32, F16, U8NORM, S8NORM, U16NORM, S16NORM, RGB10A2 };
enum { SRGBA8 = 10, RG11B10F = 12, RGB9E5 };

/* A load or a store: the mask picks elements of memory, and the registers lie together. */
typedef struct transfer {
    bool stores;
    unsigned format, mask;
    const lw_apple_operand *data;
    lw_address address;
} transfer;

static bool is_packed(unsigned format) {
    return format == RGB10A2 || format == RG11B10F || format == RGB9E5;
}

static unsigned element_size(unsigned format) {
    static const uint8_t sizes[RGB10A2] = {1, 2, 4, 2, 1, 1, 2, 2};
    return format < RGB10A2 ? sizes[format] : format == SRGBA8 ? 1 : 4;
}

static double normalized(uint64_t bits, unsigned width, bool is_signed) {
    double most = (double)lw_low_bits(width - is_signed);
    return is_signed ? fmax((double)lw_sign_extend(bits, width) / most, -1)
                     : lw_bit_field(bits, 0, width) / most;
}

static double component_of(uint64_t bits, unsigned format, unsigned component) {
    double level = normalized(bits, 8, false);
    switch (format) {
    case RGB10A2: return normalized(bits >> 10 * component, component == 3 ? 2 : 10, false);
    case SRGBA8:
        return component == 3     ? level
               : level <= 0.04045 ? level / 12.92
                                  : pow((level + 0.055) / 1.055, 2.4);
    case RG11B10F: /* each is the top of a positive half */
        return lw_float_to_double(LW_FORMAT_F16, component == 2
                                                     ? lw_bit_field(bits, 22, 10) << 5
                                                     : lw_bit_field(bits, 11 * component, 11) << 4);
    case RGB9E5:
        return ldexp(lw_bit_field(bits, 9 * component, 9), (int)lw_bit_field(bits, 27, 5) - 24);
    default: return normalized(bits, 8 * element_size(format), format % 2);
    }
}

/* Gives a single. */
static uint64_t unpack(uint64_t bits, uint64_t component, uint64_t unused, uint32_t format) {
    (void)unused;
    return lw_f32_bits((float)component_of(bits, format, component % 4));
}

static uint64_t normalize(uint64_t single, uint64_t unused, uint64_t also_unused, uint32_t format) {
    (void)unused, (void)also_unused;
    bool is_signed = format % 2;
    double value = lw_f32_from_bits((uint32_t)single);
    value = isnan(value) ? 0 : fmin(fmax(value, is_signed ? -1 : 0), 1);
    return (uint64_t)llrint(value * (double)lw_low_bits(8 * element_size(format) - is_signed));
}

static void load_part(const lw_apple_lifter *l, const transfer *t, const lw_apple_operand *part,
                      unsigned component, lw_value value) {
    if (t->format >= U8NORM)
        value = lw_apple_narrow(l, part,
                                lw_ir_call(l->ir, LW_U32, unpack, t->format, value,
                                           lw_constant(component), LW_NO_VALUE));
    lw_apple_write(l, part, value);
}

static lw_value stored_part(const lw_apple_lifter *l, const transfer *t,
                            const lw_apple_operand *part) {
    return t->format < U8NORM ? lw_apple_read(l, part, false)
                              : lw_ir_call(l->ir, LW_U32, normalize, t->format,
                                           lw_apple_read_float(l, part), LW_NO_VALUE, LW_NO_VALUE);
}

/* A packed load fills all its registers whatever the mask says, so the mask must name them all. */
static bool is_known(const transfer *t) {
    if (is_packed(t->format))
        return !t->stores && t->mask == (t->format == RGB10A2 ? 15 : 7);
    if (t->format >= RGB10A2)
        return !t->stores && t->mask && t->format == SRGBA8;
    return t->mask && (t->format != F16 || t->data->halves);
}

static void load_packed(const lw_apple_lifter *l, const transfer *t) {
    lw_address address = t->address;
    address.access.bytes = 4;
    lw_value word = lw_ir_load(l->ir, &address);
    for (unsigned i = 0; i < t->data->count; i++) {
        lw_apple_operand part = lw_apple_part(t->data, i);
        load_part(l, t, &part, i, word);
    }
}

/* Neighbouring words go in one access. */
static void move_runs(const lw_apple_lifter *l, const transfer *t) {
    unsigned size = element_size(t->format);
    for (unsigned rest = t->mask, done = 0; rest;) {
        unsigned first = lw_first_bit(rest);
        lw_apple_operand part = lw_apple_part(t->data, done);
        part.count = (uint16_t)(t->format == I32 ? lw_first_bit(~(rest >> first)) : 1);
        lw_address address = t->address;
        address.access.bytes = (uint8_t)(size * part.count);
        address.access.displacement += (int32_t)(size * first);
        if (t->stores)
            lw_ir_store(l->ir, &address, stored_part(l, t, &part));
        else
            load_part(l, t, &part, first, lw_ir_load(l->ir, &address));
        done += part.count;
        rest &= UINT32_MAX << (first + part.count);
    }
}

static void move_elements(const lw_apple_lifter *l, const transfer *t) {
    if (!is_known(t))
        lw_apple_refuse(l, "with this format or mask");
    else if (t->format == I32 && t->data->halves)
        lw_ir_stop(l->ir, LW_STOP_INVALID, "the format i32 needs 32-bit registers");
    else if (is_packed(t->format))
        load_packed(l, t);
    else
        move_runs(l, t);
}

static void join_wait_group(const lw_apple_lifter *l) {
    lw_ir_instruction(l->ir)->queue = (uint8_t)(LW_APPLE_FIRST_QUEUE + lw_apple_code(l, 30, 1));
}

/* `operands` are the base, the index and its sign. The base's bits below an element are ignored. */
static lw_address device_address(const lw_apple_lifter *l, const lw_apple_operand *operands,
                                 unsigned size, unsigned shift) {
    lw_address address = {.access = {.space = LW_GLOBAL}};
    uint32_t stride = size << LW_MIN(shift, 2);
    address.base = lw_ir_op2(l->ir, LW_AND, LW_U64, lw_apple_read(l, &operands[0], false),
                             lw_constant64(0 - (uint64_t)size));
    if (operands[1].kind == LW_APPLE_NUMBER)
        address.access.displacement = (int32_t)(operands[1].number * stride);
    else
        address.base =
            lw_ir_op3(l->ir, LW_MAD_WIDE, operands[2].number ? LW_U32 : LW_I32,
                      lw_apple_read(l, &operands[1], false), lw_constant(stride), address.base);
    join_wait_group(l);
    return address;
}

void lw_apple_lift_device(const lw_apple_lifter *l) {
    enum { CACHED = 4, COHERENT = 7 };
    const lw_apple_operand *operands = l->operands;
    transfer t = {lw_apple_code(l, 6, 1), (unsigned)operands[1].number,
                  (unsigned)operands[2].number, .data = &operands[3]};
    unsigned policy = lw_apple_code(l, 44, 3);
    if (!lw_apple_code(l, 26, 1) || lw_apple_code(l, 28, 2) || lw_apple_code(l, 50, 2) ||
        policy < CACHED) {
        lw_apple_refuse(l, "with these unknown bits");
        return;
    }
    t.address = device_address(l, &operands[4], element_size(t.format),
                               is_packed(t.format) ? 0 : (unsigned)operands[7].number);
    t.address.access.coherent = policy == COHERENT;
    move_elements(l, &t);
}

/* `operands` are a base in bytes and an index in elements. */
static lw_address threadgroup_address(const lw_apple_lifter *l, const lw_apple_operand *operands,
                                      unsigned size) {
    lw_address address = {.access = {.space = LW_SHARED},
                          .offset = lw_apple_read(l, &operands[0], false)};
    if (operands[1].kind == LW_APPLE_NUMBER)
        address.access.displacement = (int32_t)(operands[1].number * size);
    else
        address.offset = lw_apple_op(
            l, LW_ADD, address.offset,
            lw_apple_with(l, LW_SHL, lw_apple_read(l, &operands[1], false), lw_first_bit(size)));
    return address;
}

void lw_apple_lift_threadgroup(const lw_apple_lifter *l) {
    const lw_apple_operand *operands = l->operands;
    transfer t = {!lw_apple_code(l, 6, 1), (unsigned)operands[0].number,
                  (unsigned)operands[1].number, .data = &operands[2]};
    t.address = threadgroup_address(l, &operands[3], element_size(t.format));
    move_elements(l, &t);
}

/* The offset is in bytes. */
void lw_apple_lift_stack(const lw_apple_lifter *l) {
    bool stores = lw_apple_code(l, 7, 1);
    const lw_apple_operand *operands = l->operands;
    transfer t = {stores,
                  (unsigned)operands[stores ? 0 : 1].number,
                  lw_apple_code(l, 52, 4),
                  &operands[stores ? 5 : 0],
                  {.access = {.space = LW_PRIVATE}}};
    if (!lw_apple_code(l, 26, 1) || lw_apple_code(l, 36, 3)) {
        lw_apple_refuse(l, "with these unknown bits");
        return;
    }
    t.address.offset = lw_apple_op(l, LW_ADD, lw_ir_read(l->ir, lw_vector(LW_APPLE_FRAME, 1)),
                                   lw_apple_read(l, &operands[6], false));
    join_wait_group(l);
    move_elements(l, &t);
}

/* Frames, counted in words, are taken from the top of the thread's private memory. */
void lw_apple_lift_stack_adjust(const lw_apple_lifter *l) {
    lw_value left = lw_vector(LW_APPLE_STACK_LEFT, 1);
    lw_value rest =
        lw_apple_with(l, LW_SUB, lw_ir_read(l->ir, left), (uint32_t)(4 * l->operands[0].number));
    lw_ir_write(l->ir, left, rest);
    lw_ir_write(l->ir, lw_vector(LW_APPLE_FRAME, 1),
                lw_ir_op2(l->ir, LW_MAX, LW_I32, rest, lw_constant(0)));
}

static uint64_t compare_and_swap(uint64_t old, uint64_t fresh, uint64_t expected,
                                 uint32_t parameter) {
    (void)parameter;
    return old == expected ? fresh : old;
}

/* A compare-and-swap's pair has the new value first. */
static void update(const lw_apple_lifter *l, lw_address address, const lw_apple_operand *result,
                   const lw_apple_operand *source) {
    static const uint8_t updates[][2] = {{LW_ADD, LW_U32},  {LW_SUB, LW_U32}, {LW_MOVE, LW_U32},
                                         {LW_CALL, LW_U32}, {LW_MIN, LW_U32}, {LW_MIN, LW_I32},
                                         {LW_MAX, LW_U32},  {LW_MAX, LW_I32}, {LW_AND, LW_U32},
                                         {LW_OR, LW_U32},   {LW_XOR, LW_U32}};
    uint64_t code = (uint64_t)l->operands[0].number;
    if (code >= LW_COUNT(updates)) {
        lw_apple_refuse(l, "with this operation");
        return;
    }
    lw_value data = lw_apple_read(l, source, false);
    lw_op op = {
        .opcode = updates[code][0], .type = updates[code][1], .sources = {lw_word(data, 0)}};
    if (op.opcode == LW_CALL) {
        op.function = compare_and_swap;
        op.sources[1] = lw_word(data, 1);
    }
    address.access.bytes = 4;
    lw_value old = lw_ir_atomic(l->ir, &address, &op);
    if (result->kind == LW_APPLE_REGISTER)
        lw_apple_write(l, result, old);
}

void lw_apple_lift_atomic(const lw_apple_lifter *l) {
    if (!lw_apple_code(l, 26, 1) || lw_apple_code(l, 28, 2) || lw_apple_code(l, 42, 2) ||
        !lw_apple_code(l, 46, 1))
        lw_apple_refuse(l, "with these unknown bits");
    else
        update(l, device_address(l, &l->operands[3], 4, 0), &l->operands[2], &l->operands[6]);
}

void lw_apple_lift_threadgroup_atomic(const lw_apple_lifter *l) {
    if (lw_apple_code(l, 35, 3) != 2)
        lw_apple_refuse(l, "with these unknown bits");
    else
        update(l, threadgroup_address(l, &l->operands[2], 4), &l->operands[1], &l->operands[4]);
}

/* The index counts halves. Each wave has a copy of the uniforms, and changes only its own. */
void lw_apple_lift_uniform_store(const lw_apple_lifter *l) {
    const lw_apple_operand *data = &l->operands[4], *index = &l->operands[5];
    if (l->operands[1].number != I16 || !data->halves || index->kind != LW_APPLE_NUMBER ||
        index->number < 0 || index->number + data->count > 2 * LW_APPLE_UNIFORMS ||
        l->operands[6].number || (uint64_t)l->operands[2].number != lw_low_bits(data->count)) {
        lw_apple_refuse(l, "of anything but neighbouring halves to a fixed place");
        return;
    }
    for (unsigned i = 0; i < data->count; i++) {
        lw_apple_operand from = lw_apple_part(data, i), to = from;
        to.kind = LW_APPLE_UNIFORM;
        to.first = (uint16_t)(index->number + i);
        lw_apple_write(l, &to, lw_apple_from_first_lane(l, lw_apple_read(l, &from, false)));
    }
}
