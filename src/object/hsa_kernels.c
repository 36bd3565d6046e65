/* From descriptors and metadata to kernels. */
#include "object/hsa_metadata.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/hsa_descriptor.h"
#include "object/hsa_types.h"
#include "object/node.h"
#include "object/places.h"

enum { LARGEST_ARGUMENT_BLOCK = 1 << 24, SCALAR_REGISTERS = 106 };

static const struct {
    const char *name;
    lw_hidden_kind kind;
    uint32_t axis;
} hidden_kinds[] = {
    {"hidden_block_count_x", LW_HIDDEN_GROUP_COUNT, 0},
    {"hidden_block_count_y", LW_HIDDEN_GROUP_COUNT, 1},
    {"hidden_block_count_z", LW_HIDDEN_GROUP_COUNT, 2},
    {"hidden_group_size_x", LW_HIDDEN_GROUP_SIZE, 0},
    {"hidden_group_size_y", LW_HIDDEN_GROUP_SIZE, 1},
    {"hidden_group_size_z", LW_HIDDEN_GROUP_SIZE, 2},
    {"hidden_grid_dims", LW_HIDDEN_DIMENSIONS, 0},
    {"hidden_dynamic_lds_size", LW_HIDDEN_DYNAMIC_SHARED_BYTES, 0},
    {"hidden_shared_base", LW_HIDDEN_SHARED_APERTURE, 0},
    {"hidden_private_base", LW_HIDDEN_PRIVATE_APERTURE, 0},
};

static uint32_t number_of(const lw_node *node) {
    return node ? (uint32_t)LW_MIN(node->integer, UINT32_MAX) : 0;
}

static uint32_t number_at(const lw_node *map, const char *key) {
    return number_of(lw_node_get(map, key));
}

static lw_span text_at(const lw_node *map, const char *key) {
    const lw_node *node = lw_node_get(map, key);
    return node ? node->text : lw_span_of("");
}

static void add_hidden(lw_kernel *kernel, lw_span kind, uint32_t offset, uint32_t size) {
    lw_hidden_argument hidden = {.kind = LW_HIDDEN_ZERO, .offset = offset, .size = size};
    for (size_t i = 0; i < LW_COUNT(hidden_kinds); i++) {
        if (lw_span_is(kind, hidden_kinds[i].name)) {
            hidden.kind = hidden_kinds[i].kind;
            hidden.axis = hidden_kinds[i].axis;
        }
    }
    LW_PUSH(kernel->hidden, hidden);
}

static void add_parameter(lw_kernel *kernel, const lw_node *argument, uint32_t offset,
                          uint32_t size) {
    lw_span kind = text_at(argument, ".value_kind"), name = text_at(argument, ".name");
    lw_parameter parameter = {.name = lw_span_empty(name) ? NULL : name.start,
                              .type = lw_hsa_element_type(text_at(argument, ".type_name")),
                              .offset = offset,
                              .size = size};
    if (parameter.type == LW_TYPE_UNKNOWN)
        parameter.type = lw_hsa_element_type(text_at(argument, ".value_type"));
    if (lw_span_is(kind, "dynamic_shared_pointer")) {
        parameter.kind = LW_ARGUMENT_SHARED;
        parameter.alignment = number_at(argument, ".pointee_align");
    } else if (!lw_span_is(kind, "by_value") && size == sizeof(uint64_t)) {
        parameter.kind = LW_ARGUMENT_BUFFER;
    } else if (lw_type_size(parameter.type) != size) {
        parameter.type = LW_TYPE_UNKNOWN;
    }
    LW_PUSH(kernel->parameters, parameter);
}

/* Runtimes differ in whether they take sizes from the descriptor or the metadata, so the larger
 * counts. Returns false if the arguments lie impossibly far out. */
static bool apply_metadata(lw_kernel *kernel, const lw_node *entry) {
    const lw_node *arguments = lw_node_get(entry, ".args");
    uint64_t end = LW_MAX(kernel->argument_bytes, number_at(entry, ".kernarg_segment_size"));
    kernel->parameters_known = entry && (arguments || !end);
    LW_EACH_NODE(argument, arguments) {
        uint32_t offset = number_at(argument, ".offset"), size = number_at(argument, ".size");
        lw_span kind = text_at(argument, ".value_kind");
        end = LW_MAX(end, (uint64_t)offset + size);
        if (lw_span_starts_with(kind, "hidden_"))
            add_hidden(kernel, kind, offset, size);
        else
            add_parameter(kernel, argument, offset, size);
    }
    size_t axis = 0;
    const lw_node *required = lw_node_get(entry, ".reqd_workgroup_size");
    LW_EACH_NODE(threads, required) {
        kernel->required_threads[axis++] = number_of(threads);
    }
    kernel->argument_bytes = (uint32_t)end;
    kernel->opencl = lw_span_is(text_at(entry, ".language"), "OpenCL C");
    kernel->max_threads = number_at(entry, ".max_flat_workgroup_size");
    kernel->dynamic_stack |= number_at(entry, ".uses_dynamic_stack") != 0;
    kernel->shared_bytes =
        LW_MAX(kernel->shared_bytes, number_at(entry, ".group_segment_fixed_size"));
    kernel->private_bytes =
        LW_MAX(kernel->private_bytes, number_at(entry, ".private_segment_fixed_size"));
    return end <= LARGEST_ARGUMENT_BLOCK;
}

static void apply_descriptor(lw_kernel *kernel, const lw_hsa_descriptor *descriptor) {
    bool wave32 = descriptor->properties & LW_HSA_WAVE32;
    kernel->wave_size = wave32 ? 32 : 64;
    kernel->shared_bytes = descriptor->group_segment_size;
    kernel->private_bytes = descriptor->private_segment_size;
    kernel->argument_bytes = descriptor->kernarg_size;
    kernel->dynamic_stack = descriptor->properties & LW_HSA_DYNAMIC_STACK;
    kernel->vector_registers = (lw_bit_field(descriptor->rsrc1, 0, 6) + 1) * (wave32 ? 8 : 4);
    kernel->scalar_registers = SCALAR_REGISTERS; /* RDNA gives every wave all of them */
}

static bool find_entry(const lw_program *program, const lw_symbol *symbol, int64_t distance,
                       lw_kernel *kernel) {
    const lw_section *home = &program->sections.items[symbol->section];
    const uint64_t field = offsetof(lw_hsa_descriptor, entry_offset);
    kernel->section = symbol->section;
    kernel->offset = symbol->offset + (uint64_t)distance;
    if (program->linked_file.size) {
        uint64_t address = home->address + kernel->offset;
        kernel->section = lw_program_section_near(program, address);
        if (kernel->section != LW_UNDEFINED)
            kernel->offset = address - program->sections.items[kernel->section].address;
    }
    for (size_t i = 0; i < home->relocations.count; i++) {
        const lw_relocation *relocation = &home->relocations.items[i];
        if (relocation->offset == symbol->offset + field && relocation->kind == LW_REL64) {
            const lw_symbol *code = &program->symbols.items[relocation->symbol];
            kernel->section = code->section;
            kernel->offset = code->offset + (uint64_t)relocation->addend - field;
        }
    }
    return kernel->section < program->sections.count &&
           (program->sections.items[kernel->section].flags & LW_SECTION_LOADED) &&
           kernel->offset <= program->sections.items[kernel->section].bytes.size;
}

static bool is_descriptor(const lw_program *program, const lw_symbol *symbol) {
    size_t length = strlen(symbol->name);
    if (length <= 3 || strcmp(symbol->name + length - 3, ".kd") != 0 ||
        symbol->kind == LW_SYMBOL_SECTION || symbol->section >= program->sections.count)
        return false;
    const lw_section *section = &program->sections.items[symbol->section];
    return (section->flags & LW_SECTION_LOADED) && symbol->offset <= section->bytes.size &&
           section->bytes.size - symbol->offset >= sizeof(lw_hsa_descriptor);
}

static lw_status refuse(lw_program *program, const lw_kernel *kernel, const char *problem,
                        lw_report *report) {
    if (!program->metadata_text.size && (program->linked || !program->sources.count))
        return lw_report_fail(report, LW_USAGE_ERROR, program->name,
                              "the object is damaged: kernel `%s` %s", kernel->name, problem);
    lw_place place = lw_program_line_place(program, program->metadata_line, &program->arena);
    lw_report_add(report, LW_ERROR, "descriptor", &place, "kernel `%s` %s", kernel->name, problem);
    return LW_KERNEL_ERROR;
}

static lw_status add_kernel(lw_program *program, uint32_t index, const lw_node *entry,
                            lw_report *report) {
    const lw_symbol *symbol = &program->symbols.items[index];
    lw_hsa_descriptor descriptor;
    memcpy(&descriptor, program->sections.items[symbol->section].bytes.data + symbol->offset,
           sizeof descriptor);
    lw_kernel kernel = {.name =
                            lw_arena_text(&program->arena, symbol->name, strlen(symbol->name) - 3),
                        .descriptor = index};
    /* Before linking, the code may be in another object. */
    if (!find_entry(program, symbol, descriptor.entry_offset, &kernel))
        return program->linked ? refuse(program, &kernel, "starts outside the code", report)
                               : LW_OK;
    apply_descriptor(&kernel, &descriptor);
    bool fits = apply_metadata(&kernel, entry);
    LW_PUSH(program->kernels, kernel);
    return fits ? LW_OK : refuse(program, &kernel, "has more than 16 MB of arguments", report);
}

static int compare_kernels(const void *left, const void *right) {
    const lw_kernel *a = left, *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return strcmp(a->name, b->name);
}

lw_status lw_hsa_find_kernels(lw_program *program, lw_report *report) {
    struct {
        const lw_node *entry;
        bool listed;
    } *symbols = lw_allocate(program->symbols.count + 1, sizeof *symbols);
    const lw_node *entries = lw_node_get(program->metadata, "amdhsa.kernels");
    LW_EACH_NODE(entry, entries) {
        uint32_t index = lw_program_find_symbol(program, text_at(entry, ".symbol"));
        if (index != LW_UNDEFINED)
            symbols[index].entry = entry;
    }
    size_t listed = program->kernels.count;
    for (size_t i = 0; i < listed; i++)
        if (program->kernels.items[i].descriptor != LW_UNDEFINED)
            symbols[program->kernels.items[i].descriptor].listed = true;

    lw_status status = LW_OK;
    for (uint32_t i = 0; i < program->symbols.count && status == LW_OK; i++)
        if (!symbols[i].listed && is_descriptor(program, &program->symbols.items[i]))
            status = add_kernel(program, i, symbols[i].entry, report);
    if (program->kernels.count > listed)
        qsort(program->kernels.items + listed, program->kernels.count - listed, sizeof(lw_kernel),
              compare_kernels);
    free(symbols);
    return status;
}
