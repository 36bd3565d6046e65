/* Vectors of the host's width, and the few things that GNU C's operators cannot say about them.
 * This folder is compiled once for each path, with LW_WIDTH set to the words in a vector. */
#ifndef LW_EMU_VECTOR_SIMD_H
#define LW_EMU_VECTOR_SIMD_H

#include <math.h>

#include "base/bits.h"
#include "emu/step.h"

#if LW_WIDTH > 4
#include <immintrin.h>
#elif defined(LW_NEON)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define VECTOR(bytes) __attribute__((vector_size(bytes), may_alias))

typedef uint32_t u32v VECTOR(LW_WIDTH * 4);
typedef int32_t i32v VECTOR(LW_WIDTH * 4);
typedef float f32v VECTOR(LW_WIDTH * 4);
typedef uint64_t u64v VECTOR(LW_WIDTH * 4);
typedef int64_t i64v VECTOR(LW_WIDTH * 4);
typedef double f64v VECTOR(LW_WIDTH * 4);
/* As many elements as a vector of 64-bit ones. */
typedef uint32_t u32h VECTOR(LW_WIDTH * 2);
typedef int32_t i32h VECTOR(LW_WIDTH * 2);
typedef float f32h VECTOR(LW_WIDTH * 2);

/* A pass's 32 lanes take this many vectors. */
enum { CHUNKS = LW_PASS_LANES / LW_WIDTH };
/* Unrolled, a step keeps its chunks in registers. That is not worth its compile time for plain C,
 * or under a sanitizer. */
#if (LW_WIDTH > 4 || defined(LW_NEON)) && !defined(__SANITIZE_ADDRESS__)
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif
#define EACH_ELEMENT(i, count) UNROLLED for (unsigned i = 0; i < (count); i++)
#define EACH_CHUNK(i) EACH_ELEMENT(i, CHUNKS)

#if LW_WIDTH == 16
#define X86(name) _mm512_##name
#define ELEMENT_NUMBERS {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
typedef __m512i host_integers;
#elif LW_WIDTH == 8
#define X86(name) _mm256_##name
#define ELEMENT_NUMBERS {0, 1, 2, 3, 4, 5, 6, 7}
typedef __m256i host_integers;
#else
#define ELEMENT_NUMBERS {0, 1, 2, 3}
#endif

INLINE u32v splat(uint32_t value) {
    return (u32v){0} + value;
}

INLINE u32v element_numbers(void) {
    return (u32v)ELEMENT_NUMBERS;
}

/* Comparisons give all ones or all zeros in each element: a "truth". */
INLINE u32v choose(i32v truth, u32v yes, u32v no) {
    return ((u32v)truth & yes) | (~(u32v)truth & no);
}

INLINE u64v choose64(i64v truth, u64v yes, u64v no) {
    return (u64v)choose((i32v)truth, (u32v)yes, (u32v)no);
}

/* From a mask's low bits. */
INLINE i32v truth_of(uint32_t bits) {
#if LW_WIDTH == 16
    return (i32v)_mm512_movm_epi32((__mmask16)bits);
#else
    u32v own_bit = splat(1) << element_numbers();
    return (splat(bits) & own_bit) == own_bit;
#endif
}

INLINE u32v choose_by_bits(uint32_t bits, u32v yes, u32v no) {
#if LW_WIDTH == 16
    return (u32v)_mm512_mask_mov_epi32((__m512i)no, (__mmask16)bits, (__m512i)yes);
#else
    return choose(truth_of(bits), yes, no);
#endif
}

INLINE uint32_t bits_of(i32v truth) {
#if LW_WIDTH == 16
    return _mm512_movepi32_mask((__m512i)truth);
#elif LW_WIDTH == 8
    return (uint32_t)_mm256_movemask_ps((__m256)truth);
#elif defined(LW_NEON)
    return vaddvq_u32((uint32x4_t)truth & (uint32x4_t){1, 2, 4, 8});
#else
    u32v bits = (u32v)truth & (u32v){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

INLINE bool any_bit(u32v words) {
#if LW_WIDTH == 16
    return _mm512_test_epi32_mask((__m512i)words, (__m512i)words);
#elif LW_WIDTH == 8
    return !_mm256_testz_si256((__m256i)words, (__m256i)words);
#else
    return ((u64v)words)[0] | ((u64v)words)[1];
#endif
}

/* Defines a function of `a`, `b` and `c` from its spellings for x86, NEON and one element. */
#ifdef X86
#define BODY(type, x86, neon, element) return (type)(x86)
#elif defined(LW_NEON)
#define BODY(type, x86, neon, element) return (type)(neon)
#else
#define BODY(type, x86, neon, element) \
    type result = {0}; \
    EACH_ELEMENT(i, sizeof a / sizeof a[0]) { \
        result[i] = (element); \
    } \
    return result
#endif
#define PRIMITIVE(type, name, x86, neon, element) \
    INLINE type name(type a, type b, type c) { \
        (void)b, (void)c; \
        BODY(type, x86, neon, element); \
    }

#define ON_INTEGERS(name) X86(name)((host_integers)a, (host_integers)b)

PRIMITIVE(u32v, min_u32, ON_INTEGERS(min_epu32), vminq_u32(a, b), LW_MIN(a[i], b[i]))
PRIMITIVE(u32v, max_u32, ON_INTEGERS(max_epu32), vmaxq_u32(a, b), LW_MAX(a[i], b[i]))
PRIMITIVE(i32v, min_i32, ON_INTEGERS(min_epi32), vminq_s32(a, b), LW_MIN(a[i], b[i]))
PRIMITIVE(i32v, max_i32, ON_INTEGERS(max_epi32), vmaxq_s32(a, b), LW_MAX(a[i], b[i]))
PRIMITIVE(u64v, low_words_product, ON_INTEGERS(mul_epu32), vmull_u32(vmovn_u64(a), vmovn_u64(b)),
          (a[i] & UINT32_MAX) * (uint32_t)b[i])
PRIMITIVE(i64v, signed_words_product, ON_INTEGERS(mul_epi32), vmull_s32(vmovn_s64(a), vmovn_s64(b)),
          (int64_t)(int32_t)a[i] * (int32_t)b[i])
PRIMITIVE(f32v, fma32, X86(fmadd_ps)(a, b, c), vfmaq_f32(c, a, b), fmaf(a[i], b[i], c[i]))
PRIMITIVE(f64v, fma64, X86(fmadd_pd)(a, b, c), vfmaq_f64(c, a, b), fma(a[i], b[i], c[i]))
PRIMITIVE(f32v, sqrt32, X86(sqrt_ps)(a), vsqrtq_f32(a), sqrtf(a[i]))
PRIMITIVE(f64v, sqrt64, X86(sqrt_pd)(a), vsqrtq_f64(a), sqrt(a[i]))

#if LW_WIDTH == 16
#define X86_ROUND(suffix, direction) _mm512_roundscale_##suffix(a, direction)
#else
#define X86_ROUND(suffix, direction) _mm256_round_##suffix(a, direction)
#endif

PRIMITIVE(f32v, nearest32, X86_ROUND(ps, _MM_FROUND_TO_NEAREST_INT), vrndnq_f32(a), rintf(a[i]))
PRIMITIVE(f32v, ceil32, X86_ROUND(ps, _MM_FROUND_TO_POS_INF), vrndpq_f32(a), ceilf(a[i]))
PRIMITIVE(f32v, floor32, X86_ROUND(ps, _MM_FROUND_TO_NEG_INF), vrndmq_f32(a), floorf(a[i]))
PRIMITIVE(f32v, trunc32, X86_ROUND(ps, _MM_FROUND_TO_ZERO), vrndq_f32(a), truncf(a[i]))
PRIMITIVE(f64v, nearest64, X86_ROUND(pd, _MM_FROUND_TO_NEAREST_INT), vrndnq_f64(a), rint(a[i]))
PRIMITIVE(f64v, ceil64, X86_ROUND(pd, _MM_FROUND_TO_POS_INF), vrndpq_f64(a), ceil(a[i]))
PRIMITIVE(f64v, floor64, X86_ROUND(pd, _MM_FROUND_TO_NEG_INF), vrndmq_f64(a), floor(a[i]))
PRIMITIVE(f64v, trunc64, X86_ROUND(pd, _MM_FROUND_TO_ZERO), vrndq_f64(a), trunc(a[i]))

/* Steps keep the vector registers' upper halves dirty, which slows older code on some processors.
 * Call this before leaving them for long. */
INLINE void leave_vector_code(void) {
#ifdef X86
    _mm256_zeroupper();
#endif
}

#endif
