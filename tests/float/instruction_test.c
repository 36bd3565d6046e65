/* Each float instruction on random operands in many modes, judged by MPFR or by exact arithmetic.
 */
#include <inttypes.h>
#include <math.h>

#include "float/kernel.h"

typedef struct trial {
    lw_ir_type from, to;
    uint32_t mode;
    unsigned parameter;
    const uint64_t *x;
} trial;

typedef uint64_t reference(const trial *t);

/* Flushed as the mode says. */
static double value_of(const trial *t, int index) {
    unsigned flushing = mode_for(t->mode, t->from) & LW_FLUSH_INPUTS;
    return judge_value(t->from, judge_conversion(t->from, t->from, flushing, t->x[index]));
}

static uint64_t exactly(const trial *t, double value) {
    return judge_bits(t->to, 0, value);
}

static uint64_t arithmetic(const trial *t) {
    return judge_operation(t->parameter, t->to, mode_for(t->mode, t->to), t->x[0], t->x[1],
                           t->x[2]);
}

static uint64_t reversed(const trial *t) {
    return judge_operation(LW_SUB, t->to, mode_for(t->mode, t->to), t->x[1], t->x[0], 0);
}

static uint64_t scaled(const trial *t) {
    uint64_t exponent = (uint64_t)lw_sign_extend(t->x[1], t->to == LW_F16 ? 16 : 32);
    return judge_operation(LW_SCALE, t->to, mode_for(t->mode, t->to), t->x[0], exponent, 0);
}

static uint64_t dx9(const trial *t) {
    trial zeroed = *t;
    if (t->parameter == LW_MAD)
        zeroed.mode &= ~(unsigned)KEEP_SUBNORMALS;
    uint64_t zeros[] = {0, 0, t->x[2]};
    if (value_of(&zeroed, 0) == 0 || value_of(&zeroed, 1) == 0)
        zeroed.x = zeros;
    return arithmetic(&zeroed);
}

/* The mode's rounding is free, so the caller uses it to ask for either neighbour. */
static uint64_t approximate(const trial *t) {
    unsigned mode = mode_for(t->mode, t->to);
    if (t->to == LW_F32 && t->parameter < LW_SIN_TURNS)
        mode |= LW_FLUSH_INPUTS | LW_FLUSH_RESULT;
    if (t->parameter == LW_DIV)
        return judge_operation(LW_DIV, t->to, mode, exactly(t, 1), t->x[0], 0);
    return judge_operation(t->parameter, t->to, mode, t->x[0], 0, 0);
}

static uint64_t reciprocal_of_root(const trial *t) {
    uint64_t root = judge_operation(LW_SQRT, t->to, 0, exactly(t, value_of(t, 0)), 0, 0);
    return judge_operation(LW_DIV, t->to, 0, exactly(t, 1), root, 0);
}

static uint64_t whole(const trial *t) {
    return judge_operation(LW_ROUND, t->to, t->parameter, exactly(t, value_of(t, 0)), 0, 0);
}

static uint64_t fraction(const trial *t) {
    double x = value_of(t, 0);
    uint64_t rest = x == floor(x) && isfinite(x)
                        ? 0
                        : judge_fma(t->to, mode_for(t->mode, t->to), x, 1, -floor(x));
    return rest == exactly(t, 1) ? rest - 1 : rest;
}

static uint64_t split(const trial *t) {
    int exponent = 0;
    double x = value_of(t, 0), mantissa = isfinite(x) ? frexp(x, &exponent) : x;
    return lw_is_float(t->to) ? exactly(t, mantissa) : (uint32_t)exponent;
}

static bool signals(const trial *t, uint64_t bits) {
    return isnan(judge_value(t->from, bits)) &&
           !(bits & lw_float_quiet_bit(lw_type_format(t->from)));
}

static uint64_t pick(const trial *t, lw_opcode opcode, uint64_t a, uint64_t b) {
    if (t->mode & IEEE && (signals(t, a) || signals(t, b)))
        return exactly(t, NAN);
    return judge_operation(opcode, t->to, mode_for(t->mode, t->to) & LW_FLUSH_INPUTS, a, b, 0);
}

static uint64_t pick2(const trial *t) {
    return pick(t, t->parameter, t->x[0], t->x[1]);
}

static uint64_t pick3(const trial *t) {
    return pick(t, t->parameter, pick2(t), t->x[2]);
}

static uint64_t pick_both_ways(const trial *t) {
    return pick(t, LW_MIN + LW_MAX - t->parameter, pick2(t), t->x[2]);
}

static uint64_t median(const trial *t) {
    const uint64_t *x = t->x;
    if (isunordered(value_of(t, 0), value_of(t, 1)) || isnan(value_of(t, 2)))
        return pick3(t);
    uint64_t larger = pick(t, LW_MAX, pick(t, LW_MIN, x[0], x[1]), pick(t, LW_MIN, x[1], x[2]));
    return pick(t, LW_MAX, larger, pick(t, LW_MIN, x[0], x[2]));
}

static uint64_t compare(const trial *t) {
    double a = value_of(t, 0), b = value_of(t, 1);
    return t->parameter >> (a < b ? 0 : a == b ? 1 : a > b ? 2 : 3) & 1;
}

/* The mask is the parameter, or else the second operand. */
static uint64_t classify(const trial *t) {
    double x = judge_value(t->from, t->x[0]);
    double least = judge_value(t->from, lw_float_least_normal(lw_type_format(t->from)));
    int size = (x != 0) + (fabs(x) >= least) + (isinf(x) != 0);
    int bit = isnan(x) ? !signals(t, t->x[0]) : signbit(x) ? 5 - size : 6 + size;
    return (t->parameter ? t->parameter : t->x[1]) >> bit & 1;
}

static uint64_t to_float(const trial *t) {
    unsigned mode = (mode_for(t->mode, t->to) | t->parameter) & ~(unsigned)LW_FLUSH_INPUTS;
    if (lw_is_float(t->from))
        return judge_bits(t->to, mode, value_of(t, 0));
    uint64_t short_bits = t->from == LW_I32 ? (uint64_t)(int16_t)t->x[0] : (uint16_t)t->x[0];
    return judge_conversion(t->to, t->from, mode, t->to == LW_F16 ? short_bits : t->x[0]);
}

static uint64_t from_byte(const trial *t) {
    return exactly(t, (uint8_t)(t->x[0] >> 8 * t->parameter));
}

static uint64_t from_nibble(const trial *t) {
    return exactly(t, (double)lw_sign_extend(t->x[0], 4) / 16);
}

static uint64_t limited(double x, double low, double high) {
    return isnan(x) ? 0 : (uint32_t)(int64_t)fmin(fmax(x, low), high);
}

/* The parameter is the largest result. */
static uint64_t truncated(const trial *t) {
    return limited(trunc(value_of(t, 0)), t->to == LW_I32 ? -1.0 - t->parameter : 0, t->parameter);
}

static uint64_t normalized(const trial *t) {
    double high = t->parameter;
    return limited(rint(value_of(t, 0) * high), t->to == LW_I32 ? -high : 0, high);
}

static uint64_t floored(const trial *t) {
    double x = value_of(t, 0);
    x = isnan(x) ? (t->x[0] >> 31 ? -INFINITY : INFINITY) : x;
    return limited(floor(x + 0.5 * t->parameter), INT32_MIN, INT32_MAX);
}

static uint64_t inserted_byte(const trial *t) {
    uint64_t byte = judge_conversion(LW_U32, LW_F32, mode_for(t->mode, LW_F32), t->x[0]);
    unsigned shift = 8 * (t->x[1] & 3);
    return (t->x[2] & ~(0xffU << shift)) | LW_MIN(byte, 255) << shift;
}

static uint64_t mixed(const trial *t) {
    trial half = *t;
    half.from = LW_F16;
    half.x = (uint64_t[]){t->x[0] >> 16, t->x[1] & 0xffff};
    return judge_fma(t->to, mode_for(t->mode, t->to), -value_of(&half, 0), fabs(value_of(&half, 1)),
                     value_of(t, 2));
}

typedef struct row {
    const char *text; /* `#` is each size, and D, A, B and C are registers of that size */
    reference *wanted;
    unsigned parameter;
    unsigned sizes;       /* a sum of 16, 32 and 64 */
    lw_ir_type from, to;  /* SIZED is the size's float */
    unsigned result_bits; /* 0 is the type's */
} row;

#define SIZED LW_IR_TYPE_COUNT
#define FLOATS(sizes) sizes, SIZED, SIZED, 0
#define ALL FLOATS(16 + 32 + 64)
#define SMALL FLOATS(16 + 32)
#define ONLY(from, to, bits) 32, LW_##from, LW_##to, bits
#define TEST(text, wanted, parameter) \
    {text "\nv_cndmask_b32 v8, 0, 1, vcc_lo", wanted, parameter, 16 + 32 + 64, SIZED, LW_U32, 0}
#define COMPARE(name, relations) TEST("v_cmp_" name "_f# vcc_lo, A, B", compare, relations)
#define CLASS(mask) TEST("v_cmp_class_f#_e64 vcc_lo, A, " #mask, classify, mask)
#define HIGH_HALF "\nv_lshrrev_b32 v8, 16, v8"

static const row rows[] = {
    {"v_add_f# D, A, B", arithmetic, LW_ADD, ALL},
    {"v_sub_f# D, A, B", arithmetic, LW_SUB, SMALL},
    {"v_subrev_f# D, A, B", reversed, 0, SMALL},
    {"v_mul_f# D, A, B", arithmetic, LW_MUL, ALL},
    {"v_fma_f# D, A, B, C", arithmetic, LW_MAD, ALL},
    {"v_mov_b32 v8, v6\nv_fmac_f# D, A, B", arithmetic, LW_MAD, SMALL},
    {"v_pk_add_f16 D, A, B", arithmetic, LW_ADD, FLOATS(16)},
    {"v_pk_mul_f16 D, A, B op_sel_hi:[0,0]" HIGH_HALF, arithmetic, LW_MUL, FLOATS(16)},
    {"v_pk_fma_f16 D, A, B, C", arithmetic, LW_MAD, FLOATS(16)},
    {"v_mov_b32 v8, v6\nv_pk_fmac_f16 D, A, B", arithmetic, LW_MAD, FLOATS(16)},
    {"v_mul_dx9_zero_f32 D, A, B", dx9, LW_MUL, FLOATS(32)},
    {"v_fma_dx9_zero_f32 D, A, B, C", dx9, LW_MAD, FLOATS(32)},
    {"v_mov_b32 v8, v6\nv_fmac_dx9_zero_f32 D, A, B", dx9, LW_MAD, FLOATS(32)},
    {"v_fma_mix_f32 D, -A, |B|, C op_sel:[1,0,0] op_sel_hi:[1,1,0]", mixed, 0, FLOATS(32)},
    {"v_fma_mixlo_f16 D, -A, |B|, C op_sel:[1,0,0] op_sel_hi:[1,1,0]", mixed, 0, ONLY(F32, F16, 0)},
    {"v_fma_mixhi_f16 D, -A, |B|, C op_sel:[1,0,0] op_sel_hi:[1,1,0]" HIGH_HALF, mixed, 0,
     ONLY(F32, F16, 0)},
    {"v_ldexp_f# D, A, v4", scaled, 0, ALL},
    {"v_rcp_f# D, A", approximate, LW_DIV, ALL},
    {"v_rcp_iflag_f32 D, A", approximate, LW_DIV, FLOATS(32)},
    {"v_sqrt_f# D, A", approximate, LW_SQRT, ALL},
    {"v_rsq_f# D, A", approximate, LW_RSQRT, SMALL},
    {"v_rsq_f# D, A", reciprocal_of_root, 0, FLOATS(64)},
    {"v_exp_f# D, A", approximate, LW_EXP2, SMALL},
    {"v_log_f# D, A", approximate, LW_LOG2, SMALL},
    {"v_sin_f# D, A", approximate, LW_SIN_TURNS, SMALL},
    {"v_cos_f# D, A", approximate, LW_COS_TURNS, SMALL},
    {"v_rndne_f# D, A", whole, LW_ROUND_NEAREST, ALL},
    {"v_ceil_f# D, A", whole, LW_ROUND_UP, ALL},
    {"v_floor_f# D, A", whole, LW_ROUND_DOWN, ALL},
    {"v_trunc_f# D, A", whole, LW_ROUND_ZERO, ALL},
    {"v_fract_f# D, A", fraction, 0, ALL},
    {"v_frexp_mant_f# D, A", split, 0, ALL},
    {"v_frexp_exp_i32_f# v8, A", split, 0, 32 + 64, SIZED, LW_I32, 0},
    {"v_frexp_exp_i16_f16 D, A", split, 0, ONLY(F16, I32, 16)},
    {"v_min_f# D, A, B", pick2, LW_MIN, ALL},
    {"v_max_f# D, A, B", pick2, LW_MAX, ALL},
    {"v_pk_min_f16 D, A, B", pick2, LW_MIN, FLOATS(16)},
    {"v_pk_max_f16 D, A, B", pick2, LW_MAX, FLOATS(16)},
    {"v_min3_f# D, A, B, C", pick3, LW_MIN, SMALL},
    {"v_max3_f# D, A, B, C", pick3, LW_MAX, SMALL},
    {"v_minmax_f# D, A, B, C", pick_both_ways, LW_MIN, SMALL},
    {"v_maxmin_f# D, A, B, C", pick_both_ways, LW_MAX, SMALL},
    {"v_med3_f# D, A, B, C", median, LW_MIN, SMALL},
    COMPARE("f", 0),
    COMPARE("lt", 1),
    COMPARE("eq", 2),
    COMPARE("le", 3),
    COMPARE("gt", 4),
    COMPARE("lg", 5),
    COMPARE("ge", 6),
    COMPARE("o", 7),
    COMPARE("u", 8),
    COMPARE("nge", 9),
    COMPARE("nlg", 10),
    COMPARE("ngt", 11),
    COMPARE("nle", 12),
    COMPARE("neq", 13),
    COMPARE("nlt", 14),
    COMPARE("t", 15),
    TEST("v_cmp_class_f# vcc_lo, A, v4", classify, 0),
    TEST("v_cmpx_class_f# A, v4\ns_mov_b32 vcc_lo, exec_lo\ns_mov_b32 exec_lo, -1", classify, 0),
    CLASS(0x3),
    CLASS(0x204),
    CLASS(0x1f8),
    CLASS(0x260),
    CLASS(0x155),
    CLASS(0x2aa),
    CLASS(0x3ff),
    {"v_cvt_f16_f32 v8, v2", to_float, 0, ONLY(F32, F16, 0)},
    {"v_cvt_f32_f16 v8, v2", to_float, 0, ONLY(F16, F32, 0)},
    {"v_cvt_f32_f64 v8, v[2:3]", to_float, 0, ONLY(F64, F32, 0)},
    {"v_cvt_f64_f32 v[8:9], v2", to_float, 0, ONLY(F32, F64, 0)},
    {"v_cvt_pk_rtz_f16_f32 v8, v2, v4", to_float, LW_ROUND_ZERO, ONLY(F32, F16, 0)},
    {"v_cvt_pk_rtz_f16_f32 v8, v4, v2" HIGH_HALF, to_float, LW_ROUND_ZERO, ONLY(F32, F16, 0)},
    {"v_cvt_f#_i32 D, v2", to_float, 0, 32 + 64, LW_I32, SIZED, 0},
    {"v_cvt_f#_u32 D, v2", to_float, 0, 32 + 64, LW_U32, SIZED, 0},
    {"v_cvt_f16_i16 v8, v2", to_float, 0, ONLY(I32, F16, 0)},
    {"v_cvt_f16_u16 v8, v2", to_float, 0, ONLY(U32, F16, 0)},
    {"v_cvt_f32_ubyte0 v8, v2", from_byte, 0, ONLY(U32, F32, 0)},
    {"v_cvt_f32_ubyte1 v8, v2", from_byte, 1, ONLY(U32, F32, 0)},
    {"v_cvt_f32_ubyte2 v8, v2", from_byte, 2, ONLY(U32, F32, 0)},
    {"v_cvt_f32_ubyte3 v8, v2", from_byte, 3, ONLY(U32, F32, 0)},
    {"v_cvt_off_f32_i4 v8, v2", from_nibble, 0, ONLY(U32, F32, 0)},
    {"v_cvt_i32_f# v8, A", truncated, INT32_MAX, 32 + 64, SIZED, LW_I32, 0},
    {"v_cvt_u32_f# v8, A", truncated, UINT32_MAX, 32 + 64, SIZED, LW_U32, 0},
    {"v_cvt_i16_f16 v8, v2", truncated, INT16_MAX, ONLY(F16, I32, 16)},
    {"v_cvt_u16_f16 v8, v2", truncated, UINT16_MAX, ONLY(F16, U32, 16)},
    {"v_cvt_pk_i16_f32 v8, v2, v4", truncated, INT16_MAX, ONLY(F32, I32, 16)},
    {"v_cvt_pk_u16_f32 v8, v4, v2" HIGH_HALF, truncated, UINT16_MAX, ONLY(F32, U32, 16)},
    {"v_cvt_norm_i16_f16 v8, v2", normalized, INT16_MAX, ONLY(F16, I32, 16)},
    {"v_cvt_norm_u16_f16 v8, v2", normalized, UINT16_MAX, ONLY(F16, U32, 16)},
    {"v_cvt_pk_norm_i16_f# v8, A, B", normalized, INT16_MAX, 16 + 32, SIZED, LW_I32, 16},
    {"v_cvt_pk_norm_u16_f# v8, B, A" HIGH_HALF, normalized, UINT16_MAX, 16 + 32, SIZED, LW_U32, 16},
    {"v_cvt_floor_i32_f32 v8, v2", floored, 0, ONLY(F32, I32, 0)},
    {"v_cvt_nearest_i32_f32 v8, v2", floored, 1, ONLY(F32, I32, 0)},
    {"v_cvt_pk_u8_f32 v8, v2, v4, v6", inserted_byte, 0, ONLY(F32, U32, 0)},
};

static const char *spelt_for(const char *text, unsigned size) {
    static const char letters[] = "ABCD";
    lw_bytes out = {0};
    for (; *text; text++) {
        const char *letter = strchr(letters, *text);
        int first = letter ? 2 + 2 * (int)(letter - letters) : 0;
        if (letter)
            lw_bytes_printf(&out, size == 64 ? "v[%d:%d]" : "v%d", first, first + 1);
        else
            lw_bytes_printf(&out, *text == '#' ? "%d" : "%c", *text == '#' ? (int)size : *text);
    }
    const char *spelt = format_text("%s", lw_bytes_text(&out));
    lw_bytes_free(&out);
    return spelt;
}

static unsigned width_of(lw_ir_type type) {
    return type == LW_F16 ? 16 : 32 * lw_type_words(type);
}

static bool is_right(const row *r, trial t, uint64_t got, uint64_t *wanted) {
    uint64_t mask = lw_low_bits(r->result_bits ? r->result_bits : width_of(t.to));
    if (r->wanted == approximate) {
        t.mode = (t.mode & ~15U) | LW_ROUND_UP * 5;
        if (same_float(t.to, got & mask, r->wanted(&t)))
            return true;
        t.mode = (t.mode & ~15U) | LW_ROUND_DOWN * 5;
    }
    *wanted = r->wanted(&t) & mask;
    return same_float(t.to, got & mask, *wanted);
}

static void try_row(const row *r, unsigned size, uint32_t mode, unsigned count, uint64_t *seed) {
    lw_ir_type sized = size == 16 ? LW_F16 : size == 32 ? LW_F32 : LW_F64;
    trial t = {r->from == SIZED ? sized : r->from, r->to == SIZED ? sized : r->to, mode,
               r->parameter, NULL};
    uint64_t mask = lw_low_bits(width_of(t.from));
    thread *threads = lw_allocate(count, sizeof *threads);
    for (unsigned i = 0; i < count; i++) {
        sample_three(t.from, seed, threads[i].x);
        if (r->wanted == scaled)
            threads[i].x[1] =
                (i % 2 ? sample(LW_I32, seed) : random_below(seed, 4400) - 2200) & mask;
        for (int k = 0; k < 3; k++)
            threads[i].x[k] |= random_next(seed) & ~mask;
    }
    const char *text = spelt_for(r->text, size);
    run_instructions(text, 32, mode, threads, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t x[] = {threads[i].x[0] & mask, threads[i].x[1] & mask, threads[i].x[2] & mask};
        uint64_t wanted = 0;
        t.x = x;
        if (!is_right(r, t, threads[i].result, &wanted))
            fail_msg("%s\nin mode %x, of (%" PRIx64 ", %" PRIx64 ", %" PRIx64 ") gives %" PRIx64
                     ", not %" PRIx64,
                     text, mode, x[0], x[1], x[2], threads[i].result, wanted);
    }
    free(threads);
}

static void agrees_with_the_judge(void **state) {
    /* Each type meets every rounding and every kind of flushing, while the other's differ. */
    static const uint32_t modes[] = {USUAL_MODE, IEEE | 0xf9, IEEE | 0xfe, 0xf7, IEEE,
                                     0xc0,       0x30,        0x96,        0x6d};
    const row *r = *state;
    uint64_t seed = 1 + (uint64_t)(r - rows);
    for (unsigned size = 16; size <= 64; size *= 2)
        for (size_t i = 0; r->sizes & size && i < LW_COUNT(modes); i++)
            try_row(r, size, modes[i], i ? 384 : 2048, &seed);
}

int main(void) {
    struct CMUnitTest tests[LW_COUNT(rows)];
    for (size_t i = 0; i < LW_COUNT(rows); i++)
        tests[i] = (struct CMUnitTest){rows[i].text, agrees_with_the_judge,
                                       .initial_state = (void *)&rows[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
