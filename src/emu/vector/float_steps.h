/* Vector steps on floats. Hosts agree on every IEEE result but the NaNs, so those are made anew. */
#ifndef LW_EMU_VECTOR_FLOAT_STEPS_H
#define LW_EMU_VECTOR_FLOAT_STEPS_H

#include "base/float_functions.h"
#include "emu/vector/operands.h"

#define SIGN32 0x80000000U
#define INFINITY32 0x7f800000U
#define QUIET32 0x00400000U
#define SIGN64 UINT64_C(0x8000000000000000)
#define INFINITY64 UINT64_C(0x7ff0000000000000)
#define QUIET64 UINT64_C(0x0008000000000000)

INLINE i32v is_nan32(u32v bits) {
    return (f32v)bits != (f32v)bits; /* NOLINT(misc-redundant-expression): the test for NaN */
}

INLINE i64v is_nan64(u64v bits) {
    return (f64v)bits != (f64v)bits; /* NOLINT(misc-redundant-expression): the test for NaN */
}

INLINE u32v settle_nans32(u32v result, u32v a, u32v b, u32v c) {
    u32v nan = choose(is_nan32(c), c, splat(SIGN32 | INFINITY32));
    nan = choose(is_nan32(a), a, choose(is_nan32(b), b, nan));
    return choose(is_nan32(result), nan | QUIET32, result);
}

INLINE u64v settle_nans64(u64v result, u64v a, u64v b, u64v c) {
    if (__builtin_expect(!any_bit((u32v)is_nan64(result)), 1))
        return result;
    u64v nan = choose64(is_nan64(c), c, (u64v){0} + (SIGN64 | INFINITY64));
    nan = choose64(is_nan64(a), a, choose64(is_nan64(b), b, nan));
    return choose64(is_nan64(result), nan | QUIET64, result);
}

INLINE bool any_nan32(const u32v *chunks) {
#if LW_WIDTH == 16
    return _mm512_cmp_ps_mask((__m512)chunks[0], (__m512)chunks[1], _CMP_UNORD_Q);
#else
    i32v found = {0};
    EACH_CHUNK(i) {
        found |= is_nan32(chunks[i]);
    }
    return any_bit((u32v)found);
#endif
}

#define F32_STEP(name, expression) \
    static LW_STEP(name) { \
        u32v result[CHUNKS]; \
        EACH_CHUNK(i) { \
            WORD_SOURCES(f32v); \
            result[i] = (u32v)(expression); \
        } \
        if (__builtin_expect(any_nan32(result), 0)) { \
            EACH_CHUNK(i) { \
                WORD_SOURCES(u32v); \
                result[i] = settle_nans32(result[i], a, b, c); \
            } \
        } \
        put_result(step, wave, 0, result); \
        LW_NEXT_STEP; \
    }

#define F64_STEP(name, expression) \
    PAIR_STEP(name, f64v, settle_nans64((u64v)(expression), (u64v)a, (u64v)b, (u64v)c))

/* Where the two are equal, they can differ only in the sign of a zero. */
INLINE u32v extreme32(f32v a, f32v b, i32v b_wins, u32v if_equal) {
    return choose(a == b, if_equal, choose(b_wins | is_nan32((u32v)a), (u32v)b, (u32v)a));
}

INLINE u64v extreme64(f64v a, f64v b, i64v b_wins, u64v if_equal) {
    return choose64(a == b, if_equal, choose64(b_wins | is_nan64((u64v)a), (u64v)b, (u64v)a));
}

F32_STEP(add_f32, a + b)
F32_STEP(sub_f32, a - b)
F32_STEP(mul_f32, (a * b))
F32_STEP(div_f32, a / b)
F32_STEP(mad_f32, fma32(a, b, c))
F32_STEP(sqrt_f32, sqrt32(a, b, c))
F32_STEP(min_f32, extreme32(a, b, b < a, (u32v)a | (u32v)b))
F32_STEP(max_f32, extreme32(a, b, b > a, (u32v)a &(u32v)b))
F32_STEP(nearest_f32, nearest32(a, b, c))
F32_STEP(ceil_f32, ceil32(a, b, c))
F32_STEP(floor_f32, floor32(a, b, c))
F32_STEP(trunc_f32, trunc32(a, b, c))

/* The compiler turns the loop into vector code. */
#define APPROXIMATE_STEP(name) \
    INLINE f32v name##32(f32v a) { \
        float lanes[LW_WIDTH]; \
        memcpy(lanes, &a, sizeof a); \
        for (unsigned lane = 0; lane < LW_WIDTH; lane++) \
            lanes[lane] = (float)lw_rough_##name(lanes[lane]); \
        memcpy(&a, lanes, sizeof a); \
        return a; \
    } \
    F32_STEP(name##_f32, name##32(a))

APPROXIMATE_STEP(rsqrt)
APPROXIMATE_STEP(exp2)
APPROXIMATE_STEP(log2)
APPROXIMATE_STEP(sin_turns)
APPROXIMATE_STEP(cos_turns)

F64_STEP(add_f64, a + b)
F64_STEP(sub_f64, a - b)
F64_STEP(mul_f64, (a * b))
F64_STEP(div_f64, a / b)
F64_STEP(mad_f64, fma64(a, b, c))
F64_STEP(sqrt_f64, sqrt64(a, b, c))
F64_STEP(min_f64, extreme64(a, b, b < a, (u64v)a | (u64v)b))
F64_STEP(max_f64, extreme64(a, b, b > a, (u64v)a &(u64v)b))
F64_STEP(nearest_f64, nearest64(a, b, c))
F64_STEP(ceil_f64, ceil64(a, b, c))
F64_STEP(floor_f64, floor64(a, b, c))
F64_STEP(trunc_f64, trunc64(a, b, c))

#define FLOAT_COMPARISON(name, expression) \
    COMPARISON_STEPS(name##_f32, WORD_TRUTH(f32v, expression)) \
    COMPARISON_STEPS(name##_f64, PAIR_TRUTH(f64v, expression))

FLOAT_COMPARISON(less, a < b)
FLOAT_COMPARISON(equal, a == b)
FLOAT_COMPARISON(at_most, a <= b)
FLOAT_COMPARISON(different, (a < b) | (a > b))
FLOAT_COMPARISON(ordered, (a <= b) | (a > b))

INLINE f32v flush32(u32v bits) {
    return (f32v)choose((bits & INFINITY32) == 0, bits & SIGN32, bits);
}

INLINE u32v plain_nan32(f32v value) {
    return choose(is_nan32((u32v)value), splat(INFINITY32 | QUIET32), (u32v)value);
}

/* Orders floats by size, but with zeros last. */
INLINE u32v size_key(f32v value) {
    return (u32v)value * 2 - 1;
}

INLINE bool any_subnormal(f32v a, f32v b, f32v c, f32v d) {
#if LW_WIDTH == 16
    enum { SUBNORMAL = 0x20 };
    return _mm512_fpclass_ps_mask((__m512)a, SUBNORMAL) |
           _mm512_fpclass_ps_mask((__m512)b, SUBNORMAL) |
           _mm512_fpclass_ps_mask((__m512)c, SUBNORMAL) |
           _mm512_fpclass_ps_mask((__m512)d, SUBNORMAL);
#else
    u32v ab = min_u32(size_key(a), size_key(b), (u32v)a),
         cd = min_u32(size_key(c), size_key(d), ab);
    return any_bit((u32v)(min_u32(ab, cd, ab) < 0xffffff));
#endif
}

/* Subnormals and NaNs are rare, so the host's own result nearly always stands. */
#define PLAIN_STEP(name, expression) \
    INLINE f32v name##32(f32v a, f32v b, f32v c) { \
        (void)c; \
        return (expression); \
    } \
    static LW_STEP(name) { \
        u32v result[CHUNKS]; \
        bool rare = false; \
        EACH_CHUNK(i) { \
            WORD_SOURCES(f32v); \
            result[i] = (u32v)name##32(a, b, c); \
            rare |= any_subnormal(a, b, c, (f32v)result[i]); \
        } \
        if (__builtin_expect(rare || any_nan32(result), 0)) { \
            EACH_CHUNK(i) { \
                WORD_SOURCES(u32v); \
                result[i] = \
                    (u32v)flush32(plain_nan32(name##32(flush32(a), flush32(b), flush32(c)))); \
            } \
        } \
        put_result(step, wave, 0, result); \
        LW_NEXT_STEP; \
    }

PLAIN_STEP(plain_add, a + b)
PLAIN_STEP(plain_mul, (a * b))
PLAIN_STEP(plain_mad, fma32(a, b, c))
WORD_STEP(plain_nan_f16, u32v, choose((a & 0x7fff) > 0x7c00, splat(0x7e00), a))
WORD_STEP(plain_nan_f32, f32v, plain_nan32(a))
WORD_STEP(flush_f16, u32v, choose((a & 0x7c00) == 0, a & 0x8000, a))
WORD_STEP(flush_bf16, u32v, choose((a & 0x7f80) == 0, a & 0x8000, a))
WORD_STEP(flush_f32, u32v, flush32(a))
PAIR_STEP(flush_f64, u64v, choose64((a & INFINITY64) == 0, a &SIGN64, a))

/* Conversions keep a NaN's sign and leading bits, and make it quiet, on every host. */

INLINE f32v widen_half(u32v half) {
    u32v size = (half & 0x7fff) << 13;
    u32v normal = size + ((127 - 15) << 23);
    u32v subnormal = (u32v)(__builtin_convertvector((i32v)(half & 0x3ff), f32v) * 0x1p-24F);
    u32v special = size | INFINITY32 | ((u32v)(size > 0x7c00 << 13) & QUIET32);
    u32v bits = choose(size < 0x400 << 13, subnormal, choose(size < 0x7c00 << 13, normal, special));
    return (f32v)(bits | (half & 0x8000) << 16);
}

INLINE u32v narrow_to_half(u32v bits) {
    u32v size = bits & ~SIGN32;
    u32v normal = (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Adding a half leaves the subnormal's rounded digits at the bottom of the sum. */
    u32v subnormal = (u32v)((f32v)size + 0.5F) & 0x7ff;
    u32v half = choose(size < (127 - 14) << 23, subnormal, min_u32(normal, splat(0x7c00), size));
    return choose(size > INFINITY32, 0x7e00 | (size >> 13 & 0x3ff), half) | (bits >> 16 & 0x8000);
}

/* The product is exact in single precision. The sum is rounded to odd, which a second rounding to
 * fewer bits cannot spoil. */
INLINE u32v half_fma(f32v a, f32v b, f32v c) {
    f32v product = a * b;
    f32v sum = product + c;
    f32v from_c = sum - product;
    f32v error = (product - (sum - from_c)) + (c - from_c);
    u32v inexact = (u32v)((error < 0) | (error > 0)) & 1;
    u32v odd = ((u32v)sum - (((u32v)sum ^ (u32v)error) >> 31 & inexact)) | inexact;
    return narrow_to_half(settle_nans32(odd, (u32v)a, (u32v)b, (u32v)c));
}

/* These two saturate, and give 0 for NaN. */
INLINE u32v to_i32(f32v value) {
    f32v safe = (f32v)((u32v)value & (u32v)((value >= -0x1p31F) & (value < 0x1p31F)));
    return (u32v) __builtin_convertvector(safe, i32v) | ((u32v)(value < -0x1p31F) & SIGN32) |
           (u32v)(value >= 0x1p31F) >> 1;
}

INLINE u32v to_u32(f32v value) {
    f32v safe = (f32v)((u32v)value & (u32v)((value > 0) & (value < 0x1p32F)));
    return __builtin_convertvector(safe, u32v) | (u32v)(value >= 0x1p32F);
}

#define LOW_WORDS(type, pairs) ((type) __builtin_convertvector((u64v)(pairs), u32h))
#define TO_F64(type, pairs) __builtin_convertvector(LOW_WORDS(type, pairs), f64v)
#define FROM_F64(type, value) \
    __builtin_convertvector((u32h) __builtin_convertvector((f64v)(value), type), u64v)

INLINE f64v clamp64(f64v value, double least, double most) {
    u64v bits = choose64(value < least, (u64v)((f64v){0} + least), (u64v)value);
    bits = choose64(value > most, (u64v)((f64v){0} + most), bits);
    return (f64v)(bits & ~(u64v)is_nan64(bits));
}

/* A double holds the scaled value exactly, so it is rounded once. */
INLINE u64v scale32(u64v value, u64v exponent) {
    i32v limit = (i32v)splat(400);
    i32v power = max_i32(min_i32((i32v)exponent, limit, limit), -limit, limit);
    return FROM_F64(f32h, TO_F64(f32h, value) * (f64v)((u64v)(power + 1023) << 52));
}

/* Up to three factors. Those before the last stop 53 bits short of the subnormals, so that only the
 * last can round a result that is not zero. */
INLINE f64v scale64(f64v value, u64v exponent) {
    i64v rest = (i64v)(exponent << 32) >> 32;
    for (int turn = 0; turn < 3; turn++) {
        u64v part = choose64(rest > 1023, (u64v){0} + 1023, (u64v)rest);
        part = choose64(rest < -1022, (u64v){0} - (1022 - 53), part);
        value *= (f64v)((part + 1023) << 52);
        rest -= (i64v)part;
    }
    return value;
}

WORD_STEP(mad_f16, u32v, half_fma(widen_half(a), widen_half(b), widen_half(c)))
WORD_STEP(f32_from_f16, u32v, widen_half(a))
WORD_STEP(f16_from_f32, u32v, narrow_to_half(a))
WORD_STEP(f32_from_i32, i32v, __builtin_convertvector(a, f32v))
WORD_STEP(f32_from_u32, u32v, __builtin_convertvector(a, f32v))
WORD_STEP(i32_from_f32, f32v, to_i32(a))
WORD_STEP(u32_from_f32, f32v, to_u32(a))
PAIR_STEP(scale_f32, u64v, scale32(a, b))
PAIR_STEP(scale_f64, f64v, scale64(a, (u64v)b))
PAIR_STEP(f64_from_f32, u64v, TO_F64(f32h, a))
PAIR_STEP(f64_from_i32, u64v, TO_F64(i32h, a))
PAIR_STEP(f64_from_u32, u64v, TO_F64(u32h, a))
PAIR_STEP(f32_from_f64, f64v, FROM_F64(f32h, a))
PAIR_STEP(i32_from_f64, f64v, FROM_F64(i32h, clamp64(a, INT32_MIN, INT32_MAX)))
PAIR_STEP(u32_from_f64, f64v, FROM_F64(u32h, clamp64(a, 0, UINT32_MAX)))

#endif
