/* Makes a kernel of RADV's code. Its argument block holds what the driver would have put in memory,
 * and a few instructions before the code load the SGPRs that the driver would have set. */
#include "base/bits.h"
#include "device/amd/protocol.h"
#include "device/amd/vulkan/radv_cache.h"
#include "device/amd/vulkan/spirv.h"

/* Offsets in the argument block. */
enum {
    PUSH_CONSTANTS = 0,
    GROUP_COUNTS = PUSH_CONSTANTS + LW_SPIRV_MOST_PUSH_BYTES,
    SET_TABLE = GROUP_COUNTS + 16,
    DESCRIPTORS = SET_TABLE + 4 * LW_RADV_SETS,
    DESCRIPTOR_BYTES = 16
};

static uint32_t set_offset(const lw_spirv_interface *interface, uint32_t set) {
    uint32_t before = 0;
    while (before < interface->buffers.count && interface->buffers.items[before].set < set)
        before++;
    return DESCRIPTORS + before * DESCRIPTOR_BYTES;
}

static void print_pointer(lw_radv_sgprs sgpr, uint32_t offset, lw_bytes *text) {
    if (sgpr.count)
        lw_bytes_printf(text, "s_mov_b32 s%u, %u\n", sgpr.first, offset);
}

static void print_load(unsigned sgpr, unsigned offset, lw_bytes *text) {
    lw_bytes_printf(text, "s_load_b32 s%u, s[0:1], %u\n", sgpr, offset);
}

static void print_prologue(const lw_spirv_interface *interface, const lw_radv_shader *shader,
                           lw_bytes *text) {
    for (uint32_t set = 0; set < LW_RADV_SETS; set++)
        print_pointer(shader->sets[set], set_offset(interface, set), text);
    print_pointer(shader->set_table, SET_TABLE, text);
    print_pointer(shader->push_pointer, PUSH_CONSTANTS, text);
    unsigned next = shader->push_words.first;
    for (uint64_t left = shader->pushed; left; left &= left - 1)
        print_load(next++, PUSH_CONSTANTS + 4 * lw_first_bit(left), text);
    for (unsigned axis = 0; axis < shader->group_counts.count; axis++)
        print_load(shader->group_counts.first + axis, GROUP_COUNTS + 4 * axis, text);
    lw_bytes_puts(text, "s_waitcnt lgkmcnt(0)\n");
}

static void print_descriptor(const lw_radv_shader *shader, lw_bytes *text) {
    uint32_t rsrc1 = shader->rsrc1, rsrc2 = shader->rsrc2;
    uint32_t mode = lw_bit_field(rsrc1, LW_RSRC1_FLOAT_MODE);
    uint32_t ids = lw_bit_field(rsrc2, LW_RSRC2_TGID_EN);
    const struct {
        const char *name;
        uint32_t value;
    } fields[] = {
        {"group_segment_fixed_size", lw_bit_field(rsrc2, LW_RSRC2_LDS_SIZE) * LW_LDS_GRANULE},
        {"private_segment_fixed_size", shader->wave_scratch_bytes / shader->wave_size},
        {"enable_private_segment", lw_bit_field(rsrc2, LW_RSRC2_SCRATCH_EN)},
        {"user_sgpr_count", lw_bit_field(rsrc2, LW_RSRC2_USER_SGPR)},
        {"user_sgpr_kernarg_segment_ptr", 1},
        {"wavefront_size32", shader->wave_size == 32},
        {"system_sgpr_workgroup_id_x", ids & 1},
        {"system_sgpr_workgroup_id_y", ids >> 1 & 1},
        {"system_sgpr_workgroup_id_z", ids >> 2},
        {"system_sgpr_workgroup_info", lw_bit_field(rsrc2, LW_RSRC2_TG_SIZE_EN)},
        {"system_vgpr_workitem_id", lw_bit_field(rsrc2, LW_RSRC2_TIDIG_COMP_CNT)},
        {"next_free_vgpr", (lw_bit_field(rsrc1, LW_RSRC1_VGPRS) + 1) * 256 / shader->wave_size},
        {"next_free_sgpr", 106},
        {"float_round_mode_32", mode & 3},
        {"float_round_mode_16_64", mode >> 2 & 3},
        {"float_denorm_mode_32", mode >> 4 & 3},
        {"float_denorm_mode_16_64", mode >> 6},
        {"dx10_clamp", lw_bit_field(rsrc1, LW_RSRC1_DX10_CLAMP)},
        {"ieee_mode", lw_bit_field(rsrc1, LW_RSRC1_IEEE_MODE)},
        {"workgroup_processor_mode", lw_bit_field(rsrc1, LW_RSRC1_WGP_MODE)},
    };
    lw_bytes_puts(text, ".rodata\n.p2align 6\n.amdhsa_kernel entry\n");
    for (size_t i = 0; i < LW_COUNT(fields); i++)
        lw_bytes_printf(text, ".amdhsa_%s %u\n", fields[i].name, fields[i].value);
    lw_bytes_puts(text, ".end_amdhsa_kernel\n");
}

/* Messages give offsets from `shader`, which are those of `lanewise dis`. */
static void print_source(const lw_spirv_interface *interface, const lw_radv_shader *shader,
                         lw_bytes *text) {
    lw_bytes_puts(text, ".text\n.globl entry\n.p2align 8\n.type entry, @function\nentry:\n");
    print_prologue(interface, shader, text);
    lw_bytes_puts(text, ".type shader, @function\nshader:\n");
    for (uint32_t at = 0; at + 4 <= shader->code_bytes; at += 4)
        lw_bytes_printf(text, ".long 0x%x\n", lw_load32(shader->code + at));
    print_descriptor(shader, text);
}

static void hide(lw_kernel *kernel, lw_hidden_kind kind, uint32_t detail, uint32_t offset) {
    LW_PUSH(kernel->hidden, (lw_hidden_argument){kind, detail, offset, sizeof(uint32_t)});
}

static void add_parameters(const lw_spirv_interface *interface, lw_arena *arena,
                           lw_kernel *kernel) {
    /* A descriptor's last word: elements in order, 32-bit floats, bounds in bytes. */
    enum { RAW_BUFFER = 0xfac | 22 << 12 | 3 << 28 };
    for (uint32_t i = 0; i < interface->buffers.count; i++) {
        const lw_spirv_buffer *buffer = &interface->buffers.items[i];
        uint32_t offset = DESCRIPTORS + i * DESCRIPTOR_BYTES;
        LW_PUSH(kernel->parameters, (lw_parameter){.name = lw_arena_string(arena, buffer->name),
                                                   .kind = LW_ARGUMENT_BUFFER,
                                                   .type = buffer->type,
                                                   .offset = offset,
                                                   .size = sizeof(uint64_t)});
        hide(kernel, LW_HIDDEN_BUFFER_BYTES, i, offset + 8);
        hide(kernel, LW_HIDDEN_CONSTANT, RAW_BUFFER, offset + 12);
    }
    for (size_t i = 0; i < interface->pushed.count; i++) {
        LW_PUSH(kernel->parameters, interface->pushed.items[i]);
        LW_LAST(kernel->parameters).name = lw_arena_string(arena, interface->pushed.items[i].name);
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        hide(kernel, LW_HIDDEN_GROUP_COUNT, axis, GROUP_COUNTS + 4 * axis);
    for (uint32_t set = 0; set < LW_RADV_SETS; set++)
        hide(kernel, LW_HIDDEN_CONSTANT, set_offset(interface, set), SET_TABLE + 4 * set);
    kernel->parameters_known = true;
    kernel->argument_bytes = set_offset(interface, LW_RADV_SETS);
    kernel->arguments_alias = LW_RADV_POINTER_BASE;
}

lw_status lw_spirv_to_kernel(const char *name, const char *target,
                             const lw_spirv_interface *interface, const lw_bytes *cache,
                             lw_report *report, lw_program **program) {
    lw_radv_shader shader;
    lw_status status = lw_radv_read(cache, report, &shader);
    if (status != LW_OK)
        return status;
    lw_bytes text = {0};
    print_source(interface, &shader, &text);
    lw_assemble_options options = {.target = target, .wave64 = shader.wave_size == 64};
    status = lw_assemble(name, lw_bytes_text(&text), text.size, &options, report, program);
    lw_bytes_free(&text);
    if (status != LW_OK)
        return status;
    lw_kernel *kernel = &(*program)->kernels.items[0];
    /* The user never saw the text, so no message may point into it. */
    (*program)->sections.items[kernel->section].lines.count = 0;
    kernel->declared = (lw_line){0};
    kernel->name = lw_arena_string(&(*program)->arena, interface->entry);
    memcpy(kernel->required_threads, shader.threads, sizeof shader.threads);
    add_parameters(interface, &(*program)->arena, kernel);
    return LW_OK;
}

lw_status lw_spirv_to_code(const char *name, const char *target, const lw_bytes *cache,
                           lw_report *report, lw_program **program) {
    lw_radv_shader shader;
    lw_status status = lw_radv_read(cache, report, &shader);
    lw_load_options options = {.target = target, .wave64 = shader.wave_size == 64, .raw = true};
    if (status != LW_OK)
        return status;
    return lw_program_load(name, shader.code, shader.instruction_bytes, &options, report, program);
}
