/* The frames of vector steps: each reads its operands, applies an expression to `a`, `b` and `c`,
 * and writes the result under the mask. All reads come before any write, so operands may overlap.
 */
#ifndef LW_EMU_VECTOR_OPERANDS_H
#define LW_EMU_VECTOR_OPERANDS_H

#include "emu/vector/simd.h"

INLINE u32v *vectors_at(lw_wave *wave, unsigned offset) {
    return (u32v *)&wave->file[offset];
}

#define SOURCE(index, word, chunk) vectors_at(wave, step->sources[index][word])[chunk]
/* A mask's bits from this chunk on. */
#define MASK_SOURCE(index, chunk) (wave->file[step->sources[index][0]] >> ((chunk) * LW_WIDTH))

INLINE void put(lw_wave *wave, unsigned offset, uint32_t mask, const u32v *result) {
    u32v *to = vectors_at(wave, offset);
    if (__builtin_expect(mask == UINT32_MAX, 1)) {
        EACH_CHUNK(i) {
            to[i] = result[i];
        }
    } else {
        EACH_CHUNK(i) {
            to[i] = choose_by_bits(mask >> (i * LW_WIDTH), result[i], to[i]);
        }
    }
}

INLINE void put_result(const lw_step *step, lw_wave *wave, unsigned word, const u32v *result) {
    put(wave, step->result[word], wave->file[step->mask], result);
}

#define WORD_SOURCES(type) \
    type a = (type)SOURCE(0, 0, i), b = (type)SOURCE(1, 0, i), c = (type)SOURCE(2, 0, i); \
    (void)a, (void)b, (void)c

#define WORD_STEP(name, type, expression) \
    static LW_STEP(name) { \
        u32v result[CHUNKS]; \
        EACH_CHUNK(i) { \
            WORD_SOURCES(type); \
            result[i] = (u32v)(expression); \
        } \
        put_result(step, wave, 0, result); \
        LW_NEXT_STEP; \
    }

/* Low and high words become the 64-bit values of the even (0) or odd (1) lanes. Done again to those
 * two, it gives the low and high words back. */
INLINE u64v interleave(unsigned odd, u64v first, u64v second) {
    const uint64_t low = UINT32_MAX;
    return odd ? first >> 32 | (second & ~low) : (first & low) | second << 32;
}

#define PAIR_SOURCE(index) interleave(odd, (u64v)SOURCE(index, 0, i), (u64v)SOURCE(index, 1, i))

/* Sets `halves` to the expression's values for chunk `i`. */
#define ON_PAIRS(type, expression) \
    u64v halves[2]; \
    EACH_ELEMENT(odd, 2) { \
        type a = (type)PAIR_SOURCE(0), b = (type)PAIR_SOURCE(1), c = (type)PAIR_SOURCE(2); \
        (void)a, (void)b, (void)c; \
        halves[odd] = (u64v)(expression); \
    }

#define PAIR_STEP(name, type, expression) \
    static LW_STEP(name) { \
        u32v low[CHUNKS], high[CHUNKS]; \
        EACH_CHUNK(i) { \
            ON_PAIRS(type, expression) \
            low[i] = (u32v)interleave(0, halves[0], halves[1]); \
            high[i] = (u32v)interleave(1, halves[0], halves[1]); \
        } \
        put_result(step, wave, 0, low); \
        put_result(step, wave, 1, high); \
        LW_NEXT_STEP; \
    }

/* The statements given set `truth` for chunk `i`. */
#define BALLOT_STEP(name, ...) \
    static LW_STEP(name) { \
        uint32_t bits = 0; \
        EACH_CHUNK(i) { \
            __VA_ARGS__; \
            bits |= bits_of(truth) << (i * LW_WIDTH); \
        } \
        wave->file[step->result[0]] = (bits ^ step->immediate) & wave->file[step->mask]; \
        LW_NEXT_STEP; \
    }

#define COMPARISON_STEPS(name, ...) \
    BALLOT_STEP(ballot_##name, __VA_ARGS__) \
    static LW_STEP(test_##name) { \
        u32v result[CHUNKS]; \
        EACH_CHUNK(i) { \
            __VA_ARGS__; \
            result[i] = ((u32v)truth ^ step->immediate) >> 31; \
        } \
        put_result(step, wave, 0, result); \
        LW_NEXT_STEP; \
    }

#define WORD_TRUTH(type, expression) \
    WORD_SOURCES(type); \
    i32v truth = (expression)
#define PAIR_TRUTH(type, expression) \
    ON_PAIRS(type, expression) \
    i32v truth = (i32v)interleave(0, halves[0], halves[1])

#endif
