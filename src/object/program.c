#include "object/program.h"

#include "base/report.h"
#include "base/suggest.h"

lw_program *lw_program_create(const char *name) {
    lw_program *program = lw_allocate(1, sizeof *program);
    program->name = lw_arena_string(&program->arena, name);
    return program;
}

static void free_section(lw_section *section) {
    lw_bytes_free(&section->bytes);
    LW_LIST_FREE(section->relocations);
    LW_LIST_FREE(section->lines);
}

static void free_kernel(lw_kernel *kernel) {
    LW_LIST_FREE(kernel->parameters);
    LW_LIST_FREE(kernel->hidden);
    LW_LIST_FREE(kernel->shared_blocks);
    LW_LIST_FREE(kernel->register_names);
}

void lw_program_destroy(lw_program *program) {
    if (!program)
        return;
    for (size_t i = 0; i < program->sections.count; i++)
        free_section(&program->sections.items[i]);
    for (size_t i = 0; i < program->kernels.count; i++)
        free_kernel(&program->kernels.items[i]);
    for (size_t i = 0; i < program->sources.count; i++)
        lw_bytes_free(&program->sources.items[i].text);
    LW_LIST_FREE(program->sections);
    LW_LIST_FREE(program->symbols);
    LW_LIST_FREE(program->kernels);
    LW_LIST_FREE(program->sources);
    lw_map_free(&program->symbol_names);
    lw_bytes_free(&program->metadata_text);
    lw_bytes_free(&program->linked_file);
    lw_arena_free(&program->arena);
    free(program->image);
    free(program);
}

uint32_t lw_program_add_section(lw_program *program, const char *name, uint32_t type,
                                uint64_t flags) {
    LW_PUSH(program->sections, (lw_section){.name = lw_arena_string(&program->arena, name),
                                            .type = type,
                                            .flags = flags,
                                            .alignment = 1});
    return (uint32_t)program->sections.count - 1;
}

uint32_t lw_program_add_symbol(lw_program *program, const lw_symbol *symbol) {
    size_t index = program->symbols.count;
    lw_symbol copy = *symbol;
    copy.name = lw_arena_string(&program->arena, symbol->name);
    LW_PUSH(program->symbols, copy);
    if (copy.kind != LW_SYMBOL_SECTION)
        lw_map_put(&program->symbol_names, lw_span_of(copy.name), index);
    return (uint32_t)index;
}

uint32_t lw_program_add_source(lw_program *program, const char *name) {
    LW_PUSH(program->sources, (lw_source){.name = lw_arena_string(&program->arena, name)});
    return (uint32_t)program->sources.count - 1;
}

uint32_t lw_program_find_section(const lw_program *program, const char *name) {
    for (uint32_t i = 0; i < program->sections.count; i++)
        if (strcmp(program->sections.items[i].name, name) == 0)
            return i;
    return LW_UNDEFINED;
}

uint32_t lw_program_find_symbol(const lw_program *program, lw_span name) {
    const size_t *index = lw_map_find(&program->symbol_names, name);
    return index ? (uint32_t)*index : LW_UNDEFINED;
}

uint32_t lw_program_section_symbol(lw_program *program, uint32_t section) {
    for (size_t i = program->symbols.count; i-- > 0;) {
        const lw_symbol *symbol = &program->symbols.items[i];
        if (symbol->kind == LW_SYMBOL_SECTION && symbol->section == section && !symbol->offset)
            return (uint32_t)i;
    }
    return lw_program_add_symbol(program,
                                 &(lw_symbol){.name = program->sections.items[section].name,
                                              .section = section,
                                              .kind = LW_SYMBOL_SECTION});
}

uint32_t lw_program_section_near(const lw_program *program, uint64_t address) {
    uint32_t nearest = LW_UNDEFINED;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < program->sections.count && least; i++) {
        const lw_section *section = &program->sections.items[i];
        uint64_t start = section->address, end = start + lw_section_size(section);
        uint64_t distance = address < start ? start - address : 0;
        if (address >= end)
            distance = address - end + 1;
        if ((section->flags & LW_SECTION_LOADED) && distance < least) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

const char *lw_program_target(const lw_program *program) {
    return program->target.chip->name;
}

size_t lw_program_kernel_count(const lw_program *program) {
    return program->kernels.count;
}

const lw_kernel *lw_program_kernel(const lw_program *program, size_t index) {
    return index < program->kernels.count ? &program->kernels.items[index] : NULL;
}

static void list_kernels(const lw_program *program, const char *wanted, lw_report *report) {
    enum { MOST_LISTED = 12 };
    lw_suggestion suggestion = lw_suggest(lw_span_of(wanted ? wanted : ""));
    lw_bytes names = {0};
    for (size_t i = 0; i < program->kernels.count; i++) {
        const char *name = program->kernels.items[i].name;
        lw_suggest_offer(&suggestion, name);
        if (i <= MOST_LISTED)
            lw_bytes_printf(&names, "%s%s", i ? ", " : "", i < MOST_LISTED ? name : "...");
    }
    if (suggestion.best)
        lw_report_fix(report, lw_report_last(report), "did you mean `%s`?", suggestion.best);
    else
        lw_report_fix(report, lw_report_last(report), "choose one with --kernel: %s",
                      lw_bytes_text(&names));
    lw_bytes_free(&names);
}

/* The one kernel that C++ calls `name`, such as `_Z5saxpyPfS_f` for `saxpy`, or NULL. */
static const lw_kernel *find_mangled(const lw_program *program, const char *name) {
    lw_bytes start = {0};
    lw_bytes_printf(&start, "_Z%zu%s", strlen(name), name);
    const lw_kernel *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < program->kernels.count; i++) {
        if (strncmp(program->kernels.items[i].name, lw_bytes_text(&start), start.size) == 0) {
            found = &program->kernels.items[i];
            matches++;
        }
    }
    lw_bytes_free(&start);
    return matches == 1 ? found : NULL;
}

lw_status lw_program_find_kernel(const lw_program *program, const char *name, lw_report *report,
                                 const lw_kernel **kernel) {
    size_t count = program->kernels.count;
    for (size_t i = 0; i < count; i++) {
        if (name ? strcmp(program->kernels.items[i].name, name) == 0 : count == 1) {
            *kernel = &program->kernels.items[i];
            return LW_OK;
        }
    }
    *kernel = name ? find_mangled(program, name) : NULL;
    if (*kernel)
        return LW_OK;
    if (!count) {
        lw_report_fail(report, LW_USAGE_ERROR, program->name, "there is no kernel to run");
        lw_report_fix(report, lw_report_last(report), "start one with `.kernel name`");
        return LW_USAGE_ERROR;
    }
    if (name)
        lw_report_fail(report, LW_USAGE_ERROR, program->name, "there is no kernel `%s`", name);
    else
        lw_report_fail(report, LW_USAGE_ERROR, program->name, "there are %zu kernels", count);
    list_kernels(program, name, report);
    return LW_USAGE_ERROR;
}

lw_kernel_info lw_kernel_describe(const lw_kernel *kernel) {
    lw_kernel_info info = {
        .name = kernel->name,
        .parameters_known = kernel->parameters_known,
        .parameters = kernel->parameters.items,
        .parameter_count = kernel->parameters.count,
        .wave_size = kernel->wave_size,
        .shared_bytes = kernel->shared_bytes,
        .private_bytes = kernel->private_bytes,
        .max_threads = kernel->max_threads,
    };
    memcpy(info.required_threads, kernel->required_threads, sizeof info.required_threads);
    return info;
}

const lw_shared_block *lw_shared_block_at(const lw_kernel *kernel, uint64_t offset) {
    for (size_t i = 0; i < kernel->shared_blocks.count; i++)
        if (offset - kernel->shared_blocks.items[i].offset < kernel->shared_blocks.items[i].size)
            return &kernel->shared_blocks.items[i];
    return NULL;
}
