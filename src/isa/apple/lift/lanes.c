/* What looks beyond one lane: nesting, special registers, ballots, shuffles, reductions, matrices.
 */
#include "isa/apple/lift/lift.h"

enum { LANES = LW_APPLE_LANES, QUAD = 4, IN_QUAD = QUAD - 1 };

/* The lanes that have a thread: a group's last wave may have fewer. */
static lw_value live_lanes(const lw_apple_lifter *l) {
    uint32_t threads =
        lw_apple_group_size(l, 0) * lw_apple_group_size(l, 1) * lw_apple_group_size(l, 2);
    if (threads % LANES == 0)
        return lw_constant(UINT32_MAX);
    lw_value wave = lw_ir_read(l->ir, lw_scalar(LW_SLOT_WAVE, 1));
    return lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_EQ, LW_U32, wave, lw_constant(threads / LANES)),
                        lw_constant((uint32_t)lw_low_bits(threads % LANES)),
                        lw_constant(UINT32_MAX));
}

/* A ballot that inactive lanes take part in. */
static void lanes_at_zero(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                          uint32_t parameter) {
    (void)lanes, (void)parameter;
    uint32_t mask = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        mask |= (uint32_t)(sources[0][lane] == 0) << lane;
    for (unsigned lane = 0; lane < LANES; lane++)
        result[lane] = mask;
}

static lw_value next_depth(const lw_apple_lifter *l, lw_value depth) {
    enum { IF, ELSE, WHILE, POP };
    lw_builder *ir = l->ir;
    lw_value levels = lw_constant(lw_apple_code(l, 11, 2));
    unsigned kind = lw_apple_code(l, 9, 2);
    if (kind == POP)
        return lw_apple_op(l, LW_SUB, lw_apple_op(l, LW_MAX, depth, levels), levels);
    lw_value holds = l->instruction->count > 2
                         ? lw_apple_compare(l, &l->operands[1], &l->operands[2], &l->operands[3])
                         : lw_constant(1);
    if (kind == WHILE)
        return lw_ir_choose(ir, lw_ir_test(ir, LW_LT, LW_U32, depth, levels),
                            lw_ir_choose(ir, holds, lw_constant(0), levels), depth);
    lw_value fails = lw_apple_with(l, LW_XOR, holds, 1);
    if (kind == IF)
        return lw_ir_choose(ir, depth,
                            lw_apple_with(l, LW_AND, lw_apple_op(l, LW_ADD, depth, levels), 0xffff),
                            fails);
    lw_value waiting = lw_ir_test(ir, LW_EQ, LW_U32, depth, lw_constant(1));
    return lw_ir_choose(ir, depth, lw_ir_choose(ir, waiting, fails, depth), levels);
}

/* r0l counts the levels that keep a lane switched off, so every lane's changes. */
void lw_apple_lift_nest(const lw_apple_lifter *l) {
    lw_value r0 = lw_vector(0, 1);
    lw_value depth = next_depth(l, lw_ir_read_half(l->ir, r0, false));
    lw_ir_write_half_of_all_lanes(l->ir, r0, false, depth);
    lw_value counted = lw_ir_select(l->ir, live_lanes(l), depth, lw_constant(1));
    lw_value mask = lw_ir_wave_call(l->ir, 1, lanes_at_zero, 0, counted, LW_NO_VALUE, LW_NO_VALUE);
    lw_ir_write(l->ir, lw_scalar(LW_SLOT_EXEC, 1), lw_apple_with(l, LW_SHUFFLE, mask, 0));
}

static lw_value quad_start(const lw_apple_lifter *l) {
    return lw_apple_with(l, LW_AND, lw_apple_lane(l), LANES - QUAD);
}

/* sr56 to sr59: the active lanes of the quad or the wave, all of them or those below this one. */
static lw_value count_active(const lw_apple_lifter *l, unsigned number) {
    lw_value lanes = lw_ir_exec(l->ir);
    if (number < 58)
        lanes =
            lw_apple_op(l, LW_AND, lanes, lw_apple_op(l, LW_SHL, lw_constant(15), quad_start(l)));
    if (number % 2 == 0)
        lanes = lw_apple_op(l, LW_AND_NOT, lanes,
                            lw_apple_op(l, LW_SHL, lw_constant(UINT32_MAX), lw_apple_lane(l)));
    return lw_ir_op1(l->ir, LW_COUNT_ONES, LW_U32, lanes);
}

static lw_value special_register(const lw_apple_lifter *l, unsigned number) {
    lw_builder *ir = l->ir;
    unsigned axis = number % 4;
    lw_value group = lw_scalar(LW_SLOT_GROUP + axis, 1),
             thread = lw_vector(LW_SLOT_THREAD + axis, 1);
    lw_value wave = lw_scalar(LW_SLOT_WAVE, 1);
    switch (number) {
    case 0 ... 2: return lw_ir_read(ir, group);
    case 4 ... 6:
    case 8 ... 10: return lw_constant(lw_apple_group_size(l, axis));
    case 48 ... 50: return lw_ir_read(ir, thread);
    case 51:
        return lw_apple_op(l, LW_ADD, lw_apple_with(l, LW_MUL, lw_ir_read(ir, wave), LANES),
                           lw_apple_lane(l));
    case 52: return lw_apple_lane(l);
    case 53: return lw_ir_read(ir, wave);
    case 56 ... 59: return count_active(l, number);
    case 63: return lw_constant(1);
    case 80 ... 82:
        return lw_apple_op(
            l, LW_ADD,
            lw_apple_with(l, LW_MUL, lw_ir_read(ir, group), lw_apple_group_size(l, axis)),
            lw_ir_read(ir, thread));
    default:
        lw_ir_stop(ir, LW_STOP_UNSUPPORTED, "`get_sr` of sr%u is not supported", number);
        return lw_constant(0);
    }
}

void lw_apple_lift_get_sr(const lw_apple_lifter *l) {
    lw_apple_write(l, &l->operands[0], special_register(l, (unsigned)l->operands[1].number));
}

void lw_apple_lift_ballot(const lw_apple_lifter *l) {
    lw_value holds = lw_apple_compare(l, &l->operands[1], &l->operands[2], &l->operands[3]);
    lw_value lanes = lw_ir_ballot(l->ir, LW_NE, LW_U32, holds, lw_constant(0));
    if (!lw_apple_code(l, 48, 1))
        lanes = lw_apple_with(l, LW_AND, lw_apple_op(l, LW_SHR, lanes, quad_start(l)), 15);
    lw_apple_write(l, &l->operands[0], lanes);
}

static lw_value move_lane(const lw_apple_lifter *l, lw_value lane, lw_value by) {
    static const lw_opcode steps[] = {LW_MOVE, LW_XOR, LW_SUB, LW_ADD};
    lw_opcode step = steps[lw_apple_code(l, 38, 2)];
    return step == LW_MOVE ? by : lw_apple_op(l, step, lane, by);
}

/* Each quad first rearranges itself, by the OR of its four lanes' low two bits, active or not. A
 * lane then takes from its own position in the quad that it asks for. */
static lw_value through_quads(const lw_apple_lifter *l, lw_value by, lw_value wanted) {
    lw_value lane = lw_apple_lane(l);
    lw_value agreed =
        lw_ir_select(l->ir, live_lanes(l), lw_apple_with(l, LW_AND, by, IN_QUAD), lw_constant(0));
    for (uint32_t other = 1; other < QUAD; other *= 2)
        agreed =
            lw_apple_op(l, LW_OR, agreed,
                        lw_apple_op(l, LW_SHUFFLE, agreed, lw_apple_with(l, LW_XOR, lane, other)));
    agreed = lw_apple_op(l, LW_SHUFFLE, agreed, wanted);
    return lw_ir_op3(l->ir, LW_BLEND, LW_U32, lw_constant(IN_QUAD), move_lane(l, lane, agreed),
                     wanted);
}

/* A lane that asks for one outside its wave or quad keeps its own value. */
void lw_apple_lift_shuffle(const lw_apple_lifter *l) {
    if (l->operands[1].count == 2 || l->operands[2].count == 2) {
        lw_apple_refuse(l, "with a 64-bit operand");
        return;
    }
    uint32_t last = lw_apple_code(l, 26, 1) ? LANES - 1 : IN_QUAD;
    lw_value lane = lw_apple_lane(l);
    lw_value by = lw_apple_with(l, LW_AND, lw_apple_read(l, &l->operands[2], false), 0xffff);
    lw_value wanted =
        move_lane(l, last == IN_QUAD ? lw_apple_with(l, LW_AND, lane, last) : lane, by);
    if (lw_apple_code(l, 47, 1))
        wanted = lw_apple_with(l, LW_AND, wanted, last);
    lw_value from = last == IN_QUAD        ? lw_apple_op(l, LW_OR, quad_start(l), wanted)
                    : by.kind == LW_VECTOR ? through_quads(l, by, wanted)
                                           : wanted;
    from = lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_LE, LW_U32, wanted, lw_constant(last)), from,
                        lane);
    lw_apple_write(l, &l->operands[0],
                   lw_apple_op(l, LW_SHUFFLE, lw_apple_read(l, &l->operands[1], false), from));
}

/* By bit 28, then bits 38 to 40, then bit 47. */
static const struct reduction {
    uint8_t opcode, type;
    uint32_t identity;
} reductions[32] = {
    [0x00] = {LW_AND, LW_U32, UINT32_MAX}, [0x01] = {LW_ADD, LW_F32, 0x80000000},
    [0x02] = {LW_OR, LW_U32, 0},           [0x03] = {LW_MUL, LW_F32, 0x3f800000},
    [0x04] = {LW_XOR, LW_U32, 0},          [0x05] = {LW_MIN, LW_F32, 0x7f800000},
    [0x07] = {LW_MAX, LW_F32, 0xff800000}, [0x10] = {LW_ADD, LW_U32, 0},
    [0x14] = {LW_MIN, LW_I32, INT32_MAX},  [0x16] = {LW_MAX, LW_I32, 0x80000000},
    [0x1c] = {LW_MIN, LW_U32, UINT32_MAX}, [0x1e] = {LW_MAX, LW_U32, 0},
};

enum { WHOLE_WAVE = 32, PREFIX = 64 };

/* The second source is the mask of active lanes. A prefix leaves out the lane's own value. */
static void reduce(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                   uint32_t how) {
    const struct reduction *reduction = &reductions[how % LW_COUNT(reductions)];
    lw_op op = {.opcode = reduction->opcode, .type = reduction->type, .mode = LW_APPLE_SINGLE_MODE};
    unsigned size = how & WHOLE_WAVE ? lanes : QUAD;
    for (unsigned first = 0; first < lanes; first += size) {
        uint32_t total = reduction->identity;
        for (unsigned lane = first; lane < first + size; lane++) {
            result[lane] = total;
            if (sources[1][0] >> lane & 1)
                total = (uint32_t)lw_evaluate(&op, total, sources[0][lane], 0);
        }
        for (unsigned lane = first; !(how & PREFIX) && lane < first + size; lane++)
            result[lane] = total;
    }
}

void lw_apple_lift_reduce(const lw_apple_lifter *l) {
    const lw_apple_operand *result = &l->operands[l->instruction->count - 2], *source = result + 1;
    uint32_t code =
        lw_apple_code(l, 28, 1) | lw_apple_code(l, 38, 3) << 1 | lw_apple_code(l, 47, 1) << 4;
    bool floats = reductions[code].type == LW_F32;
    if (reductions[code].opcode == LW_MOVE || lw_apple_code(l, 26, 2) || lw_apple_code(l, 31, 7) ||
        lw_apple_code(l, 41, 1) || source->count == 2 ||
        (floats && source->kind == LW_APPLE_NUMBER)) {
        lw_apple_refuse(l, "with this operation or source");
        return;
    }
    /* A signed half goes to the top of a word, where the identity is right for it too. */
    lw_value raise = lw_constant(reductions[code].type == LW_I32 && source->halves ? 16 : 0);
    lw_value value = floats ? lw_apple_read_float(l, source)
                            : lw_apple_op(l, LW_SHL, lw_apple_read(l, source, false), raise);
    value = lw_ir_wave_call(l->ir, 1, reduce, code | lw_apple_code(l, 29, 2) * WHOLE_WAVE, value,
                            lw_ir_exec(l->ir), LW_NO_VALUE);
    lw_apple_write(l, result,
                   floats ? lw_apple_narrow(l, result, value)
                          : lw_ir_op2(l->ir, LW_SHR, LW_I32, value, raise));
}

/* A lane holds two neighbours of a row of an 8 by 8 matrix. */
static unsigned element(unsigned row, unsigned column) {
    unsigned lane = (column >> 1 & 1) | (row & 3) << 1 | (column & 4) << 1 | (row & 4) << 2;
    return column % 2 * LANES + lane;
}

static void multiply_matrices(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                              uint32_t parameter) {
    enum { SIDE = 8 };
    (void)lanes, (void)parameter;
    const lw_op op = {.opcode = LW_MAD, .type = LW_F32, .mode = LW_APPLE_SINGLE_MODE};
    for (unsigned row = 0; row < SIDE; row++) {
        for (unsigned column = 0; column < SIDE; column++) {
            uint64_t sum = sources[2][element(row, column)];
            for (unsigned k = 0; k < SIDE; k++)
                sum = lw_evaluate(&op, sources[0][element(row, k)], sources[1][element(k, column)],
                                  sum);
            result[element(row, column)] = (uint32_t)sum;
        }
    }
}

void lw_apple_lift_matrix(const lw_apple_lifter *l) {
    lw_value sources[3];
    for (unsigned i = 0; i < 3; i++) {
        const lw_apple_operand *source = &l->operands[i + 1];
        if (source->kind == LW_APPLE_UNIFORM) {
            lw_apple_refuse(l, "with a uniform");
            return;
        }
        lw_apple_operand left = lw_apple_part(source, 0), right = lw_apple_part(source, 1);
        lw_value low = lw_apple_read_float(l, &left);
        sources[i] = lw_ir_pair(l->ir, low, lw_apple_read_float(l, &right));
    }
    lw_value product =
        lw_ir_wave_call(l->ir, 2, multiply_matrices, 0, sources[0], sources[1], sources[2]);
    for (unsigned i = 0; i < 2; i++) {
        lw_apple_operand part = lw_apple_part(&l->operands[0], i);
        lw_apple_write(l, &part, lw_apple_narrow(l, &part, lw_word(product, i)));
    }
}
