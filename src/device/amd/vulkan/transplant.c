#include "device/amd/vulkan/transplant.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/report.h"
#include "device/amd/vulkan/radv_cache.h"
#include "device/amd/vulkan/spirv.h"
#include "object/link.h"

enum {
    ADDRESS_SGPR = 2, /* where RADV puts the push constant, */
    DRIVER_SGPRS = 4, /* which is the last of its user SGPRs */
    PROLOGUE_BYTES = 256
};

#define OP(opcode, ...) (opcode) | (1 + LW_COUNT(((uint32_t[]){__VA_ARGS__}))) << 16, __VA_ARGS__

/* In GLSL: `layout(push_constant) uniform P { Word address; }; void main() { address.x = mark; }`
 */
static void write_placeholder(const uint32_t threads[3], uint32_t mark, lw_bytes *out) {
    enum { MAIN = 1, VOID, SIGNATURE, WORD, ADDRESS, BLOCK, TO_BLOCK, TO_ADDRESS, PUSHED };
    enum { ZERO = PUSHED + 1, MARK, START, MEMBER, TARGET, ID_LIMIT };
    enum { SHADER = 1, PHYSICAL_ADDRESSES = 5347, PHYSICAL_64 = 5348, GLSL450 = 1, ALIGNED = 2 };
    const uint32_t version = 0x10500, name = lw_load32("main");
    /* clang-format off */
    const uint32_t words[] = {
        LW_SPIRV_MAGIC, version, 0, ID_LIMIT, 0,
        OP(LW_SPIRV_CAPABILITY, SHADER),
        OP(LW_SPIRV_CAPABILITY, PHYSICAL_ADDRESSES),
        OP(LW_SPIRV_MEMORY_MODEL, PHYSICAL_64, GLSL450),
        OP(LW_SPIRV_ENTRY_POINT, LW_SPIRV_GL_COMPUTE, MAIN, name, 0, PUSHED),
        OP(LW_SPIRV_EXECUTION_MODE, MAIN, LW_SPIRV_LOCAL_SIZE, threads[0], threads[1], threads[2]),
        OP(LW_SPIRV_DECORATE, BLOCK, LW_SPIRV_BLOCK),
        OP(LW_SPIRV_MEMBER_DECORATE, BLOCK, 0, LW_SPIRV_OFFSET, 0),
        OP(LW_SPIRV_TYPE_VOID, VOID),
        OP(LW_SPIRV_TYPE_FUNCTION, SIGNATURE, VOID),
        OP(LW_SPIRV_TYPE_INT, WORD, 32, 0),
        OP(LW_SPIRV_TYPE_POINTER, ADDRESS, LW_SPIRV_PHYSICAL_BUFFER, WORD),
        OP(LW_SPIRV_TYPE_STRUCT, BLOCK, ADDRESS),
        OP(LW_SPIRV_TYPE_POINTER, TO_BLOCK, LW_SPIRV_PUSH_CONSTANT, BLOCK),
        OP(LW_SPIRV_TYPE_POINTER, TO_ADDRESS, LW_SPIRV_PUSH_CONSTANT, ADDRESS),
        OP(LW_SPIRV_VARIABLE, TO_BLOCK, PUSHED, LW_SPIRV_PUSH_CONSTANT),
        OP(LW_SPIRV_CONSTANT, WORD, ZERO, 0),
        OP(LW_SPIRV_CONSTANT, WORD, MARK, mark),
        OP(LW_SPIRV_FUNCTION, VOID, MAIN, 0, SIGNATURE),
        OP(LW_SPIRV_LABEL, START),
        OP(LW_SPIRV_ACCESS_CHAIN, TO_ADDRESS, MEMBER, PUSHED, ZERO),
        OP(LW_SPIRV_LOAD, ADDRESS, TARGET, MEMBER),
        OP(LW_SPIRV_STORE, TARGET, MARK, ALIGNED, 4),
        LW_SPIRV_RETURN | 1 << 16,
        LW_SPIRV_FUNCTION_END | 1 << 16,
    };
    /* clang-format on */
    lw_bytes_append(out, words, sizeof words);
}

static void append_image(const lw_program *program, uint64_t address, lw_bytes *out) {
    size_t start = out->size;
    lw_bytes_fill(out, 0, (size_t)program->image_size);
    lw_program_place(program, address, out->data + start);
}

bool lw_fits_in_pipeline(const lw_program *program) {
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        bool for_loader =
            strcmp(section->name, ".dynamic") == 0 || strcmp(section->name, ".relro_padding") == 0;
        if (section->flags & LW_SECTION_WRITE && lw_section_size(section) && !for_loader)
            return false;
    }
    lw_bytes here = {0}, there = {0};
    append_image(program, 0, &here);
    append_image(program, UINT64_C(0x100010000), &there);
    bool movable = memcmp(here.data, there.data, here.size) == 0;
    lw_bytes_free(&here);
    lw_bytes_free(&there);
    return movable;
}

/* Gives the kernel the SGPRs that its descriptor asks for. VCC is free, as it starts undefined. */
static void print_entry(const lw_job *job, lw_bytes *text) {
    lw_user_sgpr sgprs[LW_COMPUTE_USER_DATA_COUNT];
    unsigned count = lw_job_user_sgprs(job, sgprs);
    uint32_t rsrc2 = job->descriptor.rsrc2;
    unsigned ids = (unsigned)__builtin_popcount(lw_bit_field(rsrc2, LW_RSRC2_TGID_EN)) +
                   lw_bit_field(rsrc2, LW_RSRC2_TG_SIZE_EN);
    lw_bytes_printf(text, "s_mov_b64 vcc, s[%d:%d]\n", ADDRESS_SGPR, ADDRESS_SGPR + 1);
    for (unsigned i = 0; i < ids; i++) {
        unsigned id = count > DRIVER_SGPRS ? ids - 1 - i : i; /* so that none is overwritten */
        lw_bytes_printf(text, "s_mov_b32 s%u, s%u\n", count + id, DRIVER_SGPRS + id);
    }
    for (unsigned i = 0; i < count; i++) {
        if (sgprs[i].kind == LW_SGPR_ADDRESS_LOW)
            lw_bytes_printf(text, "s_add_u32 s%u, vcc_lo, %d\n", i, sgprs[i].value);
        else if (sgprs[i].kind == LW_SGPR_ADDRESS_HIGH)
            lw_bytes_printf(text, "s_addc_u32 s%u, vcc_hi, %d\n", i, -(sgprs[i].value < 0));
        else if (sgprs[i].value)
            lw_bytes_printf(text, "s_mov_b32 s%u, %d\n", i, sgprs[i].value);
    }
}

static void print_jump(const lw_job *job, bool inside, lw_bytes *text) {
    uint64_t entry = job->image + job->entry_offset;
    if (inside)
        lw_bytes_printf(text,
                        "s_getpc_b64 vcc\n"
                        "here: s_add_u32 vcc_lo, vcc_lo, %" PRIu64 " - (here - start)\n"
                        "s_addc_u32 vcc_hi, vcc_hi, 0\n",
                        PROLOGUE_BYTES + job->entry_offset);
    else
        lw_bytes_printf(text, "s_mov_b32 vcc_lo, 0x%x\ns_mov_b32 vcc_hi, 0x%x\n", (uint32_t)entry,
                        (uint32_t)(entry >> 32));
    lw_bytes_printf(text, "s_setpc_b64 vcc\n.org %d\n", PROLOGUE_BYTES);
}

static lw_status write_code(const lw_job *job, lw_report *report, lw_bytes *code) {
    const lw_program *program = job->grid->program;
    bool inside = lw_fits_in_pipeline(program);
    lw_bytes text = {0};
    lw_bytes_puts(&text, "start:\n");
    print_entry(job, &text);
    print_jump(job, inside, &text);
    lw_program *prologue = NULL;
    lw_assemble_options options = {.target = program->target.chip->name};
    lw_status status =
        lw_assemble("<prologue>", lw_bytes_text(&text), text.size, &options, report, &prologue);
    if (status == LW_OK)
        status = lw_program_write(prologue, LW_FORMAT_RAW, report, code);
    if (inside)
        append_image(program, 0, code);
    lw_bytes_fill(code, 0, LW_PREFETCH_BYTES);
    lw_program_destroy(prologue);
    lw_bytes_free(&text);
    return status;
}

static lw_radv_shader describe_shader(const lw_job *job, const lw_bytes *code) {
    uint32_t rsrc2 = lw_job_rsrc2(job);
    return (lw_radv_shader){.code = code->data,
                            .code_bytes = (uint32_t)code->size,
                            .instruction_bytes = (uint32_t)code->size,
                            .rsrc1 = job->descriptor.rsrc1,
                            .rsrc2 = (rsrc2 & ~lw_in_field(UINT32_MAX, LW_RSRC2_USER_SGPR)) |
                                     lw_in_field(DRIVER_SGPRS, LW_RSRC2_USER_SGPR),
                            .rsrc3 = job->descriptor.rsrc3,
                            .wave_scratch_bytes = lw_job_wave_scratch_bytes(job)};
}

/* The cache finds code by its placeholder, so each kernel needs its own. Two bits are fixed, to
 * keep the number a literal in the placeholder's code. */
static uint32_t mark_of(const lw_radv_shader *shader) {
    uint32_t hash = 2166136261U ^ shader->rsrc1 ^ shader->rsrc2 * 31 ^ shader->wave_scratch_bytes;
    for (uint32_t i = 0; i < shader->code_bytes; i++)
        hash = (hash ^ shader->code[i]) * 16777619U;
    return hash >> 2 | 0x40000001;
}

static lw_status recognise_placeholder(const lw_job *job, const lw_transplant *transplant,
                                       lw_report *report) {
    lw_radv_shader found;
    lw_status status = lw_radv_read(&transplant->cache, report, &found);
    if (status != LW_OK)
        return status;
    if (memmem(found.code, found.instruction_bytes, &transplant->mark, sizeof transplant->mark) &&
        memcmp(found.threads, job->grid->threads, sizeof found.threads) == 0 &&
        found.wave_size == job->grid->kernel->wave_size && found.push_words.first == ADDRESS_SGPR &&
        found.push_words.count == 2)
        return LW_OK;
    return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                          "this driver compiled the placeholder shader in an unknown way");
}

static lw_status swap_in(lw_vulkan *vulkan, const lw_job *job, const lw_radv_shader *ours,
                         lw_transplant *transplant) {
    const lw_card *card = vulkan->card;
    transplant->mark = mark_of(ours);
    write_placeholder(job->grid->threads, transplant->mark, &transplant->placeholder);
    lw_vulkan_shader shader = {&transplant->placeholder, "main", job->grid->kernel->wave_size,
                               transplant->layout};
    lw_status status = lw_vulkan_compile(vulkan, &shader, &transplant->cache);
    if (status == LW_OK)
        status = recognise_placeholder(job, transplant, card->report);
    if (status != LW_OK)
        return status;
    lw_radv_replace(&transplant->cache, ours);
    lw_card_trace(card, "  in the cache: %u bytes of code, rsrc1 0x%x, rsrc2 0x%x, rsrc3 0x%x",
                  ours->code_bytes, ours->rsrc1, ours->rsrc2, ours->rsrc3);
    status = lw_vulkan_create_pipeline(vulkan, &shader, &transplant->cache, &transplant->pipeline);
    /* A driver that dropped our cache could still have found the placeholder in its own, on disk.
     */
    if (status == LW_OK && !lw_radv_holds(&transplant->cache, ours))
        return lw_card_fail(card, "the driver did not take the code from the pipeline cache");
    return status;
}

lw_status lw_transplant_create(lw_vulkan *vulkan, const lw_job *job, lw_transplant *transplant) {
    lw_bytes code = {0};
    lw_status status = write_code(job, vulkan->card->report, &code);
    if (status == LW_OK)
        status = lw_vulkan_create_layout(vulkan, NULL, 0, sizeof(uint64_t), &transplant->layout);
    lw_radv_shader ours = describe_shader(job, &code);
    if (status == LW_OK)
        status = swap_in(vulkan, job, &ours, transplant);
    lw_bytes_free(&code);
    return status;
}

void lw_transplant_free(lw_vulkan *vulkan, lw_transplant *transplant) {
    vulkan->call.vkDestroyPipeline(vulkan->device, transplant->pipeline, NULL);
    vulkan->call.vkDestroyPipelineLayout(vulkan->device, transplant->layout, NULL);
    lw_bytes_free(&transplant->placeholder);
    lw_bytes_free(&transplant->cache);
    *transplant = (lw_transplant){0};
}
