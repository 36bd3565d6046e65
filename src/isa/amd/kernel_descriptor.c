/* The `.amdhsa_kernel` block, parsed and printed from one table. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bits.h"
#include "base/suggest.h"
#include "isa/amd/kernel.h"
#include "object/hsa_descriptor.h"

#define PREFIX ".amdhsa_"
#define BIT(member, bit) (offsetof(lw_hsa_descriptor, member) * 8 + (bit))

/* A value that the descriptor does not hold as it is written. */
enum { NOT_STORED = 0xffff };

typedef struct field {
    const char *name;
    uint16_t bit;
    uint8_t width;
    uint8_t initial;
    uint8_t user_sgprs;  /* that it asks for when set */
    uint8_t first, last; /* the major versions that have it; zeros for all */
} field;

/* The fields that the code below knows by name. */
enum {
    SHARED_BYTES,
    PRIVATE_BYTES,
    ARGUMENT_BYTES,
    NEXT_FREE_VGPR,
    NEXT_FREE_SGPR,
    WAVE32,
    USER_SGPR_COUNT,
    KERNARG_POINTER,
    GROUP_X,
    GROUP_Y,
    GROUP_Z,
    THREAD_IDS,
    PRIVATE_SEGMENT,
    DENORMALS_32,
    SHARED_VGPRS,
    WGP_MODE,
    RESERVE_XNACK_MASK
};

static const field fields[] = {
    [SHARED_BYTES] = {"group_segment_fixed_size", BIT(group_segment_size, 0), .width = 32},
    [PRIVATE_BYTES] = {"private_segment_fixed_size", BIT(private_segment_size, 0), .width = 32},
    [ARGUMENT_BYTES] = {"kernarg_size", BIT(kernarg_size, 0), .width = 32},
    [NEXT_FREE_VGPR] = {"next_free_vgpr", NOT_STORED, .width = 32},
    [NEXT_FREE_SGPR] = {"next_free_sgpr", NOT_STORED, .width = 32},
    [WAVE32] = {"wavefront_size32", BIT(properties, 10), .width = 1},
    [USER_SGPR_COUNT] = {"user_sgpr_count", BIT(rsrc2, 1), .width = 5},
    [KERNARG_POINTER] = {"user_sgpr_kernarg_segment_ptr", BIT(properties, 3), 1, .user_sgprs = 2},
    [GROUP_X] = {"system_sgpr_workgroup_id_x", BIT(rsrc2, 7), 1, .initial = 1},
    [GROUP_Y] = {"system_sgpr_workgroup_id_y", BIT(rsrc2, 8), .width = 1},
    [GROUP_Z] = {"system_sgpr_workgroup_id_z", BIT(rsrc2, 9), .width = 1},
    [THREAD_IDS] = {"system_vgpr_workitem_id", BIT(rsrc2, 11), .width = 2},
    [PRIVATE_SEGMENT] = {"enable_private_segment", BIT(rsrc2, 0), 1, .first = 11},
    [DENORMALS_32] = {"float_denorm_mode_32", BIT(rsrc1, 16), .width = 2},
    [SHARED_VGPRS] = {"shared_vgpr_count", BIT(rsrc3, 0), 4, .last = 11},
    [WGP_MODE] = {"workgroup_processor_mode", BIT(rsrc1, 29), 1, .initial = 1},
    [RESERVE_XNACK_MASK] = {"reserve_xnack_mask", NOT_STORED, .width = 1},
    {"reserve_vcc", NOT_STORED, 1, .initial = 1},
    {"reserve_flat_scratch", NOT_STORED, 1, .initial = 1, .last = 10},
    {"user_sgpr_private_segment_buffer", BIT(properties, 0), 1, .user_sgprs = 4, .last = 10},
    {"user_sgpr_dispatch_ptr", BIT(properties, 1), 1, .user_sgprs = 2},
    {"user_sgpr_queue_ptr", BIT(properties, 2), 1, .user_sgprs = 2},
    {"user_sgpr_dispatch_id", BIT(properties, 4), 1, .user_sgprs = 2},
    {"user_sgpr_flat_scratch_init", BIT(properties, 5), 1, .user_sgprs = 2, .last = 10},
    {"user_sgpr_private_segment_size", BIT(properties, 6), 1, .user_sgprs = 1},
    {"uses_dynamic_stack", BIT(properties, 11), .width = 1},
    {"system_sgpr_private_segment_wavefront_offset", BIT(rsrc2, 0), 1, .last = 10},
    {"system_sgpr_workgroup_info", BIT(rsrc2, 10), .width = 1},
    {"float_round_mode_32", BIT(rsrc1, 12), .width = 2},
    {"float_round_mode_16_64", BIT(rsrc1, 14), .width = 2},
    {"float_denorm_mode_16_64", BIT(rsrc1, 18), 2, .initial = 3},
    {"dx10_clamp", BIT(rsrc1, 21), 1, .initial = 1, .last = 11},
    {"round_robin_scheduling", BIT(rsrc1, 21), 1, .first = 12},
    {"ieee_mode", BIT(rsrc1, 23), 1, .initial = 1, .last = 11},
    {"fp16_overflow", BIT(rsrc1, 26), .width = 1},
    {"memory_ordered", BIT(rsrc1, 30), 1, .initial = 1},
    {"forward_progress", BIT(rsrc1, 31), 1, .initial = 1},
    {"inst_pref_size", BIT(rsrc3, 4), 6, .first = 11, .last = 11},
    {"inst_pref_size", BIT(rsrc3, 4), 8, .first = 12},
    {"exception_fp_ieee_invalid_op", BIT(rsrc2, 24), .width = 1},
    {"exception_fp_denorm_src", BIT(rsrc2, 25), .width = 1},
    {"exception_fp_ieee_div_zero", BIT(rsrc2, 26), .width = 1},
    {"exception_fp_ieee_overflow", BIT(rsrc2, 27), .width = 1},
    {"exception_fp_ieee_underflow", BIT(rsrc2, 28), .width = 1},
    {"exception_fp_ieee_inexact", BIT(rsrc2, 29), .width = 1},
    {"exception_int_div_zero", BIT(rsrc2, 30), .width = 1},
};

/* The hardware counts VGPRs in blocks, less one. */
static const field vgpr_blocks = {.bit = BIT(rsrc1, 0), .width = 6};

enum { FIELD_COUNT = LW_COUNT(fields) };
_Static_assert(LW_COUNT(fields) <= LW_MOST_DESCRIPTOR_VALUES, "each field needs a bit in `given`");

static bool exists(const field *f, lw_target target) {
    uint32_t major = lw_amd_major_version(target.chip);
    return major >= f->first && (!f->last || major <= f->last);
}

static bool has(uint64_t given, size_t index) {
    return given >> index & 1;
}

static int64_t load(const uint8_t *bytes, const field *f) {
    return lw_bit_field(lw_load32(bytes + f->bit / 32 * 4), f->bit % 32, f->width);
}

static void store(uint8_t *bytes, const field *f, int64_t value) {
    uint8_t *word = bytes + f->bit / 32 * 4;
    lw_store32(word, lw_load32(word) | (uint32_t)value << f->bit % 32);
}

static int64_t vgprs_in_block(const int64_t *values) {
    return values[WAVE32] ? 8 : 4;
}

static int64_t count_vgpr_blocks(const int64_t *values) {
    return (LW_MAX(values[NEXT_FREE_VGPR], 1) - 1) / vgprs_in_block(values);
}

static int64_t count_user_sgprs(const int64_t *values) {
    int64_t count = 0;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        count += values[i] ? fields[i].user_sgprs : 0;
    return count;
}

LW_PRINTF(3) static bool object(lw_objection *objection, size_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    objection->value = index;
    vsnprintf(objection->message, sizeof objection->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool check(const int64_t *values, uint64_t given, lw_objection *objection) {
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if ((uint64_t)values[i] > lw_low_bits(fields[i].width))
            return object(objection, i, "`" PREFIX "%s` takes 0 to %" PRIu64 ", not %" PRId64,
                          fields[i].name, lw_low_bits(fields[i].width), values[i]);
    int64_t blocks = count_vgpr_blocks(values);
    if (blocks >> vgpr_blocks.width)
        return object(objection, NEXT_FREE_VGPR, "a wave cannot have %" PRId64 " vector registers",
                      values[NEXT_FREE_VGPR]);
    if (values[USER_SGPR_COUNT] < count_user_sgprs(values))
        return object(objection, USER_SGPR_COUNT,
                      "the `" PREFIX "user_sgpr_*` lines ask for %" PRId64
                      " registers, more than this count",
                      count_user_sgprs(values));
    if (values[RESERVE_XNACK_MASK])
        return object(objection, RESERVE_XNACK_MASK, "this chip has no XNACK mask to reserve");
    if (values[SHARED_VGPRS] && values[WAVE32] && has(given, WAVE32))
        return object(objection, SHARED_VGPRS, "only wave64 has shared vector registers");
    if ((values[SHARED_VGPRS] * 2 + blocks) >> vgpr_blocks.width)
        return object(objection, SHARED_VGPRS,
                      "the shared and the wave's own vector registers do not fit together");
    return true;
}

static bool encode(lw_target target, const int64_t *written, uint64_t given, uint8_t *bytes,
                   lw_objection *objection) {
    int64_t values[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        values[i] = has(given, i) ? written[i] : exists(&fields[i], target) ? fields[i].initial : 0;
    if (!has(given, WAVE32))
        values[WAVE32] = target.wave_size == 32;
    if (!has(given, USER_SGPR_COUNT))
        values[USER_SGPR_COUNT] = count_user_sgprs(values);
    if (!check(values, given, objection))
        return false;
    memset(bytes, 0, sizeof(lw_hsa_descriptor));
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (fields[i].bit != NOT_STORED)
            store(bytes, &fields[i], values[i]);
    store(bytes, &vgpr_blocks, count_vgpr_blocks(values));
    return true;
}

static bool refuse(lw_directive_host *host, lw_span at, const char *message, const char *fix) {
    host->parse.report(&host->parse, LW_ERROR, at, message, fix);
    return false;
}

/* FIELD_COUNT, after an error, if the chip has no such field. */
static size_t find_field(lw_directive_host *host, lw_span name) {
    lw_span bare = name;
    bool prefixed = lw_span_starts_with(name, PREFIX);
    bare.start += prefixed ? strlen(PREFIX) : 0;
    bool on_other_chips = false;
    for (size_t i = 0; prefixed && i < FIELD_COUNT; i++) {
        if (!lw_span_is(bare, fields[i].name))
            continue;
        if (exists(&fields[i], host->parse.target))
            return i;
        on_other_chips = true;
    }
    lw_suggestion suggestion = lw_suggest(bare);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        lw_suggest_offer(&suggestion, fields[i].name);
    char text[128];
    if (on_other_chips) {
        snprintf(text, sizeof text, "the descriptor has no such field on %s",
                 host->parse.target.chip->name);
        refuse(host, name, text, "remove this line");
    } else {
        snprintf(text, sizeof text, "did you mean `" PREFIX "%s`?",
                 suggestion.best ? suggestion.best : "");
        refuse(host, name, "expected a field of the descriptor, or `.end_amdhsa_kernel`",
               suggestion.best ? text : NULL);
    }
    return FIELD_COUNT;
}

static bool parse_field(lw_directive_host *host, lw_span line, lw_descriptor_request *request) {
    lw_span name = lw_scan_name(&line);
    size_t index = find_field(host, name);
    if (index == FIELD_COUNT)
        return false;
    if (request->values[index])
        return refuse(host, name, "the descriptor has this field already", "keep one of the two");
    return host->keep(host, &line, &request->values[index]) && host->nothing_more(host, line);
}

static bool require(lw_directive_host *host, const lw_descriptor_request *request, size_t index) {
    if (request->values[index])
        return true;
    char message[96];
    char fix[96];
    snprintf(message, sizeof message, "the descriptor lacks `" PREFIX "%s`", fields[index].name);
    snprintf(fix, sizeof fix, "add `" PREFIX "%s .amdgcn.%s`", fields[index].name,
             fields[index].name);
    return refuse(host, request->kernel, message, fix);
}

bool lw_amd_parse_descriptor(lw_directive_host *host, lw_span *text) {
    lw_descriptor_request request = {
        .suffix = ".kd",
        .size = sizeof(lw_hsa_descriptor),
        .entry_field = offsetof(lw_hsa_descriptor, entry_offset),
        .encode = encode,
    };
    bool good = host->name(host, text, &request.kernel);
    for (lw_span line; host->block_line(host, ".end_amdhsa_kernel", &line);)
        if (lw_scan_peek(&line) && !parse_field(host, line, &request))
            good = false;
    lw_span zero = lw_span_of("0");
    if (host->options->cu_mode && !request.values[WGP_MODE])
        host->keep(host, &zero, &request.values[WGP_MODE]);
    if (good && request.values[WAVE32])
        host->suggest_wave_size(host, request.values[WAVE32], 64, 32);
    return good && require(host, &request, NEXT_FREE_VGPR) &&
           require(host, &request, NEXT_FREE_SGPR) && host->add_descriptor(host, &request);
}

static void print(const char *name, const int64_t *values, uint64_t given, lw_bytes *out) {
    lw_span rest = lw_span_of(name);
    const char *quote = lw_span_is(lw_scan_name(&rest), name) ? "" : "\"";
    lw_bytes_printf(out, PREFIX "kernel %s%s%s\n", quote, name, quote);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (has(given, i))
            lw_bytes_printf(out, "    " PREFIX "%s %" PRId64 "\n", fields[i].name, values[i]);
    lw_bytes_puts(out, ".end_amdhsa_kernel\n");
}

bool lw_amd_print_descriptor(lw_target target, const lw_kernel *kernel, const uint8_t *bytes,
                             lw_bytes *out) {
    int64_t values[FIELD_COUNT] = {
        [NEXT_FREE_VGPR] = kernel->vector_registers,
        [NEXT_FREE_SGPR] = kernel->scalar_registers,
    };
    uint64_t given = 1U << NEXT_FREE_VGPR | 1U << NEXT_FREE_SGPR;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (fields[i].bit != NOT_STORED && exists(&fields[i], target)) {
            values[i] = load(bytes, &fields[i]);
            given |= UINT64_C(1) << i;
        }
    }
    if (count_vgpr_blocks(values) != load(bytes, &vgpr_blocks))
        values[NEXT_FREE_VGPR] = (load(bytes, &vgpr_blocks) + 1) * vgprs_in_block(values);

    uint8_t again[sizeof(lw_hsa_descriptor)];
    lw_objection objection;
    if (!encode(target, values, given, again, &objection))
        return false;
    size_t entry = offsetof(lw_hsa_descriptor, entry_offset);
    lw_store64(again + entry, lw_load64(bytes + entry));
    if (memcmp(again, bytes, sizeof again) != 0)
        return false;
    print(kernel->name, values, given, out);
    return true;
}

void lw_amd_print_short_descriptor(const lw_kernel *kernel, lw_bytes *out) {
    const int64_t values[FIELD_COUNT] = {
        [SHARED_BYTES] = kernel->shared_bytes,
        [PRIVATE_BYTES] = kernel->private_bytes,
        [ARGUMENT_BYTES] = kernel->argument_bytes,
        [NEXT_FREE_VGPR] = kernel->vector_registers,
        [NEXT_FREE_SGPR] = kernel->scalar_registers,
        [WAVE32] = kernel->wave_size == 32,
        [USER_SGPR_COUNT] = LW_AMD_FIRST_GROUP_ID,
        [KERNARG_POINTER] = 1,
        [GROUP_X] = 1,
        [GROUP_Y] = 1,
        [GROUP_Z] = 1,
        [THREAD_IDS] = 2,
        [PRIVATE_SEGMENT] = kernel->private_bytes != 0,
        [DENORMALS_32] = 3, /* kept, as compilers keep them */
    };
    print(kernel->name, values, lw_low_bits(DENORMALS_32 + 1), out);
}
