/* Which bits of a result can depend on junk. Compilers mask junk away, shift it out and add it
 * above the bits that they want, so the rules for those have to be exact. */
#include "check/junk.h"

#include "base/bits.h"

static uint64_t value_of(lw_junk_operands *operands, unsigned index) {
    lw_value source = operands->op->sources[index];
    operands->depends_on_lane |= source.kind == LW_VECTOR;
    return lw_wave_read(operands->wave, source, operands->lane);
}

static uint64_t type_bits(lw_ir_type type) {
    return lw_low_bits(type == LW_F16 || type == LW_BF16 ? 16 : 32 * lw_type_words(type));
}

static uint64_t all_if(uint64_t junk, lw_ir_type type) {
    return junk ? type_bits(type) : 0;
}

/* A carry can take junk up, but never down. */
static uint64_t upwards(uint64_t junk) {
    return junk | (0 - junk);
}

/* Junk in one operand survives where the other has junk too, or a bit that is not `deciding`. */
static uint64_t logic(lw_junk_operands *operands, uint64_t a_deciding, uint64_t b_deciding) {
    const uint64_t *junk = operands->junk;
    uint64_t result = junk[0] & junk[1];
    if (junk[0] & ~junk[1])
        result |= junk[0] & (value_of(operands, 1) ^ b_deciding);
    if (junk[1] & ~junk[0])
        result |= junk[1] & (value_of(operands, 0) ^ a_deciding);
    return result;
}

static uint64_t product(lw_junk_operands *operands) {
    const uint64_t *junk = operands->junk;
    if ((junk[0] && !junk[1] && !value_of(operands, 1)) ||
        (junk[1] && !junk[0] && !value_of(operands, 0)))
        return 0;
    return upwards(junk[0] | junk[1]);
}

/* Moves the junk as the operation moves the bits. Operands from `first_count` on are counts. */
static uint64_t moved(lw_junk_operands *operands, unsigned first_count) {
    uint64_t inputs[3];
    for (unsigned i = 0; i < 3; i++) {
        if (i >= first_count && (operands->junk[i] & (32 * lw_type_words(operands->op->type) - 1)))
            return UINT64_MAX;
        inputs[i] = i < first_count ? operands->junk[i] : value_of(operands, i);
    }
    return lw_evaluate(operands->op, inputs[0], inputs[1], inputs[2]);
}

/* Whether junk can change a comparison of the operands `first` and `first + 1`. */
static bool comparison(lw_junk_operands *operands, unsigned first) {
    const lw_op *op = operands->op;
    uint64_t width = type_bits(op->type);
    uint64_t a_junk = operands->junk[first] & width;
    uint64_t b_junk = operands->junk[first + 1] & width;
    if (!(a_junk | b_junk) || op->condition == LW_NEVER || op->condition == LW_ALWAYS)
        return false;
    if (lw_is_float(op->type))
        return true;
    uint64_t sign = op->type == LW_I32 || op->type == LW_I64 ? width ^ width >> 1 : 0;
    uint64_t a = (value_of(operands, first) ^ sign) & width;
    uint64_t b = (value_of(operands, first + 1) ^ sign) & width;
    unsigned possible = ((a & ~a_junk) < (b | b_junk) ? LW_LT : 0U) |
                        ((a | a_junk) > (b & ~b_junk) ? LW_GT : 0U) |
                        ((a ^ b) & ~(a_junk | b_junk) ? 0U : LW_EQ);
    return (possible & op->condition) && (possible & ~(unsigned)op->condition);
}

static uint64_t choice(lw_junk_operands *operands, bool known, bool first) {
    const uint64_t *junk = operands->junk;
    if (known)
        return first ? junk[1] : junk[2];
    return junk[1] | junk[2] | (value_of(operands, 1) ^ value_of(operands, 2));
}

static uint64_t mask_bit(lw_junk_operands *operands, uint64_t mask) {
    operands->depends_on_lane |= mask != 0;
    return mask >> operands->lane & 1;
}

/* With nothing known about a function, try it with different junk and see what changes. */
static uint64_t probe(lw_junk_operands *operands) {
    static const uint64_t fillings[] = {0, UINT64_MAX, 0x3c5a3f963c5a3f96, 0xc1a54069c1a54069,
                                        0x0101010101010101};
    uint64_t first = 0;
    uint64_t changed = 0;
    for (size_t i = 0; i < LW_COUNT(fillings); i++) {
        uint64_t inputs[3];
        for (unsigned k = 0; k < 3; k++)
            inputs[k] = (value_of(operands, k) & ~operands->junk[k]) |
                        (fillings[(i * (k + 1)) % LW_COUNT(fillings)] & operands->junk[k]);
        uint64_t result = lw_evaluate(operands->op, inputs[0], inputs[1], inputs[2]);
        first = i ? first : result;
        changed |= first ^ result;
    }
    return changed;
}

static uint64_t integer_rule(lw_junk_operands *operands) {
    const lw_op *op = operands->op;
    const uint64_t *junk = operands->junk;
    switch (op->opcode) {
    case LW_ADD:
    case LW_SUB: return upwards(junk[0] | junk[1]);
    case LW_MUL: return product(operands);
    case LW_MAD:
    case LW_MAD_WIDE: return product(operands) | upwards(junk[2]);
    case LW_MUL_HIGH: return all_if(product(operands), op->type);
    case LW_ADD_CARRY:
    case LW_SUB_BORROW: return upwards(junk[0] | junk[1] | mask_bit(operands, junk[2]));
    case LW_CARRY_OUT:
    case LW_BORROW_OUT: return junk[0] || junk[1] || mask_bit(operands, junk[2]);
    default: return all_if(junk[0] | junk[1] | junk[2], op->type);
    }
}

static uint64_t blend(lw_junk_operands *operands) {
    const uint64_t *junk = operands->junk;
    uint64_t mask = value_of(operands, 0);
    return (mask & junk[1]) | (~mask & junk[2]) |
           (junk[0] ? junk[0] & choice(operands, false, false) : 0);
}

uint64_t lw_junk_rule(lw_junk_operands *operands) {
    const lw_op *op = operands->op;
    const uint64_t *junk = operands->junk;
    bool with_itself =
        lw_overlap(op->sources[0], op->sources[1]) && op->sources[0].slot == op->sources[1].slot;
    switch (op->opcode) {
    case LW_MOVE: return junk[0];
    case LW_AND: return logic(operands, 0, 0);
    case LW_OR: return logic(operands, UINT64_MAX, UINT64_MAX);
    case LW_AND_NOT: return with_itself ? 0 : logic(operands, 0, UINT64_MAX);
    case LW_XOR: return with_itself ? 0 : junk[0] | junk[1];
    case LW_SHL:
    case LW_SHR:
    case LW_EXTRACT:
    case LW_REVERSE: return moved(operands, 1);
    case LW_FUNNEL: return moved(operands, 2);
    case LW_BLEND: return blend(operands);
    case LW_TEST:
    case LW_BALLOT: return (!with_itself || lw_is_float(op->type)) && comparison(operands, 0);
    case LW_BRANCH: return comparison(operands, 1);
    case LW_CHOOSE: {
        bool set = (uint32_t)(value_of(operands, 0) & ~junk[0]);
        return choice(operands, set || !(uint32_t)junk[0], set);
    }
    case LW_SELECT:
        return choice(operands, !mask_bit(operands, junk[0]),
                      mask_bit(operands, value_of(operands, 0)));
    case LW_CONVERT:
        if (!lw_is_float(op->type) && !lw_is_float(op->source_type))
            return moved(operands, 1);
        return all_if(junk[0] & type_bits(op->source_type), op->type);
    case LW_LEADING_ZEROS:
    case LW_TRAILING_ZEROS:
    case LW_CALL: return probe(operands);
    case LW_SCALE: return all_if((junk[0] & type_bits(op->type)) | junk[1], op->type);
    default:
        if (lw_is_float(op->type))
            return all_if((junk[0] | junk[1] | junk[2]) & type_bits(op->type), op->type);
        return op->opcode == LW_SUB && with_itself ? 0 : integer_rule(operands);
    }
}
