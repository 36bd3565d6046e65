/* Where an AMD kernel's descriptor can disagree with its metadata or its code. */
#include "base/bits.h"
#include "isa/amd/hazards.h"
#include "object/hsa_descriptor.h"
#include "object/node.h"

enum { ENTRY_ALIGNMENT = 256, ENABLES_SCRATCH = 1 };

static lw_hsa_descriptor descriptor_of(const lw_dispatch *dispatch) {
    lw_hsa_descriptor descriptor = {.rsrc1 = UINT32_MAX, .rsrc2 = ENABLES_SCRATCH};
    if (dispatch->descriptor)
        memcpy(&descriptor, dispatch->descriptor, sizeof descriptor);
    return descriptor;
}

static lw_grant grant(const lw_dispatch *dispatch) {
    lw_hsa_descriptor descriptor = descriptor_of(dispatch);
    bool wave32 = dispatch->target.wave_size == 32;
    uint32_t own = (lw_bit_field(descriptor.rsrc1, 0, 6) + 1) * (wave32 ? 8 : 4);
    uint32_t shared = wave32 ? 0 : lw_bit_field(descriptor.rsrc3, 0, 4) * 8;
    return (lw_grant){
        .vector_registers = own + shared,
        .private_memory = descriptor.rsrc2 & ENABLES_SCRATCH,
        .other_wave_size_traits = wave32 ? LW_AMD_SAVES_EXEC_64 : LW_AMD_SAVES_EXEC_32,
    };
}

static const lw_node *find_metadata(const lw_program *program, const lw_kernel *kernel) {
    const char *name = program->symbols.items[kernel->descriptor].name;
    const lw_node *entries = lw_node_get(program->metadata, "amdhsa.kernels");
    LW_EACH_NODE(entry, entries) {
        const lw_node *symbol = lw_node_get(entry, ".symbol");
        if (symbol && lw_span_is(symbol->text, name))
            return entry;
    }
    return NULL;
}

static void compare_with_metadata(const lw_dispatch *dispatch, const lw_node *entry,
                                  lw_arena *arena, lw_quarrels *out) {
    lw_hsa_descriptor descriptor = descriptor_of(dispatch);
    /* Each runtime takes a size from only one of the two, so a kernel may well work on one. */
    const struct {
        const char *key;
        uint32_t value;
        bool may_be_less, applies;
        lw_severity severity;
    } pairs[] = {
        {".wavefront_size", dispatch->target.wave_size, false, true, LW_ERROR},
        {".group_segment_fixed_size", descriptor.group_segment_size, false, true, LW_WARNING},
        {".private_segment_fixed_size", descriptor.private_segment_size, false, true, LW_WARNING},
        {".kernarg_segment_size", descriptor.kernarg_size, false, descriptor.kernarg_size != 0,
         LW_WARNING},
        {".vgpr_count", grant(dispatch).vector_registers, true, true, LW_WARNING},
    };
    for (size_t i = 0; i < LW_COUNT(pairs); i++) {
        const lw_node *node = lw_node_get(entry, pairs[i].key);
        if (!node || !pairs[i].applies || node->integer == pairs[i].value ||
            (pairs[i].may_be_less && node->integer < pairs[i].value))
            continue;
        const char *message =
            lw_arena_printf(arena, "the metadata of `%s` has `%s: %llu`, but its descriptor has %u",
                            dispatch->kernel->name, pairs[i].key, (unsigned long long)node->integer,
                            pairs[i].value);
        LW_PUSH(*out, (lw_quarrel){pairs[i].severity, message, "give both the same value"});
    }
}

static void check_arguments(const lw_kernel *kernel, const lw_node *entry, lw_arena *arena,
                            lw_quarrels *out) {
    const lw_node *size = lw_node_get(entry, ".kernarg_segment_size");
    for (size_t i = 0; size && i < kernel->parameters.count; i++) {
        const lw_parameter *parameter = &kernel->parameters.items[i];
        uint32_t end = parameter->offset + parameter->size;
        if (end <= size->integer)
            continue;
        const char *message = lw_arena_printf(
            arena, "argument %zu of `%s` ends at byte %u, but `.kernarg_segment_size` is %llu", i,
            kernel->name, end, (unsigned long long)size->integer);
        LW_PUSH(*out, (lw_quarrel){LW_ERROR, message, "make the size cover every argument"});
    }
}

static void check_argument_places(const lw_dispatch *dispatch, lw_arena *arena, lw_quarrels *out) {
    const lw_kernel *kernel = dispatch->kernel;
    if (kernel->parameters.count &&
        !(descriptor_of(dispatch).properties & LW_HSA_KERNARG_POINTER)) {
        const char *message = lw_arena_printf(
            arena, "`%s` has arguments, but its descriptor gives it no pointer to them",
            kernel->name);
        LW_PUSH(*out,
                (lw_quarrel){LW_WARNING, message, "set `.amdhsa_user_sgpr_kernarg_segment_ptr 1`"});
    }
    for (size_t i = 1; i < kernel->parameters.count; i++) {
        const lw_parameter *a = &kernel->parameters.items[i - 1], *b = a + 1;
        if (LW_MAX(a->offset, b->offset) >= LW_MIN(a->offset + a->size, b->offset + b->size))
            continue;
        const char *message =
            lw_arena_printf(arena, "arguments %zu and %zu of `%s` overlap", i - 1, i, kernel->name);
        LW_PUSH(*out, (lw_quarrel){LW_ERROR, message, "check their `.offset` and `.size`"});
    }
}

static void find_quarrels(const lw_program *program, const lw_dispatch *dispatch, lw_arena *arena,
                          lw_quarrels *out) {
    const lw_kernel *kernel = dispatch->kernel;
    if (!dispatch->descriptor)
        return;
    if (dispatch->entry % ENTRY_ALIGNMENT) {
        const char *message = lw_arena_printf(
            arena, "`%s` does not start at a multiple of 256 bytes, as a card needs", kernel->name);
        LW_PUSH(*out, (lw_quarrel){LW_WARNING, message, "put `.p2align 8` before its label"});
    }
    /* A file's code is assembled for one wave size, which its first descriptor may choose. */
    uint32_t assembled = program->target.wave_size;
    if (kernel->declared.line && kernel->wave_size != assembled &&
        program->kernels.items[0].wave_size != assembled) {
        const char *message = lw_arena_printf(
            arena, "`%s` is assembled for wave%u, but its descriptor asks for wave%u", kernel->name,
            assembled, kernel->wave_size);
        LW_PUSH(*out, (lw_quarrel){LW_ERROR, message, "change `.amdhsa_wavefront_size32`"});
    }
    const lw_node *entry = find_metadata(program, kernel);
    if (!entry && lw_node_get(program->metadata, "amdhsa.kernels")) {
        const char *message = lw_arena_printf(
            arena, "the metadata does not list `%s`, so a runtime will not find it", kernel->name);
        const char *fix =
            lw_arena_printf(arena, "give it an entry with `.symbol: %s.kd`", kernel->name);
        LW_PUSH(*out, (lw_quarrel){LW_WARNING, message, fix});
    }
    compare_with_metadata(dispatch, entry, arena, out);
    check_argument_places(dispatch, arena, out);
    check_arguments(kernel, entry, arena, out);
}

static size_t padding(const uint8_t *code, size_t available, bool *ends_code) {
    const uint32_t s_nop = 0xbf800000, s_code_end = 0xbf9f0000;
    uint32_t word = available < 4 ? 0 : lw_load32(code);
    *ends_code = word == s_code_end;
    return word == s_nop || word == s_code_end ? 4 : 0;
}

const lw_descriptor_rules lw_amd_descriptor_rules = {
    .grant = grant,
    .find_quarrels = find_quarrels,
    .padding = padding,
    .more_registers = "raise `.amdhsa_next_free_vgpr` to %u or more",
    .more_shared = "reserve some with `.shared` or `.amdhsa_group_segment_fixed_size`, or pass "
                   "--shared",
    .more_private = "reserve some with `.private`, or set `.amdhsa_private_segment_fixed_size` and "
                    "`.amdhsa_enable_private_segment 1`",
    .more_arguments = "check the offset, or declare the argument in `.kernel` or with "
                      "`.amdhsa_kernarg_size`",
    .other_wave_size = "use the instruction's other width, or change `.amdhsa_wavefront_size32`",
    .end_program = "end every path with `s_endpgm`",
};
