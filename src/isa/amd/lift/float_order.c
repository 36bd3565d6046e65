/* Minimum, maximum and median, and the class tests. */
#include "isa/amd/lift/float.h"

/* One word: whether the magnitude's bits lie from `low` up to, but not including, `high`. */
static lw_value magnitude_within(lw_amd_lifter *l, lw_value a, uint64_t low, uint64_t high) {
    if (l->source.type != LW_F32)
        return lw_amd_bits_test(l, LW_LT, lw_amd_op_by(l, LW_SUB, lw_amd_magnitude(l, a), low),
                                high - low);
    /* Doubling drops the sign. */
    lw_value above =
        lw_ir_op3(l->ir, LW_MAD, LW_U32, a, lw_constant(2), lw_constant((uint32_t)-(2 * low)));
    return lw_amd_bits_test(l, LW_LT, above, 2 * (high - low));
}

static lw_value unless_signalling(lw_amd_lifter *l, lw_value a, lw_value otherwise) {
    lw_float_format format = lw_amd_format(l);
    uint64_t infinity = lw_float_infinity(format), quiet = lw_float_quiet_bit(format);
    lw_value signals = magnitude_within(l, a, infinity + 1, infinity + quiet);
    return lw_ir_choose(l->ir, signals, lw_amd_op_by(l, LW_OR, a, quiet), otherwise);
}

/* A result is one of the operands, so it is never flushed. */
static lw_value plain_pick(lw_amd_lifter *l, lw_opcode opcode, lw_value a, lw_value b) {
    unsigned mode = lw_amd_float_mode(l, l->source.type) & LW_FLUSH_INPUTS;
    return lw_ir_float(l->ir, opcode, l->source.type, mode, a, b, LW_NO_VALUE);
}

/* In IEEE mode a signalling NaN wins. `a` may be known to be none. */
static lw_value pick(lw_amd_lifter *l, lw_opcode opcode, lw_value a, bool a_is_quiet, lw_value b) {
    lw_value result = plain_pick(l, opcode, a, b);
    if (!lw_amd_mode_has(l, LW_AMD_MODE_IEEE))
        return result;
    result = unless_signalling(l, b, result);
    return a_is_quiet ? result : unless_signalling(l, a, result);
}

static lw_value pick_of_two(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1);
    /* Compilers write max(x, x) to make x quiet. */
    if (a.kind == LW_VECTOR && b.kind == LW_VECTOR && a.slot == b.slot)
        return plain_pick(l, l->parameter, a, a);
    return pick(l, l->parameter, a, false, b);
}

#define THEN(first, second) ((first) | (second) << 8)

static lw_value pick_of_three(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1), c = lw_amd_source(l, 2);
    return pick(l, l->parameter >> 8, pick(l, l->parameter & 0xff, a, false, b), true, c);
}

/* With any NaN, it is the minimum. */
static lw_value median(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1), c = lw_amd_source(l, 2);
    lw_value low = pick(l, LW_MIN, a, false, b), least = pick(l, LW_MIN, low, true, c);
    lw_value middle =
        plain_pick(l, LW_MAX, low, plain_pick(l, LW_MIN, plain_pick(l, LW_MAX, a, b), c));
    lw_value nan = lw_ir_test(l->ir, LW_UNORDERED, l->source.type, a, b);
    return lw_ir_choose(l->ir, lw_amd_op(l, LW_OR, nan, lw_amd_is_nan(l, c)), least, middle);
}

/* The kinds of float in the order of their bits, positive and then negative; each one's bit in a
 * class mask. */
enum { KINDS = 6 };
static const uint8_t class_bits[2 * KINDS] = {6, 7, 8, 9, 0, 1, 5, 4, 3, 2, 0, 1};

static uint64_t first_of_kind(lw_float_format format, unsigned kind) {
    uint64_t infinity = lw_float_infinity(format);
    const uint64_t firsts[KINDS] = {0,
                                    1,
                                    lw_float_least_normal(format),
                                    infinity,
                                    infinity + 1,
                                    infinity + lw_float_quiet_bit(format)};
    return firsts[kind % KINDS] + kind / KINDS * lw_float_sign_bit(format);
}

/* A known mask takes one comparison for each run of kinds. */
static lw_value known_class_test(lw_amd_lifter *l, lw_value a, uint64_t classes) {
    lw_float_format format = lw_amd_format(l);
    unsigned kinds = 0;
    for (unsigned kind = 0; kind < 2 * KINDS; kind++)
        kinds |= lw_bit_field(classes, class_bits[kind], 1) << kind;
    if (kinds >> KINDS == (kinds & lw_low_bits(KINDS))) {
        kinds >>= KINDS;
        a = lw_amd_magnitude(l, a);
    }
    lw_value lanes = lw_amd_mask(l, 0);
    while (kinds) {
        unsigned first = lw_first_bit(kinds), end = first + lw_first_bit(~(kinds >> first));
        uint64_t low = first_of_kind(format, first), last = first_of_kind(format, end) - 1;
        lw_value run = lw_ir_ballot(l->ir, LW_LE, a.words == 2 ? LW_U64 : LW_U32,
                                    lw_amd_op_by(l, LW_SUB, a, low), lw_amd_like(a, last - low));
        lanes = lw_amd_op(l, LW_OR, lanes, run);
        kinds = kinds >> end << end;
    }
    return lanes;
}

static lw_value class_test(lw_amd_lifter *l) {
    lw_float_format format = lw_amd_format(l);
    lw_value a = lw_amd_source(l, 0), classes = lw_amd_source(l, 1);
    if (classes.kind == LW_CONSTANT)
        return known_class_test(l, a, classes.constant);
    lw_value magnitude = lw_amd_magnitude(l, a), kind = lw_constant(0);
    uint32_t positive = class_bits[0], negative = class_bits[KINDS]; /* four bits for each kind */
    for (unsigned i = 1; i < KINDS; i++) {
        lw_value reached = lw_amd_bits_test(l, LW_GE, magnitude, first_of_kind(format, i));
        kind = lw_amd_op(l, LW_ADD, kind, reached);
        positive |= (uint32_t)class_bits[i] << 4 * i;
        negative |= (uint32_t)class_bits[KINDS + i] << 4 * i;
    }
    lw_value table = lw_ir_choose(l->ir, lw_amd_bits_test(l, LW_GE, a, lw_float_sign_bit(format)),
                                  lw_constant(negative), lw_constant(positive));
    lw_value bit = lw_ir_op3(l->ir, LW_EXTRACT, LW_U32, table, lw_amd_op_by(l, LW_SHL, kind, 2),
                             lw_constant(4));
    lw_value member = lw_ir_op3(l->ir, LW_EXTRACT, LW_U32, classes, bit, lw_constant(1));
    return lw_ir_ballot(l->ir, LW_NE, LW_U32, member, lw_constant(0));
}

const lw_amd_rule lw_amd_float_order_rules[] = {
    {"v_min_f{16,32,64}", pick_of_two, LW_MIN},
    {"v_max_f{16,32,64}", pick_of_two, LW_MAX},
    {"v_pk_min_f16", pick_of_two, LW_MIN},
    {"v_pk_max_f16", pick_of_two, LW_MAX},
    {"v_min3_f{16,32}", pick_of_three, THEN(LW_MIN, LW_MIN)},
    {"v_max3_f{16,32}", pick_of_three, THEN(LW_MAX, LW_MAX)},
    {"v_minmax_f{16,32}", pick_of_three, THEN(LW_MIN, LW_MAX)},
    {"v_maxmin_f{16,32}", pick_of_three, THEN(LW_MAX, LW_MIN)},
    {"v_med3_f{16,32}", median, 0},
    {"v_{cmp,cmpx}_class_f{16,32,64}", class_test, 0},
    {0},
};
