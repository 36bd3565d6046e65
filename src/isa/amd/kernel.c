/* AMD's directives, functions and symbols, and its side of the short form. */
#include "isa/amd/kernel.h"

#include "base/bits.h"

#define TRIPLE "amdgcn-amd-amdhsa--"
#define METADATA_END ".end_amdgpu_metadata"
#define NEXT_FREE_SGPR ".amdgcn.next_free_sgpr"
#define NEXT_FREE_VGPR ".amdgcn.next_free_vgpr"

static bool parse_target(lw_directive_host *host, lw_span *text) {
    lw_span name;
    if (!host->name(host, text, &name))
        return false;
    if (!lw_span_starts_with(name, TRIPLE)) {
        host->parse.report(&host->parse, LW_ERROR, name, "a target starts with `" TRIPLE "`",
                           "write it as \"" TRIPLE "gfx1100\"");
        return false;
    }
    return host->select_chip(host, (lw_span){name.start + strlen(TRIPLE), name.end});
}

static bool parse_version(lw_directive_host *host, lw_span *text) {
    lw_span at = lw_span_trim(*text);
    int64_t version = 0;
    if (!host->constant(host, text, &version))
        return false;
    if (version < 4 || version > 6) {
        host->parse.report(&host->parse, LW_ERROR, at, "the code object version is 4, 5 or 6",
                           NULL);
        return false;
    }
    host->program->object_version = (uint32_t)version;
    return true;
}

static bool parse_metadata(lw_directive_host *host, lw_span *text) {
    (void)text;
    return host->add_metadata(host, METADATA_END);
}

static const lw_directive directives[] = {
    {".amdgcn_target", parse_target, false},
    {".amdhsa_code_object_version", parse_version, false},
    {".amdhsa_kernel", lw_amd_parse_descriptor, true},
    {".amdgpu_metadata", parse_metadata, false},
    {.name = ".amdgpu_lds"},
    {.name = ".amdgpu_pal_metadata"},
    {.name = ".amd_amdgpu_pal_metadata"},
    {.name = ".amd_amdgpu_isa"},
    {.name = ".amd_kernel_code_t"},
    {.name = ".amdgpu_hsa_kernel"},
    {.name = ".hsa_code_object_version"},
    {.name = ".hsa_code_object_isa"},
    {0},
};

static bool maximum(lw_target target, const int64_t *arguments, int64_t *out) {
    (void)target;
    *out = LW_MAX(arguments[0], arguments[1]);
    return true;
}

static bool either(lw_target target, const int64_t *arguments, int64_t *out) {
    (void)target;
    *out = arguments[0] | arguments[1];
    return true;
}

static bool align_to(lw_target target, const int64_t *arguments, int64_t *out) {
    (void)target;
    if (!arguments[1])
        return false;
    *out = (int64_t)lw_align_up((uint64_t)arguments[0], (uint64_t)arguments[1]);
    return true;
}

/* Of VCC, flat scratch and the XNACK mask, only the first takes SGPRs since gfx10. */
static bool extra_sgprs(lw_target target, const int64_t *arguments, int64_t *out) {
    (void)target;
    *out = arguments[0] ? 2 : 0;
    return true;
}

static const lw_function functions[] = {
    {"max", 0, maximum},           {"or", 0, either},
    {"alignto", 2, align_to},      {"extrasgprs", 3, extra_sgprs},
    {"totalnumvgprs", 2, maximum}, {0},
};

/* A name such as gfx1103 ends with the minor version and the stepping. */
static int64_t name_digit(const lw_chip *chip, size_t from_end) {
    const char *name = strcmp(chip->name, "gfx11-generic") == 0 ? "gfx1103" : chip->name;
    char digit[] = {name[strlen(name) - from_end], 0};
    return strtol(digit, NULL, 16);
}

static lw_definition predefined(lw_target target, size_t index) {
    const lw_definition symbols[] = {
        {".amdgcn.gfx_generation_number", lw_amd_major_version(target.chip)},
        {".amdgcn.gfx_generation_minor", name_digit(target.chip, 2)},
        {".amdgcn.gfx_generation_stepping", name_digit(target.chip, 1)},
        {NEXT_FREE_VGPR, 0},
        {NEXT_FREE_SGPR, 0},
        {"UC_VERSION_GFX7", 0},
        {"UC_VERSION_GFX8", 1},
        {"UC_VERSION_GFX9", 2},
        {"UC_VERSION_GFX10", 4},
        {"UC_VERSION_GFX11", 6},
        {"UC_VERSION_GFX12", 9},
        {"UC_VERSION_W64_BIT", 0x2000},
        {"UC_VERSION_W32_BIT", 0x4000},
        {"UC_VERSION_MDP_BIT", 0x8000},
    };
    return index < LW_COUNT(symbols) ? symbols[index] : (lw_definition){0};
}

static void pad_code(uint8_t *bytes, size_t size) {
    const uint32_t s_nop = 0xbf800000;
    memset(bytes, 0, size % 4);
    for (size_t at = size % 4; at < size; at += 4)
        lw_store32(bytes + at, s_nop);
}

static void print_target(lw_target target, const lw_assemble_options *options, lw_bytes *out) {
    lw_bytes_printf(out, ".amdgcn_target \"" TRIPLE "%s\"", target.chip->name);
    bool cu_mode = options && options->cu_mode;
    if (target.wave_size == 64 || cu_mode)
        lw_bytes_printf(out, " ; llvm-mc needs -mattr=+wavefrontsize%u%s", target.wave_size,
                        cu_mode ? ",+cumode" : "");
    lw_bytes_putc(out, '\n');
}

static void print_short_kernel(const lw_kernel *kernel, lw_bytes *out) {
    lw_bytes_puts(out, ".rodata\n.p2align 6\n");
    lw_amd_print_short_descriptor(kernel, out);
}

static const char *entry_register(lw_target target, size_t index, lw_register *out) {
    static const struct {
        const char *name;
        lw_register reg;
    } registers[] = {
        {"args", {.index = 0, .count = 2}},
        {"group_x", {.index = LW_AMD_FIRST_GROUP_ID, .count = 1}},
        {"group_y", {.index = LW_AMD_FIRST_GROUP_ID + 1, .count = 1}},
        {"group_z", {.index = LW_AMD_FIRST_GROUP_ID + 2, .count = 1}},
    };
    (void)target;
    if (index >= LW_COUNT(registers))
        return NULL;
    *out = registers[index].reg;
    return registers[index].name;
}

const lw_isa_directives lw_amd_directives = {
    .directives = directives,
    .functions = functions,
    .predefined = predefined,
    .scalar_count_symbol = NEXT_FREE_SGPR,
    .vector_count_symbol = NEXT_FREE_VGPR,
    .pad_code = pad_code,
    .instruction_alignment = 4,
    .keywords = (const char *const[]){"glc", "dlc", NULL},
    .kernel_alignment = 256,
    .most_shared_bytes = 64 * 1024,
    .most_private_bytes = 128 * 1024,
    .print_target = print_target,
    .print_short_kernel = print_short_kernel,
    .entry_register = entry_register,
    .metadata_start = ".amdgpu_metadata",
    .metadata_end = METADATA_END,
    .print_descriptor = lw_amd_print_descriptor,
};
