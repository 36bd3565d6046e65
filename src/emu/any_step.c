/* Every operation, lane by lane. The other steps are faster ways to the same results. */
#include "base/bits.h"
#include "emu/access.h"

enum { WIDEST_OPERAND = 16 };

static uint64_t lanes_written(const lw_op *op, const lw_wave *wave, lw_value slots) {
    if (slots.kind == LW_SCALAR)
        return 1;
    return op->masked ? lw_wave_exec(wave) : lw_low_bits(wave->lanes);
}

static void gather_source(const lw_wave *wave, lw_value value, unsigned lanes, uint64_t *out) {
    if (value.kind != LW_VECTOR) {
        uint64_t uniform = lw_wave_read(wave, value, 0);
        for (unsigned lane = 0; lane < lanes; lane++)
            out[lane] = uniform;
        return;
    }
    const uint32_t *low = &wave->file[LW_FILE_VECTORS + value.slot * wave->lanes];
    for (unsigned lane = 0; lane < lanes; lane++)
        out[lane] = low[lane] | (value.words > 1 ? (uint64_t)low[wave->lanes + lane] << 32 : 0);
}

static uint64_t bit(uint64_t mask, unsigned lane) {
    return mask >> lane & 1;
}

static uint64_t lane_result(const lw_op *op, const lw_wave *wave, unsigned lane, uint64_t a,
                            uint64_t b, uint64_t c) {
    switch (op->opcode) {
    case LW_CALL: return op->function(a, b, c, op->parameter);
    case LW_SELECT: return bit(a, lane) ? b : c;
    case LW_ADD_CARRY: return a + b + bit(c, lane);
    case LW_CARRY_OUT: return (a + b + bit(c, lane)) >> 32 & 1;
    case LW_SUB_BORROW: return a - b - bit(c, lane);
    case LW_BORROW_OUT: return (a - b - bit(c, lane)) >> 32 & 1;
    case LW_LANE_TABLE: return op->table[lane];
    case LW_SHUFFLE: return lw_wave_read(wave, op->sources[0], (unsigned)b & (wave->lanes - 1));
    default: return lw_evaluate(op, a, b, c);
    }
}

static void run_lanes(const lw_op *given, lw_wave *wave) {
    lw_op op = *given;
    bool gives_mask =
        op.opcode == LW_BALLOT || op.opcode == LW_CARRY_OUT || op.opcode == LW_BORROW_OUT;
    if (op.opcode == LW_BALLOT)
        op.opcode = LW_TEST;
    uint64_t lanes = gives_mask ? lw_wave_exec(wave) : lanes_written(&op, wave, op.result);

    uint64_t values[3][LW_MAX_LANES];
    for (unsigned i = 0; i < 3; i++)
        gather_source(wave, op.sources[i], lanes > 1 ? wave->lanes : 1, values[i]);
    uint64_t mask = 0;
    for (uint64_t rest = lanes; rest; rest &= rest - 1) {
        unsigned lane = lw_first_bit(rest);
        values[0][lane] =
            lane_result(&op, wave, lane, values[0][lane], values[1][lane], values[2][lane]);
        mask |= values[0][lane] << lane;
    }
    if (gives_mask)
        lw_wave_write(wave, op.result, 0, mask);
    for (uint64_t rest = gives_mask ? 0 : lanes; rest; rest &= rest - 1)
        lw_wave_write(wave, op.result, lw_first_bit(rest), values[0][lw_first_bit(rest)]);
}

static void scatter(const lw_op *op, lw_wave *wave) {
    uint64_t received[LW_MAX_LANES] = {0};
    for (uint64_t rest = lw_wave_exec(wave); rest; rest &= rest - 1) {
        unsigned lane = lw_first_bit(rest);
        received[lw_wave_word(wave, op->sources[1], 0, lane) & (wave->lanes - 1)] =
            lw_wave_read(wave, op->sources[0], lane);
    }
    for (uint64_t rest = lanes_written(op, wave, op->result); rest; rest &= rest - 1)
        lw_wave_write(wave, op->result, lw_first_bit(rest), received[lw_first_bit(rest)]);
}

static void call_on_wave(const lw_op *op, lw_wave *wave) {
    uint32_t spread[3][WIDEST_OPERAND * LW_MAX_LANES];
    const uint32_t *sources[3] = {0};
    for (unsigned i = 0; i < 3; i++) {
        lw_value value = op->sources[i];
        if (value.kind == LW_VECTOR) {
            sources[i] = lw_wave_vector(wave, value.slot);
        } else if (value.kind != LW_NOTHING) {
            for (unsigned k = 0; k < value.words * wave->lanes; k++)
                spread[i][k] = lw_wave_word(wave, value, k / wave->lanes, 0);
            sources[i] = spread[i];
        }
    }
    op->wave_function(lw_wave_vector(wave, op->result.slot), sources, wave->lanes, op->parameter);
}

static bool move_indexed(const lw_step *step, lw_wave *wave) {
    const lw_op *op = step->origin->op;
    lw_value reg = op->sources[0];
    uint64_t index = (uint64_t)reg.slot + lw_wave_word(wave, op->sources[1], 0, 0);
    if (index + reg.words > (reg.kind == LW_VECTOR ? LW_VECTOR_REGISTERS : LW_SCALAR_REGISTERS)) {
        lw_fault_at(wave, step->origin,
                    (lw_fault){.kind = LW_FAULT_REGISTER_INDEX, .address = index});
        return false;
    }
    reg.slot = (uint16_t)index;
    lw_value to = op->opcode == LW_READ_INDEXED ? op->result : reg;
    lw_value from = op->opcode == LW_READ_INDEXED ? reg : op->sources[2];
    for (uint64_t rest = lanes_written(op, wave, to); rest; rest &= rest - 1)
        lw_wave_write(wave, to, lw_first_bit(rest), lw_wave_read(wave, from, lw_first_bit(rest)));
    return true;
}

/* Not inlined, so that its large frame is gone before the next step starts. */
__attribute__((noinline)) static bool run_op(const lw_step *step, lw_wave *wave) {
    const lw_op *op = step->origin->op;
    switch (op->opcode) {
    case LW_LOAD:
    case LW_STORE:
    case LW_ATOMIC: return lw_access_lanes(step, wave, UINT64_MAX);
    case LW_READ_INDEXED:
    case LW_WRITE_INDEXED: return move_indexed(step, wave);
    case LW_SCATTER: scatter(op, wave); break;
    case LW_WAVE_CALL: call_on_wave(op, wave); break;
    case LW_CLOCK:
        lw_wave_write(wave, op->result, 0, wave->steps - step->origin->instructions_after);
        break;
    default: run_lanes(op, wave);
    }
    return true;
}

LW_STEP(lw_step_any) {
    if (!run_op(step, wave))
        return LW_EXIT_FAULT;
    LW_NEXT_STEP;
}
