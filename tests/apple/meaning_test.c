/* Each case leaves a value in r2, which an expression in C gives for lane i. */
#include "support/support.h"

#include <math.h>

#include "base/bits.h"
#include "base/float_format.h"

enum { THREADS = 32 };

/* r1 is the lane, r3 the same as a float, and `in` holds 3 * i + 1. */
static const uint8_t *run(const char *body, unsigned threads) {
    uint32_t in[4 * THREADS];
    for (uint32_t i = 0; i < LW_COUNT(in); i++)
        in[i] = 3 * i + 1;
    write_bytes("in.bin", in, sizeof in);
    write_text("k.s", format_text(".target g13\n.kernel k, out: u32*, in: u8*\n.shared tile, 512\n"
                                  ".private stack, 32\nget_sr r1, sr80\nmov_imm r0l, 0\n"
                                  "convert u32_to_f, r3, r1, rte\nmov r2, 0\n%s\n"
                                  "device_store 0, i32, x, r2, out, r1, signed\nstop\n",
                                  body));
    assert_string_equal(run_ok("lanewise run k.s --threads %u --arg out=u32x32 --arg in=@in.bin "
                               "--save out=out.bin",
                               threads)
                            .err,
                        "");
    return read_bytes("out.bin").data;
}

static void compare(const char *body, unsigned threads, const uint32_t *wanted) {
    const uint8_t *got = run(body, threads);
    for (unsigned i = 0; i < threads; i++)
        if (lw_load32(got + 4 * i) != wanted[i])
            fail_msg("%s\nlane %u has %#x, not %#x", body, i, lw_load32(got + 4 * i), wanted[i]);
}

#define CASE_FOR(threads, body, value) \
    do { \
        uint32_t wanted[THREADS]; \
        for (int i = 0; i < THREADS; i++) \
            wanted[i] = (uint32_t)(value); \
        compare(body, threads, wanted); \
    } while (0)
#define CASE(body, value) CASE_FOR(THREADS, body, value)
#define BITS(value) lw_f32_bits((float)(value))

static void integers(void **state) {
    (void)state;
    CASE("mov_imm r4, -1\nimadd r6_r7, r4, r1, 0\nmov r2, r7", i ? i - 1 : 0);
    CASE("mov_imm r4, -1\nimadd r6_r7, r4.sx, r1.sx, 0\nmov r2, r7", i ? -1 : 0);
    CASE("mov_imm r4, -8\nmov r5, 1\niadd r4_r5, r4_r5, r1\nmov r2, r5", i < 8 ? 1 : 2);
    CASE("isub.sat r2, r1, 9", i < 9 ? 0 : i - 9);
    CASE("iadd r4, r1, r1\nbfi r2, 0, 1, r4", i < 16 ? 1U << 2 * i : 0);
    CASE("popcount r2, r1", __builtin_popcount((unsigned)i));
    CASE("and r4, r1, 3\nintl r2, r4, 1", (i & 1) | (i & 2) << 1 | 2);
    CASE("mov r4, r1\nuniform_store 2, i16, xy, 0, r3l_r3h, 20\niadd r2, u10, 7", 7);
}

static void floats(void **state) {
    (void)state;
    CASE("fmul32 r4, r3, 0.5\nrint r2, r4", BITS(rint(i / 2.0)));
    CASE("fmul32 r4, r3, 0.5\nceil r2, r4.neg", BITS(ceil(-(i / 2.0))));
    CASE("fmul32 r4, r3.neg, 0.75\nconvert f_to_s32, r2, r4, rtz", -3 * i / 4);
    CASE("fmul32 r4, r3, 16\nconvert 2, r2, r4, rtz", LW_MIN(16 * i, 255));
    CASE("isub r4, 0, r1\nconvert s8_to_f, r5l, r4l, rte\nfadd32 r2, r5l, 0.5", BITS(0.5 - i));
    CASE("rcp r2, r3", BITS(i ? 1.0 / i : INFINITY));
    CASE("exp2 r4, r3\nlog2 r2, r4", BITS(i));
    CASE("fmul32 r4, r3, r3\nrsqrt_special r5, r4\nfmul32 r4, r4, r5\nrint r2, r4", BITS(i));
    CASE("fmul32 r4, r3, 0.125\nsin_pt_1 r4, r4\nsin_pt_2 r5, r4\nfmul32 r4, r4, r5\n"
         "mov_imm r5, 10000.0\nfmul32 r4, r4, r5\nconvert f_to_s32, r2, r4, rte",
         lrint(10000 * sin(i * acos(-1) / 16)));
    CASE("mov_imm r4, 0xffc00001\nfcmpsel gtn, r2, r3, r4, r3, r4", BITS(i));
    CASE("mov_imm r4, 0xffc00001\nfcmpsel ltn, r2, r4, r3, r4, r3", BITS(i));
    CASE("mov_imm r4, 0xffc00001\nfadd32 r2, r4, r3", 0x7fc00000);
    CASE("fadd32 r2, r1, r1", 0);
}

static void nesting(void **state) {
    (void)state;
    CASE_FOR(20,
             "if_icmp r0l, ult, r1, 5, 1\nmov r2, 1\nelse_fcmp r0l, lt, r3, 9, 1\nmov r2, 2\n"
             "pop_exec r0l, 1\nsimd_iadd r4, 10\niadd r2, r2, r4",
             200 + (i < 5   ? 1
                    : i < 9 ? 2
                            : 0));
    CASE("mov r4, 0\npush_exec r0l, 1\n1: mov r5, 0\npush_exec r0l, 1\n2: iadd r2, r2, 1\n"
         "iadd r5, r5, 1\nwhile_icmp r0l, ulte, r5, r4, 1\njmp_exec_any 2b\npop_exec r0l, 1\n"
         "iadd r4, r4, 1\nwhile_icmp r0l, ulte, r4, r1, 1\njmp_exec_any 1b\npop_exec r0l, 1",
         (i + 1) * (i + 2) / 2);
    CASE("mov r4, r1\njmp_exec_any 2f\n1: iadd r2, r2, r4\nret r1\n2: call 1b\ncall 1b\nmov r1, r4",
         2 * i);
}

static void lanes(void **state) {
    (void)state;
    CASE("simd_shuffle_xor r2, r1, 5", i ^ 5);
    CASE("simd_shuffle_up r2, r1, 3", i < 3 ? i : i - 3);
    CASE("simd_shuffle_rotate_up r2, r1, 3", (i - 3) & 31);
    CASE("simd_shuffle r2, r1, r1l", i | 3);
    CASE("quad_shuffle r2, r1, 2", (i & 28) | 2);
    CASE("quad_shuffle_down r2, r1, 1", i % 4 == 3 ? i : i + 1);
    CASE("fcmp_ballot r2, gte, r3, 28", 0xf0000000);
    CASE("icmp_quad_ballot r2, ult, r1, 6", i < 4 ? 15 : i < 8 ? 3 : 0);
    CASE("quad_prefix_iadd r2, 1", i % 4);
    CASE("simd_fadd r2, r3", BITS(496));
    CASE("isub r4l, 3, r1\nsimd_prefix_min.s r2l, r4l", i ? (uint16_t)(4 - i) : 0x7fff);
    CASE("if_icmp r0l, ugt, r1, 6, 1\nget_sr r2, sr58\nsimd_min.u r4, r1\niadd r2, r2, r4\n"
         "pop_exec r0l, 1",
         i > 6 ? i : 0);
    /* With all ones on the left, each element is the sum of its column, plus 2. */
    CASE("mov r4, r3\nmov r5, 0\nsimd_matrix_fmadd32 r6_r7, 1.0, r4_r5, 2.0\nmov r2, r6",
         BITS(8 * (i & 9) + 88 + 2));
}

static void memory(void **state) {
    (void)state;
    CASE("device_load 0, i32, xz, r4_r5, in, r1, signed, lsl 2\nwait 0\niadd r2, r4, r5",
         24 * i + 8);
    CASE("device_load 1, i8, x, r2h, in, r1, unsigned, lsl 2\nwait 1", (3 * i + 1) << 16);
    CASE("mov r4, u2\nmov r5, u3\niadd r4_r5, r4_r5, 128\nisub r6, 0, r1\n"
         "device_load 0, i32, x, r2, r4_r5, r6, signed\nwait 0",
         3 * (32 - i) + 1);
    CASE("device_load 0, u8norm, x, r2, in, r1, signed, lsl 2\nwait 0", BITS((3 * i + 1) / 255.0));
    CASE("device_load 0, rgb10a2, xyzw, r2_r3_r4_r5, in, r1, signed\nwait 0",
         BITS((3 * i + 1) / 1023.0));
    CASE("device_load 0, rgb9e5, xyz, r2_r3_r4, in, r1, signed\nwait 0",
         BITS((3 * i + 1) * 0x1p-24));
    CASE("device_load 0, rg11b10f, xyz, r2l_r2h_r3l, in, r1, signed\nwait 0", (3 * i + 1) << 4);
    CASE("device_load 0, srgba8, x, r2, in, 1, signed, lsl 2\nwait 0", BITS(4 / 255.0 / 12.92));
    CASE("fmul32 r4, r3.neg, 0.0625\nthreadgroup_store s8norm, x, r4, 0, r1l\n"
         "threadgroup_load i8, x, r2, 0, r1l",
         (uint8_t)lrint(-127 * fmin(i / 16.0, 1)));
    CASE("threadgroup_store i16, x, r1l, 0, r1l\nthreadgroup_barrier\n"
         "threadgroup_load i16, xy, r2l_r2h, 0, 4",
         0x50004);
    CASE("stack_adjust 4\nstack_store i32, 1, 0, x, 4, r1, 4, 0\nstack_adjust 4\n"
         "stack_store i32, 1, 0, x, 4, r3, 4, 0\nstack_adjust -4\n"
         "stack_load r2, i32, 1, 0, x, 4, 4, 1\nwait 1",
         i);
    CASE("mov r4, 99\nmov r5, 7\natomic cmpxchg, 0, r6, in, r1, signed, r4_r5, 1, 0, 1, 4, 2\n"
         "wait 0\ndevice_load 0, i32, x, r2, in, r1, signed\nwait 0",
         i == 2 ? 99 : 3 * i + 1);
    CASE("threadgroup_store i32, x, r2, 0, r1l\nthreadgroup_barrier\n"
         "threadgroup_atomic umax, None, 0, 1, r1, 0, 2, 128, 0\nthreadgroup_barrier\n"
         "threadgroup_load i32, x, r2, 0, r1l",
         i == 1 ? 31 : 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(integers), cmocka_unit_test(floats),
                                       cmocka_unit_test(nesting), cmocka_unit_test(lanes),
                                       cmocka_unit_test(memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
