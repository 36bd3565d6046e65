/* Defines the lw_path called LW_PATH, whose name is LW_PATH_NAME. */
#ifndef LW_EMU_VECTOR_PATH_H
#define LW_EMU_VECTOR_PATH_H

#include "emu/vector/float_steps.h"
#include "emu/vector/integer_steps.h"
#include "emu/vector/memory_steps.h"

#define ANY_SIGN(name) name##32, name##32, name##64, name##64
#define FLOATS(name) [LW_F32] = name##_f32, name##_f64

#define COMPARISONS(kind) \
    { \
        [LW_IS_LESS] = {kind##_less_u32, kind##_less_i32, kind##_less_u64, kind##_less_i64, \
                        FLOATS(kind##_less)}, \
        [LW_IS_EQUAL] = {ANY_SIGN(kind##_equal), FLOATS(kind##_equal)}, \
        [LW_IS_AT_MOST] = {FLOATS(kind##_at_most)}, \
        [LW_IS_DIFFERENT] = {FLOATS(kind##_different)}, \
        [LW_IS_ORDERED] = {FLOATS(kind##_ordered)}, \
    }

static LW_STEP(any) {
    leave_vector_code();
    return lw_step_any(step, wave);
}

const lw_path LW_PATH = {
    .name = LW_PATH_NAME,
    .plain =
        {
            [LW_MOVE] = {ANY_SIGN(move)},
            [LW_ADD] = {ANY_SIGN(add), FLOATS(add)},
            [LW_SUB] = {ANY_SIGN(sub), FLOATS(sub)},
            [LW_MUL] = {mul32, mul32, FLOATS(mul)},
            [LW_MAD] = {mad32, mad32, [LW_F16] = mad_f16, FLOATS(mad)},
            [LW_MIN] = {least_u32, least_i32, FLOATS(min)},
            [LW_MAX] = {most_u32, most_i32, FLOATS(max)},
            [LW_MUL_HIGH] = {high_u32, high_i32},
            [LW_MAD_WIDE] = {wide_u32, wide_i32},
            [LW_AND] = {ANY_SIGN(and)},
            [LW_OR] = {ANY_SIGN(or)},
            [LW_XOR] = {ANY_SIGN(xor)},
            [LW_AND_NOT] = {ANY_SIGN(and_not)},
            [LW_SHL] = {ANY_SIGN(shl)},
            [LW_SHR] = {shr_u32, shr_i32, shr_u64, shr_i64},
            [LW_FUNNEL] = {funnel32},
            [LW_EXTRACT] = {extract_u32, extract_i32},
            [LW_BLEND] = {blend32, blend32},
            [LW_COUNT_ONES] = {ones32, ones32},
            [LW_LEADING_ZEROS] = {leading32, leading32},
            [LW_TRAILING_ZEROS] = {trailing32, trailing32},
            [LW_CHOOSE] = {choose32, choose32, choose_pair, choose_pair},
            [LW_DIV] = {FLOATS(div)},
            [LW_SQRT] = {FLOATS(sqrt)},
            [LW_SCALE] = {FLOATS(scale)},
            [LW_RSQRT] = {[LW_F32] = rsqrt_f32},
            [LW_EXP2] = {[LW_F32] = exp2_f32},
            [LW_LOG2] = {[LW_F32] = log2_f32},
            [LW_SIN_TURNS] = {[LW_F32] = sin_turns_f32},
            [LW_COS_TURNS] = {[LW_F32] = cos_turns_f32},
            [LW_SELECT] = {ANY_SIGN(select)},
            [LW_ADD_CARRY] = {add_carry, add_carry},
            [LW_CARRY_OUT] = {carry_out, carry_out},
            [LW_SUB_BORROW] = {sub_borrow, sub_borrow},
            [LW_BORROW_OUT] = {borrow_out, borrow_out},
            [LW_LANE_TABLE] = {lane_table},
        },
    .convert =
        {
            [LW_U32] = {FLOATS(u32_from)},
            [LW_I32] = {FLOATS(i32_from)},
            [LW_F16] = {[LW_F32] = f16_from_f32},
            [LW_F32] = {f32_from_u32, f32_from_i32, [LW_F16] = f32_from_f16,
                        [LW_F64] = f32_from_f64},
            [LW_F64] = {f64_from_u32, f64_from_i32, [LW_F32] = f64_from_f32},
        },
    .round = {{FLOATS(nearest)}, {FLOATS(ceil)}, {FLOATS(floor)}, {FLOATS(trunc)}},
    .ballot = COMPARISONS(ballot),
    .test = COMPARISONS(test),
    .flush = {[LW_F16] = flush_f16, flush_bf16, FLOATS(flush)},
    .plain_nan = {[LW_F16] = plain_nan_f16, [LW_F32] = plain_nan_f32},
    .plain_single = {[LW_ADD] = plain_add, [LW_MUL] = plain_mul, [LW_MAD] = plain_mad},
    .splat = spread,
    .shuffle = shuffle,
    .any = any,
    .load = {load_global, load_shared, load_private, load_generic},
    .store = {store_global, store_shared, store_private, store_generic},
};

#endif
