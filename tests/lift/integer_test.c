/* Each line of integers.txt runs as an instruction on the emulator, and as OpenCL C on PoCL. */
#include "base/span.h"
#include "lift/snippet.h"
#include "support/opencl.h"

enum { SAMPLES = 512, MOST_CASES = 400 };

typedef struct sample {
    uint64_t a, b, c, d;
} sample;

typedef struct outcome {
    uint64_t result, flag;
} outcome;

static const char *instructions[MOST_CASES];
static size_t case_count;
static sample samples[SAMPLES];
static outcome expected[MOST_CASES][SAMPLES];

static const char prelude[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define W(x) upsample((uint)(D >> 32), (uint)(x))\n"
    "#define P(low, high) W(upsample((ushort)(high), (ushort)(low)))\n"
    "#define L(x) P(x, dh)\n"
    "#define H(x) P(dl, x)\n"
    "#define U24(x) (ulong)((x) & 0xffffff)\n"
    "#define I24(x) (long)((int)((x) << 8) >> 8)\n"
    "#define FIELD(x, n) ((n) > 63 ? (x) : (x) & ((1UL << (n)) - 1))\n"
    "#define SUM(v) ((v).x + (v).y + (v).z + (v).w)\n"
    "#define SAD(x, y) SUM(convert_uint4(abs_diff(as_uchar4((uint)(x)), as_uchar4(y))))\n"
    "#define MSAD(x, y) SAD((x) & as_uint(as_uchar4(y) != (uchar4)0), y)\n"
    "#define DOT(p, q) SUM(convert_long4(p) * convert_long4(q))\n"
    "#define NIBBLES(s, p, t, q) \\\n"
    "    (DOT(s(p) >> 4, t(q) >> 4) + DOT(s(p << 4) >> 4, t(q << 4) >> 4))\n"
    "#define NAME(x, X, from) ulong X = from; long s##X = X; uint x = X; int s##x = x; \\\n"
    "    ushort x##l = x, x##h = x >> 16; short s##x##l = x##l, s##x##h = x##h;\n"
    "kernel void judge(global const ulong4 *in, global ulong2 *out, uint count) {\n"
    "  for (uint i = 0; i < count; i++) {\n"
    "    NAME(a, A, in[i].x) NAME(b, B, in[i].y) NAME(c, C, in[i].z) NAME(d, D, in[i].w)\n"
    "    uint f = popcount(D) & 1;\n";

/* The text up to the next " | " or the end of the line. */
static const char *next_column(lw_span *line) {
    const char *bar = memmem(line->start, lw_span_length(*line), " | ", 3);
    lw_span column = {line->start, bar ? bar : line->end};
    line->start = bar ? bar + 3 : line->end;
    return format_text("%.*s", LW_SPAN_ARGS(column));
}

static const char *write_judge(void) {
    lw_bytes source = {0};
    lw_bytes_puts(&source, prelude);
    lw_bytes table = read_bytes(SOURCE_DIR "/tests/lift/integers.txt");
    for (const char *at = lw_bytes_text(&table); *at; at = strchr(at, '\n') + 1) {
        lw_span line = {at, strchr(at, '\n')};
        if (lw_span_empty(line) || *at == '#')
            continue;
        assert_true(case_count < MOST_CASES);
        instructions[case_count] = next_column(&line);
        const char *result = next_column(&line);
        lw_bytes_printf(&source, "    out[%zu * count + i] = (ulong2)(%s, (%s) != 0);\n",
                        case_count++, result, lw_span_empty(line) ? "f" : next_column(&line));
    }
    lw_bytes_puts(&source, "  }\n}\n");
    const char *path = write_text("judge.cl", lw_bytes_text(&source));
    lw_bytes_free(&source);
    return path;
}

static uint64_t edgy_word(uint64_t *seed) {
    static const uint32_t edges[] = {0,          1,          2,          31,         32,
                                     63,         0x7fff,     0x8000,     0xffff,     0x800000,
                                     0x7fff8000, 0x7fffffff, 0x80000000, 0x80000001, 0xffff0000,
                                     0xfffffffe, 0xffffffff};
    return random_below(seed, 2) ? edges[random_below(seed, LW_COUNT(edges))]
                                 : (uint32_t)random_next(seed);
}

static uint64_t edgy_number(uint64_t *seed) {
    uint64_t low = edgy_word(seed);
    return random_below(seed, 4) ? edgy_word(seed) << 32 | low : (uint64_t)(int32_t)low;
}

static int ask_pocl(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (sample *next = samples; next < samples + SAMPLES; next++) {
        next->a = edgy_number(&seed);
        next->b = random_below(&seed, 8) ? edgy_number(&seed) : next->a;
        next->c = edgy_number(&seed);
        next->d = edgy_number(&seed);
    }
    uint32_t count = SAMPLES;
    opencl_argument arguments[] = {{LW_ARGUMENT_BUFFER, samples, sizeof samples},
                                   {LW_ARGUMENT_BUFFER, expected, sizeof expected},
                                   {LW_ARGUMENT_VALUE, &count, sizeof count}};
    run_on_pocl(write_judge(), "-w",
                &(opencl_launch){"judge", .arguments = arguments, .argument_count = 3});
    return 0;
}

/* Both leave the result in v[8:9] and the flag in v10. */
static const char vector_frame[] = "v_cmp_ne_u32 VCC, 0, v12\n"
                                   "instruction\n"
                                   "v_cndmask_b32 v10, 0, 1, VCC\n";
static const char scalar_frame[] = "s_mov_b32 s30, 0\n"
                                   "next:\n"
                                   ".irp n, 2, 3, 4, 5, 6, 7, 8, 9, 12\n"
                                   "v_readlane_b32 s\\n, v\\n, s30\n"
                                   ".endr\n"
                                   "s_cmp_lg_u32 s12, 0\n"
                                   "instruction\n"
                                   "s_cselect_b32 s10, 1, 0\n"
                                   ".irp n, 8, 9, 10\n"
                                   "v_writelane_b32 v\\n, s\\n, s30\n"
                                   ".endr\n"
                                   "s_add_u32 s30, s30, 1\n"
                                   "s_cmp_lt_u32 s30, LANES\n"
                                   "s_cbranch_scc1 next\n";

static const char *kernel_for(const char *instruction, unsigned wave_size) {
    return format_text(
        ".target gfx1100%s\n.kernel one, data: u64*\n.reg VCC, %s\n"
        "LANES = %u\n.macro instruction\n%s\n.endm\n"
        "s_load_b64 s[20:21], args, data\n"
        "v_mad_u32_u24 v0, group_x, LANES, v0\nv_lshlrev_b32 v0, 5, v0\n"
        "global_load_b128 v[2:5], v0, s[20:21]\nglobal_load_b128 v[6:9], v0, s[20:21] offset:16\n"
        "v_xor_b32 v12, v8, v9\nv_bcnt_u32_b32 v12, v12, 0\nv_and_b32 v12, 1, v12\n"
        "%sv_mov_b32 v11, 0\nglobal_store_b128 v0, v[8:11], s[20:21]\ns_endpgm\n",
        wave_size == 64 ? ", wave64" : "", wave_size == 64 ? "vcc" : "vcc_lo", wave_size,
        instruction, instruction[0] == 's' ? scalar_frame : vector_frame);
}

static bool agrees(size_t index, unsigned wave_size) {
    static sample data[SAMPLES];
    memcpy(data, samples, sizeof data);
    const char *message;
    lw_launch launch = {.groups = {SAMPLES / wave_size}, .threads = {wave_size}, .jobs = 1};
    if (run_source(kernel_for(instructions[index], wave_size), launch, data, sizeof data, &message))
        fail_msg("%s: %s", instructions[index], message);
    for (size_t i = 0; i < SAMPLES; i++) {
        outcome wanted = expected[index][i];
        if (data[i].a == wanted.result && data[i].b == wanted.flag)
            continue;
        print_error("%s on %lx %lx %lx %lx gives %lx and %lx, not %lx and %lx\n",
                    instructions[index], samples[i].a, samples[i].b, samples[i].c, samples[i].d,
                    data[i].a, data[i].b, wanted.result, wanted.flag);
        return false;
    }
    return true;
}

static void check_all(unsigned wave_size) {
    size_t wrong = 0;
    for (size_t i = 0; i < case_count; i++)
        wrong += !agrees(i, wave_size);
    assert_true(case_count > 200);
    assert_int_equal(wrong, 0);
}

static void wave32_agrees_with_pocl(void **state) {
    (void)state;
    check_all(32);
}

static void wave64_agrees_with_pocl(void **state) {
    (void)state;
    check_all(64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wave32_agrees_with_pocl),
        cmocka_unit_test(wave64_agrees_with_pocl),
    };
    return cmocka_run_group_tests(tests, ask_pocl, NULL);
}
