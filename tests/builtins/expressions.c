#include "builtins/expressions.h"

#include <math.h>

#include "float/judge.h"

enum { THREADS = 256, WIDEST = 16, ELEMENTS = THREADS * WIDEST, CASES_PER_KERNEL = 96 };

static const struct {
    const char *name;
    unsigned size;
    lw_ir_type type;
} scalars[SCALARS] = {{"char", 1, LW_I32},   {"uchar", 1, LW_U32}, {"short", 2, LW_I32},
                      {"ushort", 2, LW_U32}, {"int", 4, LW_I32},   {"uint", 4, LW_U32},
                      {"long", 8, LW_I64},   {"ulong", 8, LW_U64}, {"half", 2, LW_F16},
                      {"float", 4, LW_F32},  {"double", 8, LW_F64}};

const char *scalar_name(scalar type) {
    return scalars[type].name;
}

/* Room for as many elements of any type as all threads use. */
typedef uint64_t column[ELEMENTS];

typedef struct operands {
    column n;
    column xyz[SCALARS][2][3]; /* any values, then moderate ones */
} operands;

static uint64_t element_of(const column elements, scalar type, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)elements + index * scalars[type].size, scalars[type].size);
    return bits;
}

static uint64_t sample_operand(scalar type, bool moderate, uint64_t *seed) {
    lw_ir_type kind = scalars[type].type;
    if (type < HALF) {
        uint64_t top = UINT64_C(1) << (8 * scalars[type].size - 1);
        return moderate ? 1 + random_below(seed, 16)
                        : sample(kind, seed) ^ (random_below(seed, 4) ? 0 : top);
    }
    if (moderate) {
        double size =
            ldexp(1 + (double)(random_next(seed) >> 11) * 0x1p-53, (int)random_below(seed, 8) - 4);
        return judge_bits(kind, 0, random_below(seed, 2) ? size : -size);
    }
    /* OpenCL says nothing of signalling NaNs. */
    return judge_conversion(kind, kind, 0, sample(kind, seed));
}

static operands *make_operands(void) {
    operands *all = lw_allocate(1, sizeof *all);
    uint64_t seed = 1;
    for (size_t i = 0; i < ELEMENTS; i++) {
        uint32_t range = i % 4 ? 8 : 300;
        lw_store32((uint8_t *)all->n + 4 * i, random_below(&seed, 2 * range + 1) - range);
        for (scalar type = 0; type < SCALARS; type++) {
            for (int k = 0; k < 6; k++) {
                uint64_t bits = sample_operand(type, k / 3, &seed);
                unsigned size = scalars[type].size;
                memcpy((uint8_t *)all->xyz[type][k / 3][k % 3] + i * size, &bits, size);
            }
        }
    }
    return all;
}

/* One expression, for one type. */
typedef struct test_case {
    const expression *row;
    scalar type;
    unsigned width;
} test_case;

static scalar working_type(const test_case *c, bool on_pocl) {
    if (!on_pocl || c->type < HALF)
        return c->type;
    return c->row->same_type ? LW_MAX(c->type, FLOAT) : DOUBLE;
}

static scalar result_type(const test_case *c, bool on_pocl) {
    for (scalar type = 0; c->row->result && type < SCALARS; type++)
        if (strcmp(scalars[type].name, c->row->result) == 0)
            return on_pocl && type == HALF ? FLOAT : type;
    return working_type(c, on_pocl);
}

static void append_spelt(lw_bytes *out, const char *text, scalar type, unsigned width) {
    scalar same_size = type < HALF ? type | 1 : USHORT + 2 * (type - HALF);
    for (; *text; text++) {
        if (*text == '@' || *text == '#')
            lw_bytes_printf(out, "%s", scalars[*text == '@' ? type : same_size].name);
        else if (*text != '$')
            lw_bytes_printf(out, "%c", *text);
        else if (width > 1)
            lw_bytes_printf(out, "%u", width);
    }
}

static void append_case(lw_bytes *out, const test_case *c, size_t index, bool on_pocl) {
    scalar type = working_type(c, on_pocl);
    const char *load = on_pocl && c->type == HALF ? "vload_half$" : "vload$";
    append_spelt(out, "{ typedef @ S; typedef @$ T; int$ n = vload$(i, (global int *)in);", type,
                 c->width);
    for (int k = 0; k < 3; k++) {
        size_t at = offsetof(operands, xyz) +
                    sizeof(column) * (6 * c->type + 3 * c->row->moderate + (size_t)k);
        const char *text =
            format_text(" T %c = %s(%s(i, (global %s *)(in + %zu)));", 'x' + k,
                        type == c->type ? "" : "convert_@$", load, scalars[c->type].name, at);
        append_spelt(out, text, type, c->width);
    }
    const char *result = scalars[result_type(c, on_pocl)].name;
    const char *text = on_pocl && c->row->reference ? c->row->reference : c->row->text;
    append_spelt(out,
                 format_text("\n  %s$ r = %s;\n  vstore$(r, i, (global %s *)(out + %zu)); }\n",
                             result, text, result, index * sizeof(column)),
                 type, c->width);
}

static const char *write_kernel(const char *name, const test_case *cases, size_t count,
                                bool on_pocl) {
    lw_bytes out = {0};
    lw_bytes_printf(&out,
                    "%s#define vload(i, p) (p)[i]\n#define vstore(x, i, p) (p)[i] = x\n"
                    "kernel void test(global char *in, global char *out) {\n"
                    "size_t i = get_global_id(0);\n",
                    on_pocl ? "" : "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (size_t i = 0; i < count; i++)
        append_case(&out, &cases[i], i, on_pocl);
    lw_bytes_printf(&out, "}\n");
    const char *path =
        write_text(format_text("%s%s.cl", name, on_pocl ? "_pocl" : ""), lw_bytes_text(&out));
    lw_bytes_free(&out);
    return path;
}

static bool is_within_bound(const test_case *c, uint64_t got, uint64_t wanted) {
    scalar type = result_type(c, false), pocl_type = result_type(c, true);
    if (type < HALF)
        return got == wanted;
    lw_ir_type kind = scalars[type].type;
    double exact = judge_value(scalars[pocl_type].type, wanted), value = judge_value(kind, got);
    if (same_float(kind, got, judge_bits(kind, 0, exact)))
        return true;
    if (c->row->ulps == 0 || isnan(value) || !isfinite(exact))
        return false;
    /* Both may err in the same type, and half's bounds are tighter. */
    double ulps = type == pocl_type ? 2 * c->row->ulps
                  : type == HALF    ? fmin(c->row->ulps, 4)
                                    : c->row->ulps;
    lw_float_format format = lw_type_format(kind);
    double largest = judge_value(kind, lw_float_infinity(format) - 1);
    int exponent =
        ilogb(fmax(fmax(fabs(exact), c->row->floor), ldexp(1, 1 - lw_float_bias(format))));
    return fabs(fmax(fmin(value, largest), -largest) - exact) <=
           ldexp(ulps, exponent - format.fraction_bits);
}

static const char *shown(const column elements, scalar type, size_t index) {
    uint64_t bits = element_of(elements, type, index);
    return type < HALF ? format_text("%#llx", (unsigned long long)bits)
                       : format_text("%a", judge_value(scalars[type].type, bits));
}

static bool case_agrees(const test_case *c, const operands *in, const column got,
                        const column wanted, const char *how) {
    scalar type = result_type(c, false), pocl_type = result_type(c, true);
    const column *xyz = in->xyz[c->type][c->row->moderate];
    for (size_t i = 0; i < THREADS * c->width; i++) {
        if (is_within_bound(c, element_of(got, type, i), element_of(wanted, pocl_type, i)))
            continue;
        print_error("%s, %s x %u, %s: x=%s y=%s z=%s n=%d gives %s, not %s\n", c->row->text,
                    scalars[c->type].name, c->width, how, shown(xyz[0], c->type, i),
                    shown(xyz[1], c->type, i), shown(xyz[2], c->type, i),
                    (int32_t)element_of(in->n, INT, i), shown(got, type, i),
                    shown(wanted, pocl_type, i));
        return false;
    }
    return true;
}

static size_t count_disagreements(const char *name, const test_case *cases, size_t count,
                                  operands *in) {
    column *wanted = lw_allocate(count, sizeof(column)), *got = lw_allocate(count, sizeof(column));
    opencl_argument arguments[] = {{LW_ARGUMENT_BUFFER, in, sizeof *in},
                                   {LW_ARGUMENT_BUFFER, wanted, count * sizeof(column)}};
    /* PoCL compiles groups of one thread the fastest. */
    run_on_pocl(write_kernel(name, cases, count, true), "-w",
                &(opencl_launch){"test", {THREADS}, {1}, arguments, 2});
    arguments[1].data = got;
    const char *source = write_kernel(name, cases, count, false);
    size_t failures = 0;
    for (unsigned form = 0; form < 4; form++) {
        const char *level = form & 2 ? "-O0" : "-O2";
        unsigned wave_size = form & 1 ? 64 : 32;
        memset(got, 0xa5, count * sizeof(column));
        run_on_emulator(compile_opencl(source, level, wave_size),
                        &(opencl_launch){"test", {THREADS / 64}, {64}, arguments, 2},
                        &(lw_launch){.fast = form > 0});
        for (size_t i = 0; i < count; i++)
            if (form < 2 || !cases[i].row->optimised_only)
                failures += !case_agrees(&cases[i], in, got[i], wanted[i],
                                         format_text("%s wave%u", level, wave_size));
    }
    free(wanted);
    free(got);
    return failures;
}

void compare_expressions(const char *name, const expression *table, size_t count) {
    static const unsigned other_widths[] = {2, 3, 4, 2, 3, 8, 2, 4, 3, 2, 16};
    LW_LIST(test_case) cases = {0};
    size_t turn = 0, failures = 0;
    for (const expression *row = table; row < table + count; row++) {
        for (scalar type = 0; type < SCALARS; type++) {
            if (!(row->types & ONLY(type)))
                continue;
            unsigned widths = row->widths
                                  ? row->widths
                                  : ONLY(1) | ONLY(other_widths[turn++ % LW_COUNT(other_widths)]);
            for (; widths; widths &= widths - 1)
                LW_PUSH(cases, (test_case){row, type, lw_first_bit(widths)});
        }
    }
    operands *in = make_operands();
    for (size_t first = 0; first < cases.count; first += CASES_PER_KERNEL)
        failures += count_disagreements(name, cases.items + first,
                                        LW_MIN(cases.count - first, CASES_PER_KERNEL), in);
    free(in);
    LW_LIST_FREE(cases);
    assert_int_equal(failures, 0);
}
