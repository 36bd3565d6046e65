/* Addressing, range checks, formats and atomics, with values worked out from the manual. */
#include "lift/snippet.h"

enum { WORDS = 256 };

typedef struct memory_case {
    const char *code;
    const char *registers; /* lane 1's, from v8 on; or NULL */
    const char *memory;    /* from its start; or NULL */
} memory_case;

/* Only lane 1 runs, and each byte of the memory starts as its own offset. */
static void check_cases(const memory_case *cases, size_t count) {
    for (const memory_case *next = cases; next < cases + count; next++) {
        for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
            uint32_t memory[WORDS];
            for (size_t i = 0; i < 4 * WORDS; i++)
                ((uint8_t *)memory)[i] = (uint8_t)i;
            const char *code = format_text("s_mov_b64 exec, 2; %s", next->code);
            snippet_run run = run_snippet(wave_size, code, memory, sizeof memory);
            assert_words(code, run.results[0], 1, "- - - -");
            if (next->registers)
                assert_words(code, run.results[1], 1, next->registers);
            if (next->memory)
                assert_words(code, memory, 1, next->memory);
        }
    }
}

#define POINTER "v_mov_b32 v2, s20; v_mov_b32 v3, s21;"
#define DATA "v_mov_b32 v4, 0xa1b2c3d4; v_mov_b32 v5, 5; v_mov_b32 v6, 6; v_mov_b32 v7, 7;"
#define SHOW "; v_mov_b32 v8, s4; v_mov_b32 v9, s5; v_mov_b32 v10, s6; v_mov_b32 v11, s7"

static void global_and_flat(void **state) {
    (void)state;
    static const memory_case cases[] = {
        {"global_load_b96 v[8:10], v0, s[20:21] offset:3", "7060504 b0a0908 f0e0d0c -", NULL},
        {"v_mov_b32 v1, 9; global_load_b32 v8, v1, s[20:21] offset:-8", "4030201", NULL},
        {POINTER
         "global_load_i8 v8, v[2:3], off offset:0x80; flat_load_u8 v9, v[2:3] offset:0x80;"
         "flat_load_i16 v10, v[2:3] offset:0x80; global_load_u16 v11, v[2:3], off offset:0x80",
         "ffffff80 80 ffff8180 8180", NULL},
        {POINTER
         "flat_load_d16_i8 v8, v[2:3] offset:0x80; flat_load_d16_hi_u8 v9, v[2:3] offset:0x80;"
         "flat_load_d16_hi_b16 v10, v[2:3]; flat_load_d16_hi_i8 v11, v[2:3] offset:0x80",
         "5a5aff80 80a5a5 100a5a5 ff80a5a5", NULL},
        {"v_mov_b32 v8, s20; v_mov_b32 v9, s21; global_load_b64 v[8:9], v[8:9], off",
         "3020100 7060504", NULL},
        {POINTER DATA
         "flat_store_b8 v[2:3], v4; flat_store_d16_hi_b8 v[2:3], v4 offset:2;"
         "global_store_d16_hi_b16 v[2:3], v4, off offset:4; flat_store_b64 v[2:3], v[6:7] offset:8",
         NULL, "3b201d4 706a1b2 6 7 13121110"},
        {DATA "global_load_addtid_b32 v8, s[20:21] offset:4; global_store_addtid_b32 v5, s[20:21]",
         "b0a0908", "3020100 5"},
        {DATA "s_mov_b64 s[2:3], src_shared_base; v_mov_b32 v2, 8; v_mov_b32 v3, s3;"
              "flat_store_b32 v[2:3], v5 offset:4; ds_load_b32 v8, v2 offset:4",
         "5", NULL},
    };
    check_cases(cases, LW_COUNT(cases));
}

static void lds(void **state) {
    (void)state;
    static const memory_case cases[] = {
        {DATA "ds_store_b128 v0, v[4:7] offset:15; ds_load_b96 v[8:10], v0 offset:19; ds_load_i8 "
              "v11, v0 offset:15",
         "5 6 7 ffffffd4", NULL},
        {DATA "v_mov_b32 v1, -4; ds_store_b32 v1, v5 offset:8; ds_load_b32 v8, v0 offset:3", "5",
         NULL},
        {DATA "v_mov_b32 v8, 4; ds_store_2addr_b32 v8, v5, v6 offset0:3 offset1:1;"
              "ds_load_2addr_b32 v[8:9], v8 offset0:1 offset1:3; ds_load_b32 v10, v0 offset:15",
         "6 5 5", NULL},
        {DATA "v_mov_b32 v1, 0; ds_store_2addr_stride64_b64 v1, v[4:5], v[6:7] offset0:1;"
              "ds_load_2addr_b64 v[8:11], v1 offset1:64",
         "6 7 a1b2c3d4 5", NULL},
        {DATA "ds_store_b16_d16_hi v0, v4 offset:1; ds_load_u16_d16 v8, v0 offset:1; "
              "ds_load_i8_d16_hi v9, v0 offset:1",
         "5a5aa1b2 ffb2a5a5", NULL},
        {DATA
         "s_mov_b32 m0, 0x10020; ds_store_addtid_b32 v6 offset:8; ds_load_b32 v8, v0 offset:43;"
         "ds_load_addtid_b32 v9 offset:8",
         "6 6", NULL},
        {DATA "v_mov_b32 v1, 0; ds_store_b64 v1, v[6:7]; ds_storexchg_2addr_rtn_b32 v[8:9], v1, "
              "v4, v5 offset0:1;"
              "ds_load_b64 v[10:11], v1",
         "7 6 5 a1b2c3d4", NULL},
        {DATA "v_mov_b32 v1, 0; ds_store_b64 v1, v[6:7]; ds_condxchg32_rtn_b64 v[8:9], v0, v[4:5];"
              "ds_load_b64 v[10:11], v1",
         "6 7 21b2c3d4 7", NULL},
    };
    check_cases(cases, LW_COUNT(cases));
    const char *code =
        "s_mov_b32 m0, 16; v_mov_b32 v1, 20; ds_store_b32 v1, v1; s_mov_b64 exec, 22;"
        "ds_append v8 offset:4; ds_consume v9 offset:4; ds_load_b32 v10, v1";
    assert_words(code, run_snippet(32, code, NULL, 0).results[4], 1, "14 17 14");
}

/* A descriptor of the memory in s[24:27], with the upper half of its second word, its records and
 * its last word. */
#define BUFFER(stride, records, last) \
    "s_mov_b32 s24, s20; s_or_b32 s25, s21, (" #stride ") << 16; s_mov_b32 s26, " #records ";" \
    "s_mov_b32 s27, " #last ";"
#define RAW(bytes) BUFFER(0, bytes, 0x31014fac)

static void scalar_loads(void **state) {
    (void)state;
    static const memory_case cases[] = {
        {"s_mov_b32 s2, 19; s_load_b128 s[4:7], s[20:21], s2 offset:-12" SHOW,
         "7060504 b0a0908 f0e0d0c 13121110", NULL},
        {"s_mov_b64 exec, 0; s_load_b512 s[4:19], s[20:21], 3; s_mov_b64 exec, 2; v_mov_b32 v8, "
         "s19",
         "3f3e3d3c", NULL},
        {RAW(12) "s_buffer_load_b128 s[4:7], s[24:27], 4" SHOW, "7060504 b0a0908 0 0", NULL},
        {BUFFER(4, 3, 0) "s_mov_b32 s2, 8; s_buffer_load_b128 s[4:7], s[24:27], s2" SHOW,
         "b0a0908 0 0 0", NULL},
    };
    check_cases(cases, LW_COUNT(cases));
}

static void buffers(void **state) {
    (void)state;
    static const memory_case cases[] = {
        {RAW(14) "buffer_load_b128 v[8:11], v0, s[24:27], 0 offen offset:3", "7060504 b0a0908 0 0",
         NULL},
        {RAW(12) "buffer_load_b64 v[8:9], off, s[24:27], 8", "b0a0908 0", NULL},
        {RAW(0x81) "buffer_load_i8 v8, off, s[24:27], 0 offset:0x80; buffer_load_u16 v9, off, "
                   "s[24:27], 0 offset:0x80",
         "ffffff80 0", NULL},
        {RAW(0x7ffffffe) "v_mov_b32 v1, 0x80000000; buffer_load_b32 v8, v1, s[24:27], 0 offen", "0",
         NULL},
        {RAW(8) DATA "buffer_store_b96 v[5:7], off, s[24:27], 0", NULL, "5 6 b0a0908"},
        {RAW(8) "buffer_load_b32 v[8:9], off, s[24:27], 0 tfe", "3020100 0 -", NULL},
        {BUFFER(0, 64, 0x30000000) "buffer_load_b32 v8, off, s[24:27], 0", "0", NULL},
        {BUFFER(8, 2, 0x01014fac) "v_mov_b32 v1, 4; buffer_load_b64 v[8:9], v[0:1], s[24:27], 16 "
                                  "idxen offen",
         "1f1e1d1c 0", NULL},
        {BUFFER(8, 1, 0x01014fac) "buffer_load_b32 v8, v0, s[24:27], 0 idxen", "0", NULL},
        {BUFFER(8, 2, 0x11014fac) "buffer_load_b32 v8, v0, s[24:27], 0 idxen offset:8", "13121110",
         NULL},
        {BUFFER(12, 1, 0x21814fac) "buffer_load_b32 v8, off, s[24:27], 0", "f0e0d0c", NULL},
        {BUFFER(0x4008, 64,
                0x31014fac) "v_mov_b32 v1, 9; buffer_load_b32 v8, v1, s[24:27], 0 idxen offset:4",
         "67666564", NULL},
        {BUFFER(0xc020, 64, 0x31214fac) "buffer_load_b32 v8, v0, s[24:27], 0 idxen offset:20",
         "17161514", NULL},
        {RAW(4) DATA
         "v_mov_b32 v8, 1; v_mov_b32 v9, 1; buffer_atomic_add_u32 v8, off, s[24:27], 0 glc;"
         "buffer_atomic_add_u32 v9, off, s[24:27], 4 glc",
         "3020100 0", "3020101 7060504"},
        {RAW(4) "v_mov_b32 v8, 1; v_mov_b32 v9, 0x3020100; buffer_atomic_cmpswap_b32 v[8:9], off, "
                "s[24:27], 0 glc",
         "3020100 3020100", "1"},
    };
    check_cases(cases, LW_COUNT(cases));
}

#define LOAD(suffix, registers, format, offset) \
    RAW(256) \
    "tbuffer_load_" suffix " " registers ", off, s[24:27], 0 format:[BUF_FMT_" format \
    "] offset:" #offset
#define STORE(x, y, z, w, suffix, registers, format) \
    RAW(256) \
    "v_mov_b32 v4, " #x "; v_mov_b32 v5, " #y "; v_mov_b32 v6, " #z "; v_mov_b32 v7, " #w ";" \
    "tbuffer_store_" suffix " " registers ", off, s[24:27], 0 format:[BUF_FMT_" format "]"

static void formats(void **state) {
    (void)state;
    static const memory_case cases[] = {
        {LOAD("format_xy", "v[8:9]", "8_UNORM", 255), "3f800000 0 -", NULL},
        {LOAD("format_xy", "v[8:9]", "8_8_SNORM", 128), "bf800000 bf800000", NULL},
        {LOAD("format_xyzw", "v[8:11]", "8_8_8_8_SINT", 252), "fffffffc fffffffd fffffffe ffffffff",
         NULL},
        {LOAD("format_x", "v8", "8_8_8_8_SSCALED", 252), "c0800000 -", NULL},
        {LOAD("format_x", "v8", "16_USCALED", 0), "43800000", NULL},
        {LOAD("format_x", "v8", "16_FLOAT", 60), "3fa78000", NULL},
        {LOAD("format_xyz", "v[8:10]", "32_32_32_UINT", 4), "7060504 b0a0908 f0e0d0c -", NULL},
        {LOAD("format_x", "v8", "32_32_UINT", 252), "0", NULL},
        {LOAD("format_xyzw", "v[8:11]", "2_10_10_10_UINT", 252), "1fc 3bf 3ff 3", NULL},
        {LOAD("format_xyzw", "v[8:11]", "10_10_10_2_UINT", 252), "0 37f 3ef 3ff", NULL},
        {LOAD("d16_format_xyz", "v[8:9]", "8_8_8_8_UINT", 4), "50004 5a5a0006 -", NULL},
        {LOAD("d16_format_x", "v8", "8_UNORM", 255), "5a5a3c00", NULL},
        {STORE(0.5, 2.0, -1.0, 1.0, "format_xyzw", "v[4:7]", "8_8_8_8_UNORM"), NULL,
         "ff00ff80 7060504"},
        {STORE(-2.0, 0.5, 0, 0, "format_xy", "v[4:5]", "16_16_SNORM"), NULL, "40008001"},
        {STORE(300, 0, 0, 0, "format_x", "v4", "8_UINT"), NULL, "30201ff"},
        {STORE(1.0, 2.0, 0.5, 0, "format_xyz", "v[4:6]", "10_11_11_FLOAT"), NULL, "702003c0"},
        {STORE(0x3c00c000, 0, 0, 0, "d16_format_xy", "v4", "32_32_FLOAT"), NULL,
         "c0000000 3f800000 b0a0908"},
        /* 8_8_8_8_UINT, selected as w, one, zero, x */
        {BUFFER(0, 64, 0x3102e80f) "buffer_load_format_xyzw v[8:11], off, s[24:27], 4", "7 1 0 4",
         NULL},
        {BUFFER(0, 64, 0x3100bfac) "buffer_load_d16_hi_format_x v8, off, s[24:27], 2", "302a5a5",
         NULL},
        {BUFFER(0, 64, 0x3100bfac) DATA "buffer_store_format_xy v[5:6], off, s[24:27], 0", NULL,
         "3020005 7060504"},
    };
    check_cases(cases, LW_COUNT(cases));
}

typedef struct atomic_case {
    const char *lds, *global; /* the names, without their prefixes; NULL if there is none */
    uint64_t old, data, more, wanted;
} atomic_case;

static void check_atomic(const atomic_case *next, const char *instruction, bool wide, bool in_lds) {
    const char *code = format_text(
        "s_mov_b64 exec, 1; v_mov_b32 v1, 0;" RAW(8) POINTER
        "global_load_b128 v[4:7], v1, s[20:21] offset:8; global_load_b64 v[8:9], v1, s[20:21];"
        "ds_store_b64 v1, v[8:9]; v_mov_b32 v8, 0; %s %s; %s",
        wide || in_lds ? "" : "v_mov_b32 v5, v6;", instruction,
        in_lds ? "ds_load_b64 v[10:11], v1" : "global_load_b64 v[10:11], v1, s[20:21]");
    uint64_t memory[] = {next->old, next->data, next->more};
    snippet_run run = run_snippet(32, code, memory, sizeof memory);
    assert_words(instruction, run.results[0], 1,
                 format_text("%x %x %x %x", (uint32_t)next->old, (uint32_t)(next->old >> 32),
                             (uint32_t)next->wanted, (uint32_t)(next->wanted >> 32)));
}

static void check_atomic_everywhere(const atomic_case *next) {
    bool wide = strstr(next->lds ? next->lds : next->global, "64");
    const char *result = wide ? "v[8:9]" : "v8";
    const char *data = wide ? "v[4:5]" : "v4";
    if (next->lds) {
        bool two =
            strstr(next->lds, "cmp") || strstr(next->lds, "msk") || strstr(next->lds, "wrap");
        const char *more = !two ? "" : wide ? ", v[6:7]" : ", v6";
        check_atomic(next, format_text("ds_%s %s, v1, %s%s", next->lds, result, data, more), wide,
                     true);
    }
    if (!next->global)
        return;
    if (strstr(next->global, "cmp"))
        data = wide ? "v[4:7]" : "v[4:5]";
    check_atomic(
        next, format_text("global_atomic_%s %s, v[2:3], %s, off glc", next->global, result, data),
        wide, false);
    check_atomic(next,
                 format_text("buffer_atomic_%s %s, off, s[24:27], 0 glc; v_mov_b32 v8, v4; %s",
                             next->global, data, wide ? "v_mov_b32 v9, v5" : ""),
                 wide, false);
    if (!strstr(next->global, "csub"))
        check_atomic(next,
                     format_text("flat_atomic_%s %s, v[2:3], %s glc", next->global, result, data),
                     wide, false);
}

static void atomics(void **state) {
    (void)state;
    static const atomic_case cases[] = {
        {"add_rtn_u32", "add_u32", 0xffffffff, 2, 0, 1},
        {"add_rtn_u64", "add_u64", 0xffffffff, 2, 0, 0x100000001},
        {"sub_rtn_u64", "sub_u64", 1, 2, 0, UINT64_MAX},
        {"rsub_rtn_u32", NULL, 3, 1, 0, 0xfffffffe},
        {NULL, "csub_u32", 3, 5, 0, 0},
        {NULL, "csub_u32", 5, 3, 0, 2},
        {"inc_rtn_u32", "inc_u32", 4, 5, 0, 5},
        {"inc_rtn_u64", "inc_u64", 5, 5, 0, 0},
        {"dec_rtn_u32", "dec_u32", 0, 5, 0, 5},
        {"dec_rtn_u32", "dec_u32", 6, 5, 0, 5},
        {"dec_rtn_u64", "dec_u64", 5, 5, 0, 4},
        {"min_rtn_i32", "min_i32", 1, 0xffffffff, 0, 0xffffffff},
        {"min_rtn_u32", "min_u32", 1, 0xffffffff, 0, 1},
        {"max_rtn_i64", "max_i64", UINT64_MAX, 1, 0, 1},
        {"max_rtn_u64", "max_u64", UINT64_MAX, 1, 0, UINT64_MAX},
        {"and_rtn_b32", "and_b32", 12, 10, 0, 8},
        {"or_rtn_b64", "or_b64", 12, 10, 0, 14},
        {"xor_rtn_b32", "xor_b32", 12, 10, 0, 6},
        {"mskor_rtn_b32", NULL, 0xff, 0x0f, 0x103, 0x1f3},
        {"wrap_rtn_b32", NULL, 7, 5, 100, 2},
        {"wrap_rtn_b32", NULL, 4, 5, 100, 104},
        {"storexchg_rtn_b64", "swap_b64", 1, UINT64_MAX, 0, UINT64_MAX},
        {"cmpstore_rtn_b32", "cmpswap_b32", 1, 2, 1, 2},
        {"cmpstore_rtn_b64", "cmpswap_b64", 1, 2, 0x100000001, 1},
        {"cmpstore_rtn_f32", "cmpswap_f32", 0x80000000, 0x3f800000, 0, 0x3f800000},
        {"cmpstore_rtn_f32", "cmpswap_f32", 0x7fc00000, 0x3f800000, 0x7fc00000, 0x7fc00000},
        {"add_rtn_f32", "add_f32", 0x3f800000, 0x40000000, 0, 0x40400000},
        {"add_rtn_f32", NULL, 1, 2, 0, 3},
        {NULL, "add_f32", 1, 2, 0, 0},
        {"min_rtn_f32", "min_f32", 0, 0x80000000, 0, 0x80000000},
        {"min_rtn_f32", "min_f32", 0x7fc00000, 0x3f800000, 0, 0x3f800000},
        {"max_rtn_f32", "max_f32", 0x3f800000, 0x7f800001, 0, 0x7fc00001},
        {"max_rtn_f64", NULL, 0xc000000000000000, 0xbff0000000000000, 0, 0xbff0000000000000},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        check_atomic_everywhere(&cases[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(global_and_flat), cmocka_unit_test(lds),
        cmocka_unit_test(scalar_loads),    cmocka_unit_test(buffers),
        cmocka_unit_test(formats),         cmocka_unit_test(atomics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
