/* Carries junk through one operation, for a whole wave. */
#include "check/junk.h"

#include "base/bits.h"
#include "lane/builder.h"

enum { WIDEST_OPERAND = 16 };

typedef struct flow {
    lw_junk_registers *registers;
    const lw_wave *wave;
    const lw_op *op;
    uint32_t reader;
} flow;

static lw_junk read_junk(const flow *at, lw_value value, unsigned lane) {
    lw_junk junk = lw_junk_get(at->registers, value, lane);
    if (!junk.origin.reader)
        junk.origin.reader = at->reader;
    return junk;
}

/* Of the operands with junk, blames one whose junk could be the result's. */
static lw_junk apply_rule(const flow *at, unsigned lane, bool *depends_on_lane) {
    lw_junk_operands operands = {.wave = at->wave, .op = at->op, .lane = lane};
    lw_junk sources[3];
    for (unsigned i = 0; i < 3; i++) {
        sources[i] = read_junk(at, at->op->sources[i], lane);
        operands.junk[i] = sources[i].bits;
    }
    lw_junk result = {.bits = lw_junk_rule(&operands)};
    *depends_on_lane = operands.depends_on_lane;
    for (unsigned i = 0; result.bits && i < 3; i++) {
        if (!sources[i].bits)
            continue;
        result.origin = sources[i].origin;
        operands.junk[i] = 0;
        if (!(operands.junk[0] | operands.junk[1] | operands.junk[2]) || !lw_junk_rule(&operands))
            break;
    }
    return result;
}

static void flow_by_rule(const flow *at, uint64_t lanes, uint64_t dirty) {
    const lw_op *op = at->op;
    bool gives_mask = op->result.kind == LW_SCALAR && !lw_is_lanewise(op->opcode);
    bool even = true;
    for (unsigned i = 0; i < 3; i++)
        even &= lw_junk_is_even(at->registers, op->sources[i], dirty);

    lw_junk mask = {0};
    for (uint64_t rest = dirty, these = 0; rest; rest &= ~these) {
        bool depends_on_lane = false;
        lw_junk junk = apply_rule(at, lw_first_bit(rest), &depends_on_lane);
        these = even && !depends_on_lane && rest == dirty ? dirty : rest & (0 - rest);
        if (!gives_mask)
            lw_junk_set(at->registers, op->result, these, junk);
        else if (junk.bits & 1)
            mask = (lw_junk){mask.bits | these, mask.bits ? mask.origin : junk.origin};
    }
    if (gives_mask)
        lw_junk_set(at->registers, op->result, 1, mask);
    else if (op->result.kind == LW_VECTOR)
        lw_junk_set(at->registers, op->result, lanes & ~dirty, (lw_junk){0});
}

static void flow_across_lanes(const flow *at, uint64_t lanes) {
    const lw_op *op = at->op;
    bool scatters = op->opcode == LW_SCATTER;
    lw_junk results[LW_MAX_LANES] = {0};
    for (uint64_t rest = scatters ? lw_wave_exec(at->wave) : lanes; rest; rest &= rest - 1) {
        unsigned lane = lw_first_bit(rest);
        unsigned other = lw_wave_word(at->wave, op->sources[1], 0, lane) & (at->wave->lanes - 1);
        lw_junk index = read_junk(at, op->sources[1], lane);
        results[scatters ? other : lane] =
            index.bits & (at->wave->lanes - 1)
                ? (lw_junk){UINT64_MAX, index.origin}
                : read_junk(at, op->sources[0], scatters ? lane : other);
    }
    for (; lanes; lanes &= lanes - 1)
        lw_junk_set(at->registers, op->result, lanes & (0 - lanes), results[lw_first_bit(lanes)]);
}

/* Calls the function with the junk replaced by `filling`, and returns where some of it came from.
 */
static lw_junk_origin call_with(const flow *at, uint32_t filling, uint32_t *result) {
    unsigned lanes = at->wave->lanes;
    uint32_t words[3][WIDEST_OPERAND * LW_MAX_LANES];
    const uint32_t *sources[3] = {0};
    lw_junk_origin origin = {0};
    for (unsigned i = 0; i < 3; i++) {
        lw_value value = at->op->sources[i];
        sources[i] = value.kind == LW_NOTHING ? NULL : words[i];
        for (unsigned k = 0; k < value.words * lanes; k++) {
            lw_junk junk = read_junk(at, lw_word(value, k / lanes), k % lanes);
            uint32_t bits = (uint32_t)junk.bits;
            words[i][k] =
                (lw_wave_word(at->wave, value, k / lanes, k % lanes) & ~bits) | (filling & bits);
            origin = bits ? junk.origin : origin;
        }
    }
    at->op->wave_function(result, sources, lanes, at->op->parameter);
    return origin;
}

/* Zeros against ones, which are NaNs in every float format, shows which results the junk reaches.
 */
static void flow_through_call(const flow *at) {
    unsigned lanes = at->wave->lanes;
    uint32_t results[2][WIDEST_OPERAND * LW_MAX_LANES];
    lw_junk_origin origin = call_with(at, 0, results[0]);
    call_with(at, UINT32_MAX, results[1]);
    for (unsigned k = 0; k < at->op->result.words * lanes; k++) {
        uint32_t changed = results[0][k] ^ results[1][k];
        uint32_t halves = (changed & 0xffff ? 0xffff : 0) | (changed >> 16 ? 0xffff0000 : 0);
        lw_junk_set(at->registers, lw_word(at->op->result, k / lanes), UINT64_C(1) << k % lanes,
                    (lw_junk){halves, origin});
    }
}

/* An indexed access is a move, once the index is known. */
static bool as_move(const flow *at, lw_op *move) {
    const lw_op *op = at->op;
    lw_value reg = op->sources[0];
    uint64_t slot = (uint64_t)reg.slot + lw_wave_word(at->wave, op->sources[1], 0, 0);
    reg.slot = (uint16_t)slot;
    bool reading = op->opcode == LW_READ_INDEXED;
    *move = (lw_op){.opcode = LW_MOVE,
                    .type = op->type,
                    .masked = op->masked,
                    .result = reading ? op->result : reg,
                    .sources = {reading ? reg : op->sources[2]}};
    return slot + reg.words <= (reg.kind == LW_VECTOR ? LW_VECTOR_REGISTERS : LW_SCALAR_REGISTERS);
}

void lw_junk_flow(lw_junk_registers *registers, const lw_wave *wave, const lw_op *op,
                  uint32_t reader) {
    flow at = {registers, wave, op, reader};
    lw_op move;
    if (op->opcode == LW_READ_INDEXED || op->opcode == LW_WRITE_INDEXED) {
        if (!as_move(&at, &move))
            return;
        op = at.op = &move;
    }
    bool across = op->opcode >= LW_SHUFFLE;
    bool one_result = op->result.kind == LW_SCALAR && (across || lw_is_lanewise(op->opcode));
    uint64_t lanes = one_result                                   ? 1
                     : op->masked || op->result.kind == LW_SCALAR ? lw_wave_exec(wave)
                                                                  : registers->all_lanes;
    uint64_t dirty = lw_junk_lanes(registers, op->sources[0]) |
                     lw_junk_lanes(registers, op->sources[1]) |
                     lw_junk_lanes(registers, op->sources[2]);
    if (!(across ? dirty : dirty & lanes))
        lw_junk_set(registers, op->result, lanes, (lw_junk){0});
    else if (op->opcode == LW_WAVE_CALL)
        flow_through_call(&at);
    else if (across)
        flow_across_lanes(&at, lanes);
    else
        flow_by_rule(&at, lanes, dirty & lanes);
}
