/* Inline constants and literals: what they stand for, and how numbers in source become them. */
#include <math.h>

#include "base/float_format.h"
#include "isa/amd/codec.h"

enum { FLOATS = LW_AMD_LAST_FLOAT - LW_AMD_FIRST_FLOAT + 1 };

static const uint64_t *inline_floats(lw_amd_type type) {
    static const uint64_t f16[FLOATS] = {0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000,
                                         0xc000, 0x4400, 0xc400, 0x3118};
    static const uint64_t bf16[FLOATS] = {0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000,
                                          0xc000, 0x4080, 0xc080, 0x3e22};
    static const uint64_t f32[FLOATS] = {0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000,
                                         0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983};
    static const uint64_t f64[FLOATS] = {
        0x3fe0000000000000, 0xbfe0000000000000, 0x3ff0000000000000,
        0xbff0000000000000, 0x4000000000000000, 0xc000000000000000,
        0x4010000000000000, 0xc010000000000000, 0x3fc45f306dc9c882};
    switch (type) {
    case LW_AMD_F16:
    case LW_AMD_PK_F16: return f16;
    case LW_AMD_BF16:
    case LW_AMD_PK_BF16: return bf16;
    default: return lw_amd_type_bits(type) == 64 ? f64 : f32;
    }
}

unsigned lw_amd_type_bits(lw_amd_type type) {
    if (type >= LW_AMD_B16 && type <= LW_AMD_BF16)
        return 16;
    return type >= LW_AMD_B64 && type <= LW_AMD_F64 ? 64 : 32;
}

uint64_t lw_amd_constant(const lw_amd_instruction *instruction, lw_amd_operand operand) {
    lw_amd_type type =
        operand.type == LW_AMD_MASK && operand.count == 2 ? LW_AMD_B64 : operand.type;
    if (operand.code == LW_AMD_LITERAL) {
        if (type == LW_AMD_F64)
            return (uint64_t)instruction->literal << 32;
        return type == LW_AMD_I64 ? (uint64_t)lw_sign_extend(instruction->literal, 32)
                                  : instruction->literal;
    }
    uint64_t bits = operand.code >= LW_AMD_FIRST_FLOAT
                        ? inline_floats(type)[operand.code - LW_AMD_FIRST_FLOAT]
                        : (uint64_t)lw_amd_inline_integer(operand.code);
    if (lw_amd_flags_of(instruction->x.form) & LW_AMD_SPLATS)
        return (bits & UINT16_MAX) * 0x10001;
    return lw_amd_type_bits(type) == 64 ? bits : (uint32_t)bits;
}

unsigned lw_amd_inline_code(lw_amd_type type, uint64_t bits) {
    /* A 16-bit integer reads the constants of a 32-bit one. */
    unsigned width = type == LW_AMD_B16 ? 32 : lw_amd_type_bits(type);
    int64_t integer = lw_sign_extend(bits, width);
    if (integer >= -16 && integer <= 64)
        return (unsigned)(integer >= 0 ? LW_AMD_ZERO + integer : LW_AMD_MINUS_ONE - 1 - integer);
    const uint64_t *floats = inline_floats(type);
    for (unsigned i = 0; i < FLOATS; i++)
        if (floats[i] == (bits & lw_low_bits(width)))
            return LW_AMD_FIRST_FLOAT + i;
    return LW_AMD_LITERAL;
}

static unsigned splat_code(uint32_t bits) {
    unsigned whole = lw_amd_inline_code(LW_AMD_B32, bits);
    if (whole < LW_AMD_FIRST_FLOAT)
        return whole;
    return bits >> 16 == (bits & UINT16_MAX) ? lw_amd_inline_code(LW_AMD_F16, bits)
                                             : LW_AMD_LITERAL;
}

static bool fits(int64_t value, unsigned width) {
    return value >= -(INT64_C(1) << (width - 1)) && value < INT64_C(1) << width;
}

unsigned lw_amd_code_integer(const lw_amd_slot *slot, int64_t value, uint32_t *literal) {
    unsigned width = lw_amd_type_bits(slot->type);
    unsigned code = lw_amd_inline_code(slot->type, (uint64_t)value);
    *literal = (uint32_t)value;
    if (width == 64 && code != LW_AMD_LITERAL)
        return code;
    if (!fits(value, LW_MIN(width, 32)))
        return 0;
    if (slot->splats)
        return splat_code(*literal);
    if (slot->type == LW_AMD_F64) /* the integer gives the upper half */
        return lw_amd_inline_code(slot->type, (uint64_t)*literal << 32);
    if (width == 16 && slot->type != LW_AMD_B16 && !slot->fixed)
        *literal &= UINT16_MAX;
    return code;
}

/* Rounding may lose digits, but not the magnitude. */
static bool in_range(double value, double rounded, double least_normal) {
    return rounded == value || (!isinf(rounded) && fabs(rounded) >= least_normal);
}

unsigned lw_amd_code_real(const lw_amd_slot *slot, double value, uint32_t *literal) {
    lw_amd_type type = slot->type;
    if (lw_amd_type_bits(type) == 64) {
        unsigned code = lw_amd_inline_code(type, lw_f64_bits(value));
        *literal = (uint32_t)(lw_f64_bits(value) >> 32);
        if (code != LW_AMD_LITERAL)
            return code;
        return type == LW_AMD_F64 ? lw_amd_inline_code(type, (uint64_t)*literal << 32) : 0;
    }
    bool fits_half = in_range(value, lw_f16_to_double(lw_f16_from_double(value)), 0x1p-14);
    bool fits_type;
    if (type == LW_AMD_F16 || type == LW_AMD_PK_F16) {
        *literal = lw_f16_from_double(value);
        fits_type = fits_half;
    } else if (type == LW_AMD_BF16 || type == LW_AMD_PK_BF16) {
        /* The inline 1/(2 pi) is cut short, not rounded. */
        *literal = value == 0.15915494 ? 0x3e22 : lw_bf16_from_double(value);
        fits_type = in_range(value, lw_bf16_to_double((uint16_t)*literal), 0x1p-126);
    } else {
        *literal = lw_f32_bits((float)value);
        fits_type = type == LW_AMD_B16 ? fits_half : in_range(value, (float)value, 0x1p-126);
    }
    if (!fits_type)
        return 0;
    return slot->splats ? splat_code(*literal) : lw_amd_inline_code(type, *literal);
}
