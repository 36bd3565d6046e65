/* Vector steps on integers, masks and lanes. */
#ifndef LW_EMU_VECTOR_INTEGER_STEPS_H
#define LW_EMU_VECTOR_INTEGER_STEPS_H

#include "emu/vector/operands.h"

INLINE i32v extract_signed(i32v value, i32v first, i32v width) {
    i32v spare = -width & 31;
    return (i32v)((u32v)(value >> first) << spare) >> spare & (width != 0);
}

INLINE u32v count_ones(u32v bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

INLINE u32v leading_zeros(u32v bits) {
    EACH_ELEMENT(power, 5) {
        bits |= bits >> (1U << power);
    }
    return count_ones(~bits) | (u32v)(bits == 0);
}

/* `carry` is all ones where a carry comes in. */
INLINE i32v carries(u32v a, u32v b, i32v carry) {
    return (a + b < a) | ((a + b == UINT32_MAX) & carry);
}

WORD_STEP(move32, u32v, a)
WORD_STEP(add32, u32v, a + b)
WORD_STEP(sub32, u32v, a - b)
WORD_STEP(mul32, u32v, (a * b))
WORD_STEP(mad32, u32v, (a * b) + c)
WORD_STEP(least_u32, u32v, min_u32(a, b, c))
WORD_STEP(most_u32, u32v, max_u32(a, b, c))
WORD_STEP(least_i32, i32v, min_i32(a, b, c))
WORD_STEP(most_i32, i32v, max_i32(a, b, c))
WORD_STEP(and32, u32v, (a & b))
WORD_STEP(or32, u32v, a | b)
WORD_STEP(xor32, u32v, a ^ b)
WORD_STEP(and_not32, u32v, a & ~b)
WORD_STEP(shl32, u32v, a << (b & 31))
WORD_STEP(shr_u32, u32v, a >> (b & 31))
WORD_STEP(shr_i32, i32v, a >> (b & 31))
WORD_STEP(funnel32, u32v, b >> (c & 31) | a << 1 << (~c & 31))
WORD_STEP(extract_u32, u32v, a >> (b & 31) & ((1U << (c & 31)) - 1))
WORD_STEP(extract_i32, i32v, extract_signed(a, b & 31, c & 31))
WORD_STEP(blend32, u32v, (a & b) | (~a & c))
WORD_STEP(ones32, u32v, count_ones(a))
WORD_STEP(leading32, u32v, leading_zeros(a))
WORD_STEP(trailing32, u32v, count_ones(~a &(a - 1)) | (u32v)(a == 0))
WORD_STEP(choose32, u32v, choose(a != 0, b, c))

PAIR_STEP(move64, u64v, a)
PAIR_STEP(add64, u64v, a + b)
PAIR_STEP(sub64, u64v, a - b)
PAIR_STEP(and64, u64v, (a & b))
PAIR_STEP(or64, u64v, a | b)
PAIR_STEP(xor64, u64v, a ^ b)
PAIR_STEP(and_not64, u64v, a & ~b)
PAIR_STEP(shl64, u64v, a << (b & 63))
PAIR_STEP(shr_u64, u64v, a >> (b & 63))
PAIR_STEP(shr_i64, i64v, a >> (b & 63))
PAIR_STEP(choose_pair, u64v, choose64((a & UINT32_MAX) != 0, b, c))
PAIR_STEP(high_u32, u64v, low_words_product(a, b, c) >> 32)
PAIR_STEP(high_i32, i64v, (u64v)signed_words_product(a, b, c) >> 32)
PAIR_STEP(wide_u32, u64v, low_words_product(a, b, c) + c)
PAIR_STEP(wide_i32, i64v, (u64v)signed_words_product(a, b, c) + (u64v)c)

COMPARISON_STEPS(less_u32, WORD_TRUTH(u32v, a < b))
COMPARISON_STEPS(less_i32, WORD_TRUTH(i32v, a < b))
COMPARISON_STEPS(equal32, WORD_TRUTH(u32v, a == b))
COMPARISON_STEPS(less_u64, PAIR_TRUTH(u64v, a < b))
COMPARISON_STEPS(less_i64, PAIR_TRUTH(i64v, a < b))
COMPARISON_STEPS(equal64, PAIR_TRUTH(u64v, a == b))

/* A mask is no vector, so these name their sources one by one. */
#define A SOURCE(0, 0, i)
#define B SOURCE(1, 0, i)
#define CARRY truth_of(MASK_SOURCE(2, i))

#define MASK_STEP(name, words, expression) \
    static LW_STEP(name) { \
        u32v result[words][CHUNKS]; \
        EACH_ELEMENT(word, words) { \
            EACH_CHUNK(i) { \
                result[word][i] = (expression); \
            } \
        } \
        EACH_ELEMENT(word, words) { \
            put_result(step, wave, word, result[word]); \
        } \
        LW_NEXT_STEP; \
    }

MASK_STEP(select32, 1, choose_by_bits(MASK_SOURCE(0, i), B, SOURCE(2, 0, i)))
MASK_STEP(select64, 2, choose_by_bits(MASK_SOURCE(0, i), SOURCE(1, word, i), SOURCE(2, word, i)))
MASK_STEP(add_carry, 1, A + B - (u32v)CARRY)
MASK_STEP(sub_borrow, 1, A - B + (u32v)CARRY)
MASK_STEP(spread, 1, splat(wave->file[step->sources[0][0]]))
BALLOT_STEP(carry_out, i32v truth = carries(A, B, CARRY))
BALLOT_STEP(borrow_out, i32v truth = (A < B) | ((A == B) & CARRY))

INLINE u32v shuffled(const u32v *words, u32v lanes) {
#if LW_WIDTH == 16
    return (u32v)_mm512_permutex2var_epi32((__m512i)words[0], (__m512i)lanes, (__m512i)words[1]);
#else
    u32v result = {0};
    EACH_ELEMENT(i, LW_WIDTH) {
        result[i] = ((const uint32_t *)words)[lanes[i] % LW_PASS_LANES];
    }
    return result;
#endif
}

INLINE u32v table_chunk(const lw_step *step, unsigned chunk) {
    u32v words;
    memcpy(&words, step->origin->op->table + step->first_lane + chunk * LW_WIDTH, sizeof words);
    return words;
}

MASK_STEP(shuffle, 1, shuffled(&SOURCE(0, 0, 0), B))
MASK_STEP(lane_table, 1, table_chunk(step, i))

#undef A
#undef B
#undef CARRY

#endif
