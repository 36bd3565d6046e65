/* Float arithmetic, conversions and comparisons. Singles have no subnormals, and halves do. */
#include "isa/apple/lift/lift.h"

#define SIGN32 0x80000000U

static lw_value single(double value) {
    return lw_constant(lw_f32_bits((float)value));
}

/* In the operand's own precision, where a number is a single. */
static lw_value read_signed(const lw_apple_lifter *l, const lw_apple_operand *operand) {
    lw_value value =
        operand->kind == LW_APPLE_REAL ? single(operand->real) : lw_apple_read(l, operand, false);
    uint32_t sign = operand->halves ? 0x8000 : SIGN32;
    if (operand->modifiers & LW_APPLE_ABS)
        value = lw_apple_with(l, LW_AND, value, ~sign);
    return operand->modifiers & LW_APPLE_NEG ? lw_apple_with(l, LW_XOR, value, sign) : value;
}

lw_value lw_apple_read_float(const lw_apple_lifter *l, const lw_apple_operand *operand) {
    lw_value value = read_signed(l, operand);
    return operand->halves ? lw_ir_convert(l->ir, LW_F32, LW_F16, 0, value) : value;
}

lw_value lw_apple_narrow(const lw_apple_lifter *l, const lw_apple_operand *operand,
                         lw_value value) {
    return operand->halves ? lw_ir_convert(l->ir, LW_F16, LW_F32, 0, value) : value;
}

static lw_value compute(const lw_apple_lifter *l, lw_opcode opcode, lw_value a, lw_value b) {
    return lw_ir_float(l->ir, opcode, LW_F32, LW_APPLE_SINGLE_MODE, a, b, LW_NO_VALUE);
}

static void write_result(const lw_apple_lifter *l, lw_value value, lw_ir_type type) {
    if (lw_apple_saturates(l->instruction)) {
        value = lw_ir_op2(l->ir, LW_MAX, type, value, lw_constant(0));
        value =
            lw_ir_op2(l->ir, LW_MIN, type, value, type == LW_F16 ? lw_constant(0x3c00) : single(1));
    }
    const lw_apple_operand *result = &l->operands[0];
    lw_apple_write(l, result, type == LW_F16 ? value : lw_apple_narrow(l, result, value));
}

/* The 16-bit forms round once. The others round to a single, and then to the result's width. */
void lw_apple_lift_arithmetic(const lw_apple_lifter *l) {
    lw_apple_job job = l->instruction->form->job;
    bool in_halves = lw_apple_code(l, 2, 1);
    for (unsigned i = 1; i < l->instruction->count; i++)
        in_halves &= l->operands[i].halves || l->operands[i].kind == LW_APPLE_REAL;
    lw_value sources[3] = {0};
    for (unsigned i = 1; i < l->instruction->count; i++) {
        const lw_apple_operand *operand = &l->operands[i];
        sources[i - 1] = in_halves ? read_signed(l, operand) : lw_apple_read_float(l, operand);
        if (in_halves && !operand->halves)
            sources[i - 1] = lw_ir_convert(l->ir, LW_F16, LW_F32, 0, sources[i - 1]);
    }
    lw_ir_type type = in_halves ? LW_F16 : LW_F32;
    lw_opcode opcode = job == LW_APPLE_FMADD ? LW_MAD : job == LW_APPLE_FADD ? LW_ADD : LW_MUL;
    write_result(l,
                 lw_ir_float(l->ir, opcode, type, in_halves ? LW_PLAIN_NAN : LW_APPLE_SINGLE_MODE,
                             sources[0], sources[1], sources[2]),
                 type);
}

static lw_value test(const lw_apple_lifter *l, unsigned condition, lw_value a, lw_value b) {
    return lw_ir_emit(l->ir, &(lw_op){.opcode = LW_TEST,
                                      .type = LW_F32,
                                      .mode = LW_FLUSH_INPUTS,
                                      .condition = (uint8_t)condition,
                                      .sources = {a, b}});
}

/* Such that x times it is the square root of x, even of zero and infinity. */
static lw_value special_rsqrt(const lw_apple_lifter *l, lw_value x) {
    lw_value extreme = lw_apple_op(l, LW_OR, test(l, LW_EQ, x, single(0)),
                                   test(l, LW_EQ, x, single(__builtin_inf())));
    return lw_ir_choose(l->ir, extreme, single(1), compute(l, LW_RSQRT, x, LW_NO_VALUE));
}

/* From an angle of 0 to 4 quadrants to one of -1 to 1 with the same sine. */
static lw_value fold_angle(const lw_apple_lifter *l, lw_value x) {
    lw_value later =
        lw_ir_choose(l->ir, test(l, LW_LT, x, single(3)), compute(l, LW_SUB, single(2), x),
                     compute(l, LW_SUB, x, single(4)));
    return lw_ir_choose(l->ir, test(l, LW_LT, x, single(1)), x, later);
}

static lw_value sine_over_angle(const lw_apple_lifter *l, lw_value x) {
    static const double quadrant = 1.5707963267948966;
    lw_value sine = compute(l, LW_SIN_TURNS, compute(l, LW_MUL, x, single(0.25)), LW_NO_VALUE);
    lw_value tiny = test(l, LW_LT, lw_apple_with(l, LW_AND, x, ~SIGN32), single(0x1p-20));
    return lw_ir_choose(l->ir, tiny, single(quadrant), compute(l, LW_DIV, sine, x));
}

static lw_value unary(const lw_apple_lifter *l, lw_value x) {
    static const unsigned roundings[] = {LW_ROUND_DOWN, LW_ROUND_UP, LW_ROUND_ZERO,
                                         LW_ROUND_NEAREST};
    switch (lw_apple_code(l, 28, 4)) {
    case 0x1: return special_rsqrt(l, x);
    case 0x8: return compute(l, LW_DIV, single(1), x);
    case 0x9: return compute(l, LW_RSQRT, x, LW_NO_VALUE);
    case 0xa: return fold_angle(l, x);
    case 0xc: return compute(l, LW_LOG2, x, LW_NO_VALUE);
    case 0xd: return compute(l, LW_EXP2, x, LW_NO_VALUE);
    case 0xe: return sine_over_angle(l, x);
    default:
        return lw_ir_float(l->ir, LW_ROUND, LW_F32,
                           LW_APPLE_SINGLE_MODE | roundings[lw_apple_code(l, 32, 2)], x,
                           LW_NO_VALUE, LW_NO_VALUE);
    }
}

void lw_apple_lift_unary(const lw_apple_lifter *l) {
    write_result(l, unary(l, lw_apple_read_float(l, &l->operands[1])), LW_F32);
}

static lw_value to_integer(const lw_apple_lifter *l, lw_ir_type type, unsigned width,
                           unsigned rounding) {
    lw_value whole = lw_ir_convert(l->ir, type, LW_F32, rounding | LW_FLUSH_INPUTS,
                                   lw_apple_read_float(l, &l->operands[2]));
    if (width == 32)
        return whole;
    uint32_t most = (uint32_t)lw_low_bits(width - (type == LW_I32));
    whole = lw_ir_op2(l->ir, LW_MIN, type, whole, lw_constant(most));
    return type == LW_I32 ? lw_ir_op2(l->ir, LW_MAX, type, whole, lw_constant(~most)) : whole;
}

void lw_apple_lift_convert(const lw_apple_lifter *l) {
    static const struct {
        uint8_t width;
        bool from_float;
    } kinds[] = {{8, false}, {8, true}, {16, true}, {16, false}, {32, true}, {32, false}};
    uint64_t code = (uint64_t)l->operands[0].number;
    const lw_apple_operand *result = &l->operands[1], *source = &l->operands[2];
    if (code / 2 >= LW_COUNT(kinds) || l->operands[3].kind != LW_APPLE_WORD ||
        (kinds[code / 2].from_float && source->kind == LW_APPLE_NUMBER)) {
        lw_apple_refuse(l, "with this mode, rounding or source");
        return;
    }
    unsigned width = kinds[code / 2].width;
    unsigned rounding = l->operands[3].number ? LW_ROUND_NEAREST : LW_ROUND_ZERO;
    lw_ir_type type = code % 2 ? LW_I32 : LW_U32;
    if (kinds[code / 2].from_float) {
        lw_apple_write(l, result, to_integer(l, type, width, rounding));
        return;
    }
    lw_value whole = lw_apple_read(l, source, false);
    if (width < 32)
        whole = lw_ir_op3(l->ir, LW_EXTRACT, type, whole, lw_constant(0), lw_constant(width));
    lw_apple_write(l, result,
                   lw_ir_convert(l->ir, result->halves ? LW_F16 : LW_F32, type, rounding, whole));
}

enum { NEGATED = 8 };

/* `ltn` and `gtn` also hold where only `b` is NaN, so that a select makes a minimum or maximum. */
static lw_value compare_floats(const lw_apple_lifter *l, unsigned code, lw_value a, lw_value b) {
    static const uint8_t conditions[] = {LW_EQ, LW_LT, LW_GT, LW_LT, LW_NEVER, LW_GE, LW_LE, LW_GT};
    unsigned condition = conditions[code % NEGATED];
    if (code % 4 != 3)
        return test(l, code & NEGATED ? condition ^ LW_ALWAYS : condition, a, b);
    lw_value holds =
        lw_apple_op(l, LW_AND, test(l, condition | LW_UNORDERED, a, b), test(l, LW_ORDERED, a, a));
    return lw_apple_with(l, LW_XOR, holds, code / NEGATED);
}

lw_value lw_apple_compare(const lw_apple_lifter *l, const lw_apple_operand *condition,
                          const lw_apple_operand *a, const lw_apple_operand *b) {
    static const uint8_t conditions[] = {LW_EQ, LW_LT, LW_GT, LW_NEVER};
    unsigned code = (unsigned)condition->number;
    if (condition->kind != LW_APPLE_WORD)
        lw_apple_refuse(l, "with this condition");
    if (!lw_apple_code(l, 4, 1))
        return compare_floats(l, code, lw_apple_read_float(l, a), lw_apple_read_float(l, b));
    bool is_signed = code & 4;
    return lw_ir_test(l->ir,
                      (lw_condition)(conditions[code % 4] ^ (code & NEGATED ? LW_ORDERED : 0)),
                      is_signed ? LW_I32 : LW_U32, lw_apple_read(l, a, is_signed),
                      lw_apple_read(l, b, is_signed));
}

void lw_apple_lift_select(const lw_apple_lifter *l) {
    const lw_apple_operand *operands = l->operands;
    lw_value holds = lw_apple_compare(l, &operands[0], &operands[2], &operands[3]);
    lw_value yes = lw_apple_read(l, &operands[4], false);
    lw_value no = lw_apple_read(l, &operands[5], false);
    lw_apple_write(l, &operands[1], lw_ir_choose(l->ir, holds, yes, no));
}
