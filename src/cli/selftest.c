#include "cli/selftest.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/bytes.h"
#include "base/span.h"
#include "cli/output.h"
#include "lanewise/devices.h"

enum { GROUPS = 64, LANES = 32, THREADS = GROUPS * LANES, MOST_SHOWN = 3 };

/* A thread's sources are in v[2:3], v[4:5] and v[6:7], and those of its wave's first lane in the
 * SGPRs of the same numbers. Its result is v[8:9]. v1 is its own 8 bytes of shared memory. */
typedef struct record {
    uint64_t sources[3], result;
} record;

static const char kernel_start[] = ".kernel test, data: u64*\n"
                                   ".shared cells, 256\n"
                                   "s_load_b64 s[10:11], args, data\n"
                                   "v_lshl_or_b32 v10, group_x, 5, v0\n"
                                   "v_lshlrev_b32 v10, 5, v10\n"
                                   "v_lshlrev_b32 v1, 3, v0\n"
                                   "s_waitcnt 0\n"
                                   "global_load_b128 v[2:5], v10, s[10:11]\n"
                                   "global_load_b128 v[6:9], v10, s[10:11] offset:16\n"
                                   "s_waitcnt 0\n"
                                   "ds_store_b64 v1, v[2:3]\n"
                                   ".irp n, 2, 3, 4, 5, 8, 9\n"
                                   "v_readfirstlane_b32 s\\n, v\\n\n"
                                   ".endr\n"
                                   "s_cmp_eq_u32 s2, s4\n"
                                   "s_waitcnt 0\n";

static const char kernel_end[] = "s_waitcnt 0\n"
                                 "s_waitcnt_depctr 0\n"
                                 "global_store_b64 v10, v[8:9], s[10:11] offset:24\n"
                                 "s_endpgm\n";

#define FROM_SCALAR "s_cselect_b32 s9, 1, 0\nv_mov_b32 v8, s8\nv_mov_b32 v9, s9"

typedef struct family {
    const char *name, *instructions, *operands, *afterwards;
} family;

static const family families[] = {
    {"scalar, one source",
     "s_not_b32 s_brev_b32 s_abs_i32 s_bcnt1_i32_b32 s_ctz_i32_b32 "
     "s_clz_i32_u32 s_cls_i32 s_sext_i32_i8 s_wqm_b32 s_quadmask_b32",
     "s8, s2", FROM_SCALAR},
    {"scalar, two sources",
     "s_add_u32 s_add_i32 s_addc_u32 s_sub_i32 s_subb_u32 s_absdiff_i32 "
     "s_mul_hi_i32 s_ashr_i32 s_lshl2_add_u32 s_bfe_i32 s_bfm_b32 s_min_i32 s_xnor_b32",
     "s8, s2, s4", FROM_SCALAR},
    {"integers, one source", "v_bfrev_b32 v_clz_i32_u32 v_ctz_i32_b32 v_cls_i32 v_sat_pk_u8_i16",
     "v8, v2", ""},
    {"integers, two sources",
     "v_add_nc_u32 v_mul_lo_u32 v_mul_hi_u32 v_mul_hi_i32 v_mul_i32_i24 "
     "v_ashrrev_i32 v_min_i32 v_bcnt_u32_b32 v_bfm_b32 v_mbcnt_lo_u32_b32 v_add_nc_u16 "
     "v_pk_add_i16 v_pk_mul_lo_u16 v_pk_ashrrev_i16",
     "v8, v2, v4", ""},
    {"integers, clamped", "v_add_nc_i32 v_sub_nc_u32 v_pk_sub_i16", "v8, v2, v4 clamp", ""},
    {"integers, three sources",
     "v_mad_u32_u24 v_bfe_i32 v_bfi_b32 v_alignbit_b32 v_perm_b32 "
     "v_med3_i32 v_lerp_u8 v_sad_u8 v_msad_u8 v_xad_u32 v_dot4_u32_u8",
     "v8, v2, v4, v6", ""},
    {"64-bit shifts", "v_lshlrev_b64 v_ashrrev_i64", "v[8:9], v2, v[4:5]", ""},
    {"comparisons", "v_cmp_lt_i32 v_cmp_ge_u16 v_cmp_nlt_f32 v_cmp_u_f16 v_cmp_class_f32",
     "vcc_lo, v2, v4", "v_cndmask_b32 v8, 0, 1, vcc_lo"},
    {"floats, one source",
     "v_fract_f32 v_rndne_f32 v_floor_f32 v_frexp_mant_f32 "
     "v_frexp_exp_i32_f32 v_trunc_f16",
     "v8, v2", ""},
    {"floats, two sources",
     "v_add_f32 v_mul_f32 v_mul_dx9_zero_f32 v_min_f32 v_max_f32 "
     "v_ldexp_f32 v_add_f16 v_pk_mul_f16 v_cvt_pk_rtz_f16_f32",
     "v8, v2, v4", ""},
    {"floats, three sources",
     "v_fma_f32 v_med3_f32 v_div_fixup_f32 v_cubeid_f32 v_fma_f16 "
     "v_pk_fma_f16 v_fma_mix_f32 v_dot2_f32_f16",
     "v8, v2, v4, v6", ""},
    {"doubles", "v_add_f64 v_mul_f64 v_min_f64", "v[8:9], v[2:3], v[4:5]", ""},
    {"conversions",
     "v_cvt_f32_i32 v_cvt_f32_u32 v_cvt_i32_f32 v_cvt_u32_f32 v_cvt_f16_f32 "
     "v_cvt_f32_f16 v_cvt_f32_ubyte1 v_cvt_nearest_i32_f32",
     "v8, v2", ""},
    {"approximations, which may differ in the last bits",
     "v_rcp_f32 v_rsq_f32 v_sqrt_f32 "
     "v_exp_f32 v_log_f32 v_sin_f32 v_cos_f32",
     "v8, v2", ""},
    {"DPP16", "v_mov_b32_dpp", "v8, v2 row_shr:3 bank_mask:0xd", ""},
    {"DPP8", "v_mov_b32_dpp", "v8, v2 dpp8:[7,0,0,3,2,6,5,1]", ""},
    {"permutations of rows", "v_permlane16_b32 v_permlanex16_b32", "v8, v2, s2, s4", ""},
    {"permutations of waves", "ds_bpermute_b32", "v8, v4, v2", ""},
    {"atomics in shared memory",
     "ds_add_rtn_u32 ds_inc_rtn_u32 ds_dec_rtn_u32 ds_min_rtn_i32 "
     "ds_max_rtn_f32 ds_add_rtn_f32",
     "v8, v1, v4", "ds_load_b32 v9, v1"},
};

typedef struct tester {
    lw_device *devices[2]; /* the emulator, then the card */
    lw_buffer *buffers[2];
    record *inputs;
    lw_report *report;
    unsigned differing;
} tester;

/* Half are values at which integers, halves, floats or doubles change their ways. */
static uint32_t next_input(uint64_t *seed) {
    static const uint32_t edges[] = {0,          1,          31,         32,         0x7fff,
                                     0x3c00fc00, 0x007fffff, 0x00800000, 0x3f000000, 0x3f800000,
                                     0x3ff00000, 0x4f000000, 0x7f7fffff, 0x7f800000, 0x7f800001,
                                     0x7fc00000, 0x7ff00000, 0x7fffffff, 0x80000000, 0xbfc00000,
                                     0xff800000, 0xffffffff};
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    uint32_t bits = (uint32_t)(*seed >> 32);
    return *seed >> 31 & 1 ? bits : edges[bits % LW_COUNT(edges)];
}

static lw_status run_on_both(const tester *t, const lw_bytes *source) {
    lw_program *program = NULL;
    lw_assemble_options options = {.target = lw_device_target(t->devices[1])};
    lw_status status = lw_assemble("<selftest>", lw_bytes_text(source), source->size, &options,
                                   t->report, &program);
    for (size_t i = 0; i < 2 && status == LW_OK; i++) {
        memcpy(lw_buffer_data(t->buffers[i]), t->inputs, THREADS * sizeof(record));
        lw_argument data = {.kind = LW_ARGUMENT_BUFFER, .buffer = t->buffers[i]};
        lw_launch launch = {.program = program,
                            .groups = {GROUPS},
                            .threads = {LANES},
                            .arguments = &data,
                            .argument_count = 1,
                            .fast = true};
        status = lw_device_launch(t->devices[i], &launch, t->report, NULL);
    }
    lw_program_destroy(program);
    return status;
}

static void compare(tester *t, lw_span name, const char *operands) {
    const record *emulated = lw_buffer_data(t->buffers[0]), *real = lw_buffer_data(t->buffers[1]);
    unsigned wrong = 0;
    for (unsigned i = 0; i < THREADS; i++) {
        const uint64_t *sources = t->inputs[i].sources;
        if (emulated[i].result != real[i].result && ++wrong <= MOST_SHOWN)
            printf("  thread %u: %016" PRIx64 " %016" PRIx64 " %016" PRIx64 " give %016" PRIx64
                   ", not %016" PRIx64 "\n",
                   i, sources[0], sources[1], sources[2], real[i].result, emulated[i].result);
    }
    if (wrong)
        printf("  `%.*s %s` differs in %u of %d threads\n", LW_SPAN_ARGS(name), operands, wrong,
               THREADS);
    t->differing += wrong != 0;
}

static lw_status test_family(tester *t, const family *tested) {
    lw_span names = lw_span_of(tested->instructions);
    lw_status status = LW_OK;
    unsigned count = 0, differing = t->differing;
    for (; status == LW_OK && !lw_span_empty(names); names = lw_span_trim(names), count++) {
        lw_span name = lw_scan_name(&names);
        lw_bytes source = {0};
        lw_bytes_printf(&source, "%s%.*s %s\n%s\n%s", kernel_start, LW_SPAN_ARGS(name),
                        tested->operands, tested->afterwards, kernel_end);
        status = run_on_both(t, &source);
        lw_bytes_free(&source);
        if (status == LW_OK)
            compare(t, name, tested->operands);
    }
    if (status == LW_OK)
        printf("%s: %u of %u agree\n", tested->name, count - (t->differing - differing), count);
    return status;
}

static lw_status open_devices(tester *t, const char *card) {
    lw_status status = LW_OK;
    for (size_t i = 0; i < 2 && status == LW_OK; i++) {
        status = lw_device_open(i ? card : "emu", t->report, &t->devices[i]);
        if (status == LW_OK)
            status = lw_buffer_create(t->devices[i], "data", THREADS * sizeof(record), t->report,
                                      &t->buffers[i]);
    }
    if (status == LW_OK && !lw_device_target(t->devices[1]))
        return lw_report_fail(t->report, LW_USAGE_ERROR, NULL, "the self-test needs a card");
    return status;
}

lw_status cli_selftest(const char *device, lw_report *report) {
    tester t = {.inputs = lw_allocate(THREADS, sizeof(record)), .report = report};
    uint64_t seed = 1;
    for (size_t at = 0; at < THREADS * sizeof(record); at += 4)
        lw_store32((uint8_t *)t.inputs + at, next_input(&seed));
    lw_status status = open_devices(&t, device);
    if (status == LW_OK)
        printf("lanewise %s against %s, %s\n", lw_version(), device,
               lw_device_target(t.devices[1]));
    for (size_t i = 0; i < LW_COUNT(families) && status == LW_OK; i++)
        status = test_family(&t, &families[i]);
    if (status == LW_OK)
        printf("%u instruction%s.\n", t.differing, t.differing == 1 ? " differs" : "s differ");
    lw_device_close(t.devices[0]);
    lw_device_close(t.devices[1]);
    free(t.inputs);
    return status == LW_OK && t.differing ? LW_KERNEL_ERROR : status;
}
