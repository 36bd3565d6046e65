/* The steps of common scalar operations, and those that end a block. */
#include "base/bits.h"
#include "emu/fault.h"

static inline uint32_t word(const lw_step *step, const lw_wave *wave, unsigned source) {
    return wave->file[step->sources[source][0]];
}

static inline uint64_t pair(const lw_step *step, const lw_wave *wave, unsigned source) {
    return word(step, wave, source) | (uint64_t)wave->file[step->sources[source][1]] << 32;
}

#define WORD_STEP(name, expression) \
    static LW_STEP(name) { \
        uint32_t a = word(step, wave, 0), b = word(step, wave, 1), c = word(step, wave, 2); \
        (void)a, (void)b, (void)c; \
        wave->file[step->result[0]] = (uint32_t)(expression); \
        LW_NEXT_STEP; \
    }

#define PAIR_STEP(name, expression) \
    static LW_STEP(name) { \
        uint64_t a = pair(step, wave, 0), b = pair(step, wave, 1), c = pair(step, wave, 2); \
        (void)a, (void)b, (void)c; \
        uint64_t result = (uint64_t)(expression); \
        wave->file[step->result[0]] = (uint32_t)result; \
        wave->file[step->result[1]] = (uint32_t)(result >> 32); \
        LW_NEXT_STEP; \
    }

/* LW_LT, LW_EQ and LW_GT are bits 0, 1 and 2 of a condition. */
#define MEETS(a, b) (step->immediate >> (((a) >= (b)) + ((a) > (b))) & 1)

WORD_STEP(move32, a)
WORD_STEP(add32, a + b)
WORD_STEP(sub32, a - b)
WORD_STEP(mul32, (a * b))
WORD_STEP(min_u32, LW_MIN(a, b))
WORD_STEP(max_u32, LW_MAX(a, b))
WORD_STEP(min_i32, LW_MIN((int32_t)a, (int32_t)b))
WORD_STEP(max_i32, LW_MAX((int32_t)a, (int32_t)b))
WORD_STEP(mul_high_u32, ((uint64_t)a * b) >> 32)
WORD_STEP(and32, (a & b))
WORD_STEP(or32, a | b)
WORD_STEP(xor32, a ^ b)
WORD_STEP(and_not32, a & ~b)
WORD_STEP(shl32, a << (b & 31))
WORD_STEP(shr_u32, a >> (b & 31))
WORD_STEP(shr_i32, (int32_t)a >> (b & 31))
WORD_STEP(extract_u32, a >> (b & 31) & ((1U << (c & 31)) - 1))
WORD_STEP(blend32, (a & b) | (~a & c))
WORD_STEP(test_u32, MEETS(a, b))
WORD_STEP(test_i32, MEETS((int32_t)a, (int32_t)b))
WORD_STEP(choose32, a ? b : c)
PAIR_STEP(move64, a)
PAIR_STEP(add64, a + b)
PAIR_STEP(sub64, a - b)
PAIR_STEP(and64, (a & b))
PAIR_STEP(or64, a | b)
PAIR_STEP(xor64, a ^ b)
PAIR_STEP(and_not64, a & ~b)
PAIR_STEP(shl64, a << (b & 63))
PAIR_STEP(shr_u64, a >> (b & 63))
PAIR_STEP(shr_i64, (int64_t)a >> (b & 63))
PAIR_STEP(test_u64, MEETS(a, b))
PAIR_STEP(choose64, (uint32_t)a ? b : c)

lw_step_function *lw_find_scalar_step(const lw_op *op) {
    static lw_steps_by_type steps[LW_OPCODE_COUNT] = {
        [LW_MOVE] = {move32, move32, move64, move64},
        [LW_ADD] = {add32, add32, add64, add64},
        [LW_SUB] = {sub32, sub32, sub64, sub64},
        [LW_MUL] = {mul32, mul32},
        [LW_MIN] = {min_u32, min_i32},
        [LW_MAX] = {max_u32, max_i32},
        [LW_MUL_HIGH] = {mul_high_u32},
        [LW_AND] = {and32, and32, and64, and64},
        [LW_OR] = {or32, or32, or64, or64},
        [LW_XOR] = {xor32, xor32, xor64, xor64},
        [LW_AND_NOT] = {and_not32, and_not32, and_not64, and_not64},
        [LW_SHL] = {shl32, shl32, shl64, shl64},
        [LW_SHR] = {shr_u32, shr_i32, shr_u64, shr_i64},
        [LW_EXTRACT] = {extract_u32},
        [LW_BLEND] = {blend32, blend32},
        [LW_TEST] = {test_u32, test_i32, test_u64},
        [LW_CHOOSE] = {choose32, choose32, choose64, choose64},
    };
    return steps[op->opcode][op->type];
}

LW_STEP(lw_step_immediate) {
    wave->file[step->result[0]] = step->immediate;
    LW_NEXT_STEP;
}

#define EXIT_STEP(name, exit) \
    static LW_STEP(name) { \
        (void)step, (void)wave; \
        return (exit); \
    }

EXIT_STEP(go_on, LW_EXIT_NEXT)
EXIT_STEP(jump_to_fixed, LW_EXIT_TAKEN)
EXIT_STEP(barrier, LW_EXIT_BARRIER)
EXIT_STEP(yield, LW_EXIT_YIELD)
EXIT_STEP(end, LW_EXIT_END)
EXIT_STEP(stop, lw_fault_at(wave, step->origin, (lw_fault){.kind = LW_FAULT_STOP}))

static LW_STEP(jump_to_computed) {
    wave->pc = pair(step, wave, 0);
    return LW_EXIT_JUMP;
}

static LW_STEP(branch) {
    uint64_t a = pair(step, wave, 1);
    uint64_t b = pair(step, wave, 2);
    return MEETS(a, b) ? LW_EXIT_TAKEN : LW_EXIT_NEXT;
}

lw_step_function *lw_find_exit_step(const lw_op *op) {
    if (!op)
        return go_on;
    switch (op->opcode) {
    case LW_JUMP: return op->sources[0].kind == LW_CONSTANT ? jump_to_fixed : jump_to_computed;
    case LW_BRANCH: return branch;
    case LW_BARRIER: return barrier;
    case LW_YIELD: return yield;
    case LW_END: return end;
    default: return stop;
    }
}
