#include "isa/amd/lift/lanes.h"
#include "isa/amd/trap.h"

static const unsigned LAST_TTMP = LW_AMD_NULL - 1;

static lw_value no_such_register(lw_amd_lifter *l, const char *why) {
    lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` names %s", l->opcode->mnemonic, why);
    return LW_NO_VALUE;
}

static lw_value scalar_slots(lw_amd_lifter *l, unsigned code, unsigned count) {
    if (code % (count > 2 ? 4 : count))
        return no_such_register(l, "a misaligned range of scalar registers");
    if (code + count <= LW_AMD_TTMP0 || code == LW_AMD_M0)
        return lw_scalar(code, count);
    if (code >= LW_AMD_EXEC_LO && code + count <= LW_AMD_EXEC_HI + 1)
        return lw_scalar(LW_SLOT_EXEC + code - LW_AMD_EXEC_LO, count);
    if (code >= LW_AMD_TTMP0 && code + count - 1 <= LAST_TTMP)
        return lw_amd_mode_has(l, LW_AMD_IN_HANDLER) ? lw_scalar(code, count) : LW_NO_VALUE;
    return no_such_register(l, "registers past the last scalar register");
}

lw_value lw_amd_register_slots(lw_amd_lifter *l, unsigned code, unsigned count) {
    if (!count || code == LW_AMD_NULL)
        return LW_NO_VALUE;
    if (code <= LW_AMD_EXEC_HI)
        return scalar_slots(l, code, count);
    if (code < LW_AMD_VGPR0)
        return no_such_register(l, "an operand that is reserved, or not allowed there");
    if (code + count > LW_AMD_CODES)
        return no_such_register(l, "registers past v255");
    return lw_vector(code - LW_AMD_VGPR0, count);
}

/* A uniform value of any width. Beyond two words, each word is the low one. */
static lw_value widened(lw_amd_lifter *l, uint64_t bits, unsigned count) {
    if (count <= 2)
        return count == 2 ? lw_constant64(bits) : lw_constant((uint32_t)bits);
    lw_value parts[16];
    count = LW_MIN(count, (unsigned)LW_COUNT(parts));
    for (unsigned i = 0; i < count; i++)
        parts[i] = lw_constant((uint32_t)bits);
    return lw_ir_join(l->ir, parts, count);
}

static uint64_t aperture(unsigned code) {
    bool shared = code <= LW_AMD_SHARED_LIMIT;
    bool limit = code == LW_AMD_SHARED_LIMIT || code == LW_AMD_PRIVATE_LIMIT;
    uint64_t upper = shared ? LW_SHARED_APERTURE : LW_PRIVATE_APERTURE;
    return upper << 32 | (limit ? UINT32_MAX : 0);
}

lw_value lw_amd_read_register(lw_amd_lifter *l, unsigned code, unsigned count) {
    if (code >= LW_AMD_SHARED_BASE && code <= LW_AMD_PRIVATE_LIMIT)
        return widened(l, aperture(code), count);
    if (code == LW_AMD_SCC && count <= 2) {
        lw_value scc = lw_ir_read(l->ir, lw_scalar(LW_AMD_SCC, 1));
        return count == 2 ? lw_ir_pair(l->ir, scc, lw_constant(0)) : scc;
    }
    lw_value slots = lw_amd_register_slots(l, code, count);
    return slots.kind == LW_NOTHING ? widened(l, 0, count) : lw_ir_read(l->ir, slots);
}

lw_value lw_amd_vcc(lw_amd_lifter *l) {
    return lw_amd_read_register(l, LW_AMD_VCC_LO, l->target.wave_size / 32);
}

static lw_value read_operand(lw_amd_lifter *l, lw_amd_operand operand) {
    if (!operand.count || operand.type == LW_AMD_NONE)
        return LW_NO_VALUE;
    if (lw_amd_is_constant(operand))
        return widened(l, lw_amd_constant(l->instruction, operand), operand.count);
    return lw_amd_read_register(l, operand.code, operand.count);
}

lw_value lw_amd_read(lw_amd_lifter *l, lw_amd_role role) {
    return read_operand(l, l->operands[role]);
}

static bool is_half(unsigned type) {
    return type == LW_AMD_B16 || type == LW_AMD_F16 || type == LW_AMD_BF16;
}

static bool is_packed(unsigned type) {
    return type == LW_AMD_PK_B16 || type == LW_AMD_PK_F16 || type == LW_AMD_PK_BF16;
}

lw_value lw_amd_read_half(lw_amd_lifter *l, lw_amd_operand operand, bool high) {
    if (lw_amd_is_vgpr(operand))
        return lw_ir_read_half(l->ir, lw_vector(operand.code - LW_AMD_VGPR0, 1), high);
    return lw_amd_extract(l, LW_U32, lw_word(read_operand(l, operand), 0), high ? 16 : 0, 16);
}

static lw_value modify_source(lw_amd_lifter *l, unsigned index, lw_amd_operand operand,
                              lw_value value) {
    if (index == 0 && l->instruction->dpp != LW_AMD_NO_DPP && value.words == 1)
        value = lw_amd_apply_dpp(l, value);
    if (operand.type == LW_AMD_MASK || value.words > 2)
        return value;
    uint64_t sign = UINT64_C(1) << (is_half(operand.type) ? 15 : value.words == 2 ? 63 : 31);
    if (operand.abs && operand.neg)
        return lw_amd_op_by(l, LW_OR, value, sign);
    if (operand.abs)
        return lw_amd_op_by(l, LW_AND, value, ~sign);
    return operand.neg ? lw_amd_op_by(l, LW_XOR, value, sign) : value;
}

lw_value lw_amd_modify_source(lw_amd_lifter *l, unsigned index, lw_value value) {
    return modify_source(l, index, l->operands[LW_AMD_SRC0 + index], value);
}

static lw_value read_source(lw_amd_lifter *l, unsigned index, lw_amd_operand operand) {
    if (!operand.count)
        return LW_NO_VALUE;
    bool half = is_half(operand.type);
    lw_value value = half ? lw_amd_read_half(l, operand, operand.high) : read_operand(l, operand);
    return modify_source(l, index, operand, value);
}

lw_value lw_amd_source_as(lw_amd_lifter *l, unsigned index, lw_amd_type type) {
    lw_amd_operand operand = l->operands[LW_AMD_SRC0 + index];
    operand.type = (uint8_t)type;
    return read_source(l, index, operand);
}

lw_value lw_amd_element(lw_amd_lifter *l, unsigned index, bool high) {
    lw_amd_operand operand = l->operands[LW_AMD_SRC0 + index];
    if (l->opcode->family != LW_AMD_VOP3P) {
        /* With no op_sel to ask for it, an inline constant goes to both halves. */
        operand.high = high && (!lw_amd_is_constant(operand) || operand.code == LW_AMD_LITERAL);
    } else if (high) {
        operand.high = operand.op_sel_hi;
        operand.neg = operand.neg_hi;
    }
    if (lw_amd_is_constant(operand)) {
        /* What a constant's bits are depends on its packed type. */
        uint32_t bits = (uint32_t)lw_amd_constant(l->instruction, operand);
        uint32_t half = lw_bit_field(bits, operand.high ? 16 : 0, operand.abs ? 15 : 16);
        return lw_constant(operand.neg ? half ^ 0x8000 : half);
    }
    operand.type = LW_AMD_B16;
    return read_source(l, index, operand);
}

lw_value lw_amd_source(lw_amd_lifter *l, unsigned index) {
    lw_amd_operand operand = l->operands[LW_AMD_SRC0 + index];
    if (l->packed && operand.count)
        return lw_amd_element(l, index, l->high_half);
    if (is_packed(operand.type) && (operand.neg || operand.abs || operand.neg_hi))
        return lw_amd_pack(l, lw_amd_element(l, index, false), lw_amd_element(l, index, true));
    return read_source(l, index, operand);
}

lw_value lw_amd_integer(lw_amd_lifter *l, unsigned index) {
    lw_value value = lw_amd_source(l, index);
    lw_amd_number number = l->source;
    bool came_as_half = l->packed || is_half(l->operands[LW_AMD_SRC0 + index].type);
    if (value.words != 1 || number.bits >= 32 || (came_as_half && number.type == LW_U32))
        return value;
    return lw_amd_extract(l, number.type, value, 0, number.bits);
}

void lw_amd_write_operand(lw_amd_lifter *l, lw_amd_operand operand, lw_value value) {
    lw_value slots = lw_amd_register_slots(l, operand.code, operand.count);
    if (slots.kind == LW_NOTHING)
        return;
    bool narrowed = l->enabled.kind != LW_NOTHING;
    if (slots.kind == LW_SCALAR) {
        bool drops_lanes = narrowed && operand.type == LW_AMD_MASK;
        lw_ir_write(l->ir, slots, drops_lanes ? lw_amd_op(l, LW_AND, value, l->enabled) : value);
    } else if (is_half(operand.type)) {
        if (narrowed)
            value =
                lw_ir_select(l->ir, l->enabled, value, lw_ir_read_half(l->ir, slots, operand.high));
        lw_ir_write_half(l->ir, slots, operand.high, value);
    } else {
        if (narrowed)
            value = lw_ir_select(l->ir, l->enabled, value, lw_ir_read(l->ir, slots));
        lw_ir_write(l->ir, slots, value);
    }
}

void lw_amd_write(lw_amd_lifter *l, lw_amd_role role, lw_value value) {
    lw_amd_write_operand(l, l->operands[role], value);
}

void lw_amd_set_scc(lw_amd_lifter *l, lw_value value) {
    lw_ir_write(l->ir, lw_scalar(LW_AMD_SCC, 1), value);
}

unsigned lw_amd_float_mode(const lw_amd_lifter *l, lw_ir_type type) {
    unsigned field = type == LW_F16 || type == LW_F64 ? 2 : 0;
    uint32_t mode = lw_ir_mode(l->ir);
    unsigned allowed = lw_bit_field(mode, LW_AMD_MODE_DENORMALS + field, 2);
    return lw_bit_field(mode, LW_AMD_MODE_ROUNDING + field, 2) |
           (allowed & 1 ? 0 : LW_FLUSH_INPUTS) | (allowed & 2 ? 0 : LW_FLUSH_RESULT);
}

static lw_value float_constant(lw_amd_lifter *l, lw_ir_type type, uint32_t f32_bits) {
    lw_value value = lw_constant(f32_bits);
    return type == LW_F32 ? value : lw_ir_convert(l->ir, type, LW_F32, 0, value);
}

lw_value lw_amd_modify_result(lw_amd_lifter *l, lw_ir_type type, lw_value value) {
    static const uint32_t factors[] = {0x3f800000, 0x40000000, 0x40800000, 0x3f000000};
    if (!l->omod && !l->clamp)
        return value;
    unsigned mode = lw_amd_float_mode(l, type);
    lw_value zero = lw_amd_like(value, 0);
    if (l->omod && (mode & LW_FLUSH_RESULT) && !lw_amd_mode_has(l, LW_AMD_MODE_IEEE)) {
        lw_value factor = float_constant(l, type, factors[l->omod]);
        value = lw_ir_float(l->ir, LW_MUL, type, mode, value, factor, LW_NO_VALUE);
        value = lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_EQ, type, value, zero), zero, value);
    }
    if (!l->clamp)
        return value;
    lw_value low = lw_ir_op2(l->ir, LW_MAX, type, value, zero);
    lw_value clamped = lw_ir_op2(l->ir, LW_MIN, type, low, float_constant(l, type, factors[0]));
    if (lw_amd_mode_has(l, LW_AMD_MODE_DX10_CLAMP))
        return clamped;
    return lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_UNORDERED, type, value, value), value, clamped);
}
