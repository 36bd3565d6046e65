/* Integer arithmetic, shifts and bitwise operations. */
#include "isa/apple/lift/lift.h"

__extension__ typedef __int128 wide;

enum { SUBTRACTS = 1, SIGNED = 2, TO_HALF = 4, LARGEST_SCALE = 4, SHIFT_BITS = 0x7f };

static bool extends_sign(const lw_apple_operand *operand) {
    return operand->modifiers & LW_APPLE_SX;
}

static lw_value read_as(const lw_apple_lifter *l, const lw_apple_operand *operand,
                        lw_ir_type type) {
    lw_value value = lw_apple_read(l, operand, extends_sign(operand));
    if (type == LW_U32 || value.words == 2)
        return lw_words(value, 0, lw_type_words(type));
    return lw_ir_convert(l->ir, LW_U64, extends_sign(operand) ? LW_I32 : LW_U32, 0, value);
}

static uint64_t saturated(uint64_t a, uint64_t b, uint64_t c, uint32_t how) {
    wide sum = (wide)(int64_t)a * (int64_t)b + (how & SUBTRACTS ? -(wide)(int64_t)c : (int64_t)c);
    int64_t most = (int64_t)lw_low_bits((how & TO_HALF ? 16U : 32U) - (how & SIGNED ? 1 : 0));
    int64_t least = how & SIGNED ? -most - 1 : 0;
    return (uint64_t)(sum < least ? least : sum > most ? most : sum);
}

/* a * b + (c << shift), where an addition has no b. Only narrow, unshifted sums saturate. */
static void multiply_add(const lw_apple_lifter *l, const lw_apple_operand *b,
                         const lw_apple_operand *c) {
    const lw_apple_operand *result = &l->operands[0], *a = &l->operands[1];
    uint32_t shift = (uint32_t)c[1].number;
    bool subtracts = lw_apple_code(l, 27, 1);
    bool saturates = lw_apple_saturates(l->instruction) && !shift && result->count == 1 &&
                     a->count < 2 && c->count < 2;
    lw_ir_type type = saturates || result->count == 2 ? LW_U64 : LW_U32;
    lw_value x = read_as(l, a, type), z = read_as(l, c, type);
    lw_value y = b ? read_as(l, b, type) : lw_constant64(1);
    if (saturates) {
        bool is_signed = extends_sign(a) || extends_sign(c) || (b && extends_sign(b));
        uint32_t how = (subtracts ? SUBTRACTS : 0U) | (is_signed ? SIGNED : 0U) |
                       (result->halves ? TO_HALF : 0U);
        lw_apple_write(l, result, lw_ir_call(l->ir, LW_U64, saturated, how, x, y, z));
        return;
    }
    z = shift > LARGEST_SCALE ? lw_words(lw_constant64(0), 0, z.words)
                              : lw_ir_op2(l->ir, LW_SHL, type, z, lw_constant(shift));
    if (b && !subtracts) {
        lw_apple_write(l, result, lw_ir_op3(l->ir, LW_MAD, type, x, y, z));
        return;
    }
    lw_value product = b ? lw_ir_op2(l->ir, LW_MUL, type, x, y) : x;
    lw_apple_write(l, result, lw_ir_op2(l->ir, subtracts ? LW_SUB : LW_ADD, type, product, z));
}

void lw_apple_lift_iadd(const lw_apple_lifter *l) {
    multiply_add(l, NULL, &l->operands[2]);
}

void lw_apple_lift_imadd(const lw_apple_lifter *l) {
    multiply_add(l, &l->operands[2], &l->operands[3]);
}

/* Bits 26 and 27, then bit 15. */
enum { BFI = 0, EXTR = 1, SHLHI = 2, BFEIL = 4, SHRHI = 6 };

static uint64_t bitfield(uint64_t a, uint64_t b, uint64_t c, uint32_t how) {
    unsigned shift = c & SHIFT_BITS;
    lw_apple_bits mask = lw_low_bits(how >> 3), moved = (uint32_t)b;
    switch (how & 7) {
    case BFI: mask <<= shift, moved <<= shift; break;
    case BFEIL: moved >>= shift; break;
    case EXTR: return (uint32_t)((moved << 32 | (uint32_t)a) >> shift & mask);
    case SHLHI: mask <<= shift > 32 ? shift - 32 : 0, moved = moved << shift >> 32; break;
    default: mask = mask << 32 >> LW_MIN(shift, 32), moved = moved << 32 >> shift;
    }
    return (uint32_t)((moved & mask) | (a & ~mask));
}

/* Counts from 32 to 127 shift everything out. */
static lw_value shifted(const lw_apple_lifter *l, lw_opcode opcode, lw_value value,
                        lw_value count) {
    return lw_ir_choose(l->ir, lw_apple_with(l, LW_AND, count, SHIFT_BITS & ~31), lw_constant(0),
                        lw_apple_op(l, opcode, value, count));
}

void lw_apple_lift_bitfield(const lw_apple_lifter *l) {
    lw_value a = lw_apple_read(l, &l->operands[1], false);
    lw_value b = lw_apple_read(l, &l->operands[2], false);
    lw_value c = lw_apple_read(l, &l->operands[3], false);
    uint32_t kind = lw_apple_code(l, 26, 2) | lw_apple_code(l, 15, 1) << 2;
    uint32_t ones = (uint32_t)l->operands[4].number;
    lw_value mask = lw_constant(ones), result;
    if (kind != BFI && kind != BFEIL) {
        uint32_t how = kind | (uint32_t)__builtin_popcount(ones) << 3;
        result = lw_ir_call(l->ir, LW_U32, bitfield, how, a, b, c);
    } else if (a.kind == LW_CONSTANT && !a.constant) {
        result = kind == BFI ? shifted(l, LW_SHL, lw_apple_op(l, LW_AND, b, mask), c)
                             : lw_apple_op(l, LW_AND, shifted(l, LW_SHR, b, c), mask);
    } else {
        mask = kind == BFI ? shifted(l, LW_SHL, mask, c) : mask;
        result = lw_ir_op3(l->ir, LW_BLEND, LW_U32, mask,
                           shifted(l, kind == BFI ? LW_SHL : LW_SHR, b, c), a);
    }
    lw_apple_write(l, &l->operands[0], result);
}

void lw_apple_lift_asr(const lw_apple_lifter *l) {
    bool high = lw_apple_code(l, 27, 1);
    lw_value value = lw_apple_read(l, &l->operands[1], true);
    lw_value count = lw_apple_with(l, LW_AND, lw_apple_read(l, &l->operands[2], false), SHIFT_BITS);
    if (high)
        value = lw_ir_pair(l->ir, lw_constant(0), value);
    count = lw_apple_with(l, LW_MIN, count, high ? 63 : 31);
    lw_apple_write(l, &l->operands[0],
                   lw_ir_op2(l->ir, LW_SHR, high ? LW_I64 : LW_I32, value, count));
}

/* The table's two bits are the results for a clear and a set bit of `a`. */
static lw_value function_of(const lw_apple_lifter *l, unsigned table, lw_value a) {
    return table == 1   ? lw_apple_with(l, LW_XOR, a, UINT32_MAX)
           : table == 2 ? a
                        : lw_constant(table ? UINT32_MAX : 0);
}

void lw_apple_lift_bitop(const lw_apple_lifter *l) {
    const lw_apple_operand *operands = l->operands + (l->operands[0].kind == LW_APPLE_WORD);
    unsigned if_clear = lw_apple_code(l, 26, 2), if_set = lw_apple_code(l, 38, 2);
    lw_value a = lw_apple_read(l, &operands[1], false);
    lw_value b = l->instruction->count > 2 ? lw_apple_read(l, &operands[2], false) : lw_constant(0);
    lw_value result;
    switch (if_clear | if_set << 2) {
    case 3:
    case 12: result = a; break; /* the hardware cannot give a function of `b` alone */
    case 6: result = lw_apple_op(l, LW_XOR, a, b); break;
    case 8: result = lw_apple_op(l, LW_AND, a, b); break;
    case 14: result = lw_apple_op(l, LW_OR, a, b); break;
    default:
        result = function_of(l, if_clear, a);
        if (if_set != if_clear)
            result = lw_ir_op3(l->ir, LW_BLEND, LW_U32, b, function_of(l, if_set, a), result);
    }
    lw_apple_write(l, &operands[0], result);
}

static uint64_t interleave(uint64_t a, uint64_t b, uint64_t unused, uint32_t parameter) {
    (void)unused, (void)parameter;
    uint64_t result = 0;
    for (unsigned bit = 0; bit < 16; bit++)
        result |= (a >> bit & 1) << 2 * bit | (b >> bit & 1) << (2 * bit + 1);
    return result;
}

static lw_value highest_one(const lw_apple_lifter *l, lw_value a) {
    lw_value zeros = lw_ir_op1(l->ir, LW_LEADING_ZEROS, LW_U32, a);
    return lw_ir_choose(l->ir, a, lw_apple_with(l, LW_XOR, zeros, 31), lw_constant(UINT32_MAX));
}

void lw_apple_lift_bits(const lw_apple_lifter *l) {
    lw_value a = lw_apple_read(l, &l->operands[1], false), result;
    switch (lw_apple_code(l, 26, 2)) {
    case 0:
        result = lw_ir_call(l->ir, LW_U32, interleave, 0, a,
                            lw_apple_read(l, &l->operands[2], false), LW_NO_VALUE);
        break;
    case 1: result = lw_ir_op1(l->ir, LW_REVERSE, LW_U32, a); break;
    case 2: result = lw_ir_op1(l->ir, LW_COUNT_ONES, LW_U32, a); break;
    default: result = highest_one(l, a);
    }
    lw_apple_write(l, &l->operands[0], result);
}
