#include "object/hsa_metadata.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/hsa_schema.h"
#include "object/hsa_types.h"
#include "object/places.h"

enum { MOST_THREADS = 1024 };

static lw_status parse_metadata(lw_program *program, lw_report *report) {
    const char *text = lw_bytes_text(&program->metadata_text);
    lw_arena *arena = &program->arena;
    lw_node_error error = {0};
    lw_node *root =
        lw_node_parse_yaml(arena, (lw_span){text, text + program->metadata_text.size}, &error);
    if (root && lw_hsa_check_metadata(root, arena, &error)) {
        program->metadata = root;
        return LW_OK;
    }
    lw_line line = program->metadata_line;
    line.line += error.line;
    line.column = error.column + 1;
    lw_place place = lw_program_line_place(program, line, arena);
    lw_finding *finding =
        lw_report_add(report, LW_ERROR, "descriptor", &place, "%s", error.message);
    if (error.fix)
        lw_report_fix(report, finding, "%s", error.fix);
    return LW_KERNEL_ERROR;
}

static lw_node *put(lw_arena *arena, lw_node *map, const char *key, lw_node *value) {
    lw_node_insert(map, lw_node_string(arena, lw_span_of(key)), value);
    return value;
}

static void put_number(lw_arena *arena, lw_node *map, const char *key, uint64_t value) {
    put(arena, map, key, lw_node_unsigned(arena, value));
}

static void put_string(lw_arena *arena, lw_node *map, const char *key, const char *value) {
    put(arena, map, key, lw_node_string(arena, lw_span_of(value)));
}

static void put_numbers(lw_arena *arena, lw_node *map, const char *key, const uint32_t *values,
                        size_t count) {
    lw_node *list = put(arena, map, key, lw_node_create(arena, LW_NODE_LIST));
    for (size_t i = 0; i < count; i++)
        lw_node_append(list, lw_node_unsigned(arena, values[i]));
}

static lw_node *describe_parameter(lw_arena *arena, const lw_parameter *parameter) {
    static const char *const kinds[] = {[LW_ARGUMENT_VALUE] = "by_value",
                                        [LW_ARGUMENT_BUFFER] = "global_buffer",
                                        [LW_ARGUMENT_SHARED] = "dynamic_shared_pointer"};
    lw_node *map = lw_node_create(arena, LW_NODE_MAP);
    bool pointer = parameter->kind != LW_ARGUMENT_VALUE;
    const char *type = lw_hsa_type_name(parameter->type);
    if (parameter->name)
        put_string(arena, map, ".name", parameter->name);
    if (type)
        put_string(arena, map, ".type_name", pointer ? lw_arena_printf(arena, "%s*", type) : type);
    if (pointer)
        put_string(arena, map, ".address_space",
                   parameter->kind == LW_ARGUMENT_SHARED ? "local" : "global");
    if (parameter->alignment)
        put_number(arena, map, ".pointee_align", parameter->alignment);
    put_string(arena, map, ".value_kind", kinds[parameter->kind]);
    put_number(arena, map, ".offset", parameter->offset);
    put_number(arena, map, ".size", parameter->size);
    return map;
}

static lw_node *describe_kernel(lw_arena *arena, const lw_kernel *kernel, const char *symbol) {
    lw_node *map = lw_node_create(arena, LW_NODE_MAP);
    lw_node *arguments = put(arena, map, ".args", lw_node_create(arena, LW_NODE_LIST));
    uint32_t alignment = 4;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        lw_node_append(arguments, describe_parameter(arena, &kernel->parameters.items[i]));
        alignment = LW_MAX(alignment, kernel->parameters.items[i].size);
    }
    put_string(arena, map, ".name", kernel->name);
    put_string(arena, map, ".symbol", symbol);
    put_number(arena, map, ".kernarg_segment_size", kernel->argument_bytes);
    put_number(arena, map, ".kernarg_segment_align", alignment);
    put_number(arena, map, ".group_segment_fixed_size", kernel->shared_bytes);
    put_number(arena, map, ".private_segment_fixed_size", kernel->private_bytes);
    put_number(arena, map, ".wavefront_size", kernel->wave_size);
    put_number(arena, map, ".sgpr_count", kernel->scalar_registers);
    put_number(arena, map, ".vgpr_count", kernel->vector_registers);
    put_number(arena, map, ".max_flat_workgroup_size",
               kernel->max_threads ? kernel->max_threads : MOST_THREADS);
    if (kernel->required_threads[0])
        put_numbers(arena, map, ".reqd_workgroup_size", kernel->required_threads, 3);
    return map;
}

static lw_node *create_root(lw_program *program) {
    lw_arena *arena = &program->arena;
    lw_node *root = lw_node_create(arena, LW_NODE_MAP);
    uint32_t version[] = {1, program->object_version == 4 ? 1 : 2};
    put_numbers(arena, root, "amdhsa.version", version, LW_COUNT(version));
    put_string(arena, root, "amdhsa.target",
               lw_arena_printf(arena, "amdgcn-amd-amdhsa--%s", program->target.chip->name));
    put(arena, root, "amdhsa.kernels", lw_node_create(arena, LW_NODE_LIST));
    return root;
}

/* What the source's own metadata says of a kernel stands. */
static void describe_kernels(lw_program *program) {
    if (!program->metadata)
        program->metadata = create_root(program);
    lw_node *list = lw_node_get(program->metadata, "amdhsa.kernels");
    lw_map described = {0};
    LW_EACH_NODE(entry, list) {
        lw_map_put(&described, lw_node_get(entry, ".symbol")->text, 0);
    }
    for (size_t i = 0; i < program->kernels.count; i++) {
        const lw_kernel *kernel = &program->kernels.items[i];
        const char *symbol = lw_arena_printf(&program->arena, "%s.kd", kernel->name);
        if (!lw_map_find(&described, lw_span_of(symbol)))
            lw_node_append(list, describe_kernel(&program->arena, kernel, symbol));
    }
    lw_map_free(&described);
}

lw_status lw_hsa_finish(lw_program *program, lw_report *report) {
    if (program->metadata_text.size || program->metadata_line.line) {
        lw_status status = parse_metadata(program, report);
        if (status != LW_OK)
            return status;
    }
    if (program->kernels.count)
        describe_kernels(program);
    return lw_hsa_find_kernels(program, report);
}

void lw_hsa_print_metadata(const lw_program *program, lw_bytes *out) {
    lw_node_print_yaml(program->metadata, out);
}
