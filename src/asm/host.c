/* What an instruction set can ask of the assembler. */
#include "asm/assembler.h"

static bool expression(lw_parse_host *host, lw_span *text, bool stop_at_bar, lw_expression *out) {
    return lw_asm_operand(lw_asm_of(host), text, stop_at_bar, out);
}

/* Narrows a range by what follows its `[`. The instruction set reports a failure. */
static bool take_part(lw_assembler *as, lw_span text, lw_register *reg) {
    bool was_muted = as->muted;
    as->muted = true;
    int64_t first = 0;
    bool good = lw_asm_constant(as, &text, &first);
    int64_t last = first;
    good = good && (!lw_scan_char(&text, ':') || lw_asm_constant(as, &text, &last));
    as->muted = was_muted;
    if (!good || !lw_scan_char(&text, ']') || first < 0 || last < first || last >= reg->count)
        return false;
    reg->index = (uint16_t)(reg->index + first);
    reg->count = (uint8_t)(last - first + 1);
    return true;
}

static bool named_register(lw_parse_host *host, lw_span name, lw_register *out) {
    lw_assembler *as = lw_asm_of(host);
    const char *bracket = as->locals.count ? memchr(name.start, '[', lw_span_length(name)) : NULL;
    const lw_local *local = lw_asm_find_local(as, bracket ? (lw_span){name.start, bracket} : name);
    if (!local || (local->kind != LW_LOCAL_REGISTER && !local->name_of.reg.count))
        return false;
    *out = local->name_of.reg;
    if (bracket && !take_part(as, (lw_span){bracket + 1, name.end}, out))
        return false;
    const char *spelling = local->spelling;
    if (bracket && as->echoing) {
        lw_bytes part = {0};
        as->isa->syntax->print_register(host->target, *out, &part);
        spelling = lw_arena_string(&as->arena, lw_bytes_text(&part));
        lw_bytes_free(&part);
    }
    lw_asm_edit(as, name, spelling, 0);
    return true;
}

/* An operand that is refused because it is one unknown name is most likely a slip. */
static void suggest_for_operand(lw_assembler *as, lw_span at) {
    lw_span name = lw_scan_name(&at);
    if (!lw_span_empty(name) && name.start != as->frame->statement.text.start &&
        lw_span_empty(at) && !lw_asm_find_local(as, name) && !lw_asm_is_register(as, name) &&
        lw_asm_symbol_at(as, lw_asm_find_symbol(as, name))->state == LW_UNSET)
        lw_asm_suggest_name(as, name);
}

static void report(lw_parse_host *host, lw_severity severity, lw_span at, const char *message,
                   const char *fix) {
    lw_assembler *as = lw_asm_of(host);
    if (as->muted)
        return;
    lw_asm_report(as, severity, lw_asm_origin(as, at), "%s", message);
    if (lw_span_starts_with(at, "#"))
        fix = "start a comment with `;` or `//`";
    if (fix)
        lw_asm_fix(as, "%s", fix);
    if (severity == LW_ERROR && as->isa && !(fix && strstr(fix, "did you mean")))
        suggest_for_operand(as, at);
}

static bool constant(lw_directive_host *host, lw_span *text, int64_t *out) {
    return lw_asm_constant(lw_asm_of(host), text, out);
}

static bool keep(lw_directive_host *host, lw_span *text, lw_kept *out) {
    return lw_asm_keep(lw_asm_of(host), text, out);
}

static bool take_name(lw_directive_host *host, lw_span *text, lw_span *out) {
    return lw_asm_name(lw_asm_of(host), text, out);
}

static bool nothing_more(lw_directive_host *host, lw_span text) {
    return lw_asm_nothing_more(lw_asm_of(host), text);
}

static bool block_line(lw_directive_host *host, const char *end, lw_span *line) {
    return lw_asm_block_line(lw_asm_of(host), end, line);
}

void lw_asm_use_chip(lw_assembler *as, const lw_chip *chip) {
    const lw_isa_directives *directives = chip->isa->directives;
    lw_target target = {chip, as->options->wave64 ? 64 : chip->isa->default_wave_size};
    as->isa = chip->isa;
    as->host.parse.target = target;
    lw_definition symbol;
    for (size_t i = 0; (symbol = directives->predefined(target, i)).name; i++)
        lw_asm_symbol_at(as, lw_asm_define_constant(as, symbol.name, symbol.value))->unlisted =
            true;
    /* For `.ifdef`, around what other assemblers do not take. */
    lw_asm_symbol_at(as, lw_asm_define_constant(as, ".lanewise", 1))->unlisted = true;
    as->scalar_count = lw_asm_find_symbol(as, lw_span_of(directives->scalar_count_symbol));
    as->vector_count = lw_asm_find_symbol(as, lw_span_of(directives->vector_count_symbol));
}

bool lw_asm_select_chip(lw_assembler *as, lw_span name) {
    if (as->options->target)
        return true;
    const lw_chip *chip = NULL;
    lw_bytes why = {0};
    lw_status status = lw_find_chip(name, &chip, &why);
    if (status != LW_OK) {
        lw_asm_error(as, name, "%s", lw_bytes_text(&why));
        lw_bytes_free(&why);
        return status == LW_UNSUPPORTED ? lw_asm_stop_unsupported(as) : lw_asm_stop(as);
    }
    if (!as->isa)
        lw_asm_use_chip(as, chip);
    return chip == as->host.parse.target.chip ||
           lw_asm_error(as, name, "the target is %s already", as->host.parse.target.chip->name);
}

static bool select_chip(lw_directive_host *host, lw_span name) {
    lw_asm_hide(lw_asm_of(host), LW_ECHO_DROP);
    return lw_asm_select_chip(lw_asm_of(host), name);
}

bool lw_asm_need_chip(lw_assembler *as, lw_span at) {
    if (as->isa)
        return true;
    const char *example = lw_isa_at(0)->chips[0].name;
    lw_asm_error(as, at, "the source has not said which GPU it is for");
    lw_asm_fix(as, "start it with `.target %s`, or pass `--target %s`", example, example);
    return lw_asm_stop(as);
}

static void suggest_wave_size(lw_directive_host *host, lw_kept value, uint32_t if_zero,
                              uint32_t otherwise) {
    lw_assembler *as = lw_asm_of(host);
    lw_term term = as->kept.items[value].term;
    if (!term.node && !as->suggested_wave_size)
        as->suggested_wave_size = term.number ? otherwise : if_zero;
}

static bool add_descriptor(lw_directive_host *host, const lw_descriptor_request *request) {
    return lw_asm_add_descriptor(lw_asm_of(host), request);
}

/* Lines and columns stay as the source has them, for messages about the metadata. */
static bool add_metadata(lw_directive_host *host, const char *end) {
    lw_assembler *as = lw_asm_of(host);
    lw_program *program = as->program;
    bool first = !program->metadata_line.line;
    uint32_t next_line = as->frame->next_line;
    lw_asm_hide(as, LW_ECHO_DROP);
    bool echoing = as->echoing;
    as->echoing = false;
    if (first)
        program->metadata_line = (lw_line){.file = as->frame->file, .line = next_line};
    for (lw_span line; lw_asm_block_line(as, end, &line);) {
        const lw_statement *statement = &as->frame->statement;
        lw_bytes_fill(&program->metadata_text, '\n', statement->line - next_line);
        next_line = statement->line;
        if (!lw_span_empty(line))
            lw_bytes_append(&program->metadata_text, statement->base,
                            (size_t)(line.end - statement->base));
    }
    lw_bytes_putc(&program->metadata_text, '\n');
    as->echoing = echoing;
    if (first)
        return true;
    lw_asm_error(as, (lw_span){0}, "the source has metadata already");
    lw_asm_note(as, program->metadata_line, "it starts here");
    return lw_asm_fix(as, "list every kernel in one block");
}

void lw_asm_fill_host(lw_assembler *as) {
    as->host = (lw_directive_host){
        .parse = {.expression = expression, .named_register = named_register, .report = report},
        .options = as->options,
        .program = as->program,
        .constant = constant,
        .keep = keep,
        .name = take_name,
        .nothing_more = nothing_more,
        .block_line = block_line,
        .select_chip = select_chip,
        .suggest_wave_size = suggest_wave_size,
        .add_descriptor = add_descriptor,
        .add_metadata = add_metadata,
    };
}
