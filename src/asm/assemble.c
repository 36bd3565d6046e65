/* A pass over the source, and the rare reasons for a second one. */
#include "asm/assemble.h"

#include "asm/assembler.h"

enum { MOST_PASSES = 16 };

typedef struct job {
    const char *name;
    lw_span source;
    const lw_chip *chip; /* from the options */
} job;

static lw_assembler *create(const job *work, const lw_assemble_options *options,
                            lw_guesses *guesses) {
    lw_assembler *as = lw_allocate(1, sizeof *as);
    as->options = options;
    as->guesses = guesses;
    as->program = lw_program_create(work->name);
    as->report = lw_report_create();
    as->echoing = options->vendor_text != NULL;
    as->wave_size_stated = options->wave64;
    LW_PUSH(as->origins, (lw_origin){.line = 1});
    LW_PUSH(as->symbols, (lw_asm_symbol){.out = {.name = "", .section = LW_UNDEFINED}});
    LW_PUSH(as->nodes, (lw_expression_node){0});
    LW_PUSH(as->kept, (lw_kept_value){0});
    LW_PUSH(as->scopes, (lw_scope){0});
    LW_PUSH(as->files, (lw_source_file){.name = work->name, .bytes = work->source});
    lw_asm_fill_host(as);
    lw_asm_list_directives(as);
    lw_asm_section_named(as, lw_span_of(".text"));
    if (work->chip)
        lw_asm_use_chip(as, work->chip);
    for (size_t i = 0; i < options->definition_count; i++)
        lw_asm_define_constant(as, options->definitions[i].name, options->definitions[i].value);
    return as;
}

static void free_reading_state(lw_assembler *as) {
    for (size_t i = 0; i < as->files.count; i++) {
        lw_bytes_free(&as->files.items[i].storage);
        lw_bytes_free(&as->files.items[i].converted);
        LW_LIST_FREE(as->files.items[i].line_starts);
    }
    for (size_t i = 0; i < LW_COUNT(as->frames) && as->frames[i].was_used; i++) {
        lw_bytes_free(&as->frames[i].expansion);
        lw_bytes_free(&as->frames[i].repeat.values);
    }
    lw_bytes *buffers[] = {&as->blanked[0], &as->blanked[1], &as->argument_text, &as->echo};
    for (size_t i = 0; i < LW_COUNT(buffers); i++)
        lw_bytes_free(buffers[i]);
}

static void destroy(lw_assembler *as) {
    free_reading_state(as);
    lw_map *maps[] = {&as->reported,      &as->directive_names, &as->macro_names, &as->symbol_names,
                      &as->section_names, &as->kernel_names,    &as->file_names};
    for (size_t i = 0; i < LW_COUNT(maps); i++)
        lw_map_free(maps[i]);
    void *lists[] = {as->origins.items, as->files.items,         as->directives.items,
                     as->macros.items,  as->arguments.items,     as->conditions.items,
                     as->symbols.items, as->nodes.items,         as->kept.items,
                     as->results.items, as->fixups.items,        as->descriptors.items,
                     as->guessed.items, as->locals.items,        as->scopes.items,
                     as->edits.items,   as->section_stack.items, as->debug_files.items};
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        free(lists[i]);
    lw_program_destroy(as->program);
    lw_report_destroy(as->report);
    lw_arena_free(&as->arena);
    free(as);
}

static void read_source(lw_assembler *as) {
    lw_asm_push_file(as, 0);
    lw_asm_run_frame(as);
    if (as->conditions.count && !as->ended) {
        lw_asm_report(as, LW_ERROR, lw_asm_add_origin(as, LW_LAST(as->conditions).origin),
                      "this `.if` has no `.endif`");
        lw_asm_stop(as);
    }
    /* What is left to do points at the start of the source, if at nothing better. */
    as->ended = as->skipping = false;
    as->depth = 1;
    as->frame->statement = (lw_statement){.line = 1, .echo = SIZE_MAX};
    as->frame->statement.raw = as->frame->statement.text = lw_span_of("");
    as->frame->statement.base = as->frame->statement.raw.start;
    if (!lw_asm_need_chip(as, (lw_span){0}) || as->stopped)
        return;
    lw_asm_end_kernel(as);
    lw_asm_close_symbols(as);
    lw_asm_describe_kernels(as);
    as->at_end = true;
}

/* Returns the last pass. Only sizes that depend on later lines ask for more than one. */
static lw_assembler *run_passes(const job *work, const lw_assemble_options *options) {
    lw_guesses guesses = {0};
    lw_assembler *as = NULL;
    for (int pass = 1;; pass++) {
        as = create(work, options, &guesses);
        read_source(as);
        lw_kept wrong = lw_asm_revise_guesses(as);
        if (wrong && pass == MOST_PASSES)
            lw_asm_report(as, LW_ERROR, as->kept.items[wrong].origin,
                          "this size changes the distance that it is made from, and never settles");
        if (!wrong || pass == MOST_PASSES)
            break;
        destroy(as);
    }
    LW_LIST_FREE(guesses);
    as->guesses = NULL;
    if (!as->stopped) {
        lw_asm_export_symbols(as);
        lw_asm_apply_fixups(as);
    }
    return as;
}

/* A compiler's wave64 output says so only in its descriptors, which come after the code. */
static bool may_be_wave64(const lw_assembler *as) {
    size_t limit = as->options->max_errors;
    bool cut_short = limit && as->error_count > limit;
    return as->isa && !as->wave_size_stated &&
           (as->suggested_wave_size ? as->suggested_wave_size == 64 : cut_short);
}

static lw_assembler *retry_in_wave64(const job *work, lw_assembler *first,
                                     const lw_assemble_options *options) {
    lw_assembler *second = run_passes(work, options);
    bool better = second->suggested_wave_size == 64;
    destroy(better ? first : second);
    return better ? second : first;
}

static void settle_target(lw_assembler *as) {
    lw_program *program = as->program;
    program->target = as->host.parse.target;
    if (!as->wave_size_stated && as->suggested_wave_size)
        program->target.wave_size = as->suggested_wave_size;
    lw_section *text = &program->sections.items[0];
    text->alignment = LW_MAX(text->alignment, as->isa->directives->instruction_alignment);
}

/* The short form's descriptors are the last to be added, in the order of its kernels. */
static void link_kernels(lw_assembler *as) {
    size_t count = as->program->kernels.count;
    for (size_t i = 0; i < count && as->isa->directives->print_short_kernel; i++)
        as->program->kernels.items[i].descriptor = lw_asm_export_symbol(
            as, as->descriptors.items[as->descriptors.count - count + i].symbol);
}

/* The kernels past `short_count` are those that descriptors in the source stand for. */
static void annotate_kernels(lw_assembler *as, size_t short_count) {
    lw_program *program = as->program;
    lw_map descriptors = {0};
    for (size_t i = 0; i < as->descriptors.count; i++) {
        const lw_asm_symbol *code = lw_asm_symbol_at(as, as->descriptors.items[i].code);
        lw_map_put(&descriptors, lw_span_of(code->out.name), i);
    }
    for (size_t i = 0; i < program->kernels.count; i++) {
        lw_kernel *kernel = &program->kernels.items[i];
        const size_t *index = lw_map_find(&descriptors, lw_span_of(kernel->name));
        if (i >= short_count && index) {
            kernel->declared = lw_asm_origin_line(as, as->descriptors.items[*index].origin);
            kernel->declared.file += (uint32_t)as->debug_files.count;
        }
        lw_asm_export_register_names(as, kernel, i < short_count ? (uint32_t)i + 1 : 0);
    }
    lw_map_free(&descriptors);
}

static lw_status hand_over(lw_assembler *as, lw_finisher *finish, lw_report *report,
                           lw_program **program) {
    for (size_t i = 0; i < lw_report_count(as->report); i++)
        lw_report_copy(report, lw_report_finding(as->report, i));
    if (as->status != LW_OK)
        return as->status;
    settle_target(as);
    link_kernels(as);
    lw_asm_export_sources(as);
    size_t short_count = as->program->kernels.count;
    lw_status status = finish(as->program, report);
    if (status != LW_OK)
        return status;
    annotate_kernels(as, short_count);
    if (as->options->vendor_text)
        lw_asm_write_vendor_text(as, as->options->vendor_text);
    *program = as->program;
    as->program = NULL;
    return LW_OK;
}

lw_status lw_assemble_source(const char *name, lw_span source, const lw_assemble_options *options,
                             lw_finisher *finish, lw_report *report, lw_program **program) {
    job work = {name, source, NULL};
    if (lw_span_length(source) > UINT32_MAX)
        return lw_report_fail(report, LW_USAGE_ERROR, name, "a source cannot reach 4 GiB");
    if (options->target) {
        lw_bytes why = {0};
        lw_status status = lw_find_chip(lw_span_of(options->target), &work.chip, &why);
        if (status != LW_OK)
            lw_report_fail(report, status, NULL, "%s", lw_bytes_text(&why));
        lw_bytes_free(&why);
        if (status != LW_OK)
            return status;
    }
    lw_assemble_options wave64 = *options;
    wave64.wave64 = true;
    lw_assembler *as = run_passes(&work, options);
    if (as->status == LW_KERNEL_ERROR && may_be_wave64(as))
        as = retry_in_wave64(&work, as, &wave64);
    lw_status status = hand_over(as, finish, report, program);
    destroy(as);
    return status;
}
