/* One statement: its labels, then an assignment, a macro, a directive or an instruction. */
#include <ctype.h>

#include "asm/assembler.h"

static const lw_asm_directive *const tables[] = {
    lw_condition_directives, lw_data_directives,    lw_debug_directives,      lw_macro_directives,
    lw_message_directives,   lw_section_directives, lw_short_form_directives, lw_symbol_directives,
};

void lw_asm_list_directives(lw_assembler *as) {
    for (size_t i = 0; i < LW_COUNT(tables); i++) {
        for (const lw_asm_directive *directive = tables[i]; directive->name; directive++) {
            lw_map_put(&as->directive_names, lw_span_of(directive->name), as->directives.count);
            LW_PUSH(as->directives, directive);
        }
    }
}

/* In any case of letters. */
static const lw_asm_directive *find_directive(const lw_assembler *as, lw_span word) {
    if (lw_span_starts_with(word, ".cfi_"))
        word.end = word.start + strlen(".cfi_");
    const size_t *index = lw_map_find(&as->directive_names, word);
    char lower[32];
    size_t length = lw_span_length(word);
    if (!index && length <= sizeof lower) {
        for (size_t i = 0; i < length; i++)
            lower[i] = (char)tolower((unsigned char)word.start[i]);
        index = lw_map_find(&as->directive_names, (lw_span){lower, lower + length});
    }
    return index ? as->directives.items[*index] : NULL;
}

/* Until a chip is named, any instruction set's directive may be the one that names it. */
static const lw_directive *find_isa_directive(const lw_assembler *as, lw_suggestion *suggestion) {
    const lw_isa *isa = NULL;
    for (size_t i = 0; (isa = lw_isa_at(i)); i++) {
        if (as->isa && as->isa != isa)
            continue;
        for (const lw_directive *found = isa->directives->directives; found->name; found++) {
            if (lw_span_is(suggestion->typed, found->name))
                return found;
            lw_suggest_offer(suggestion, found->name);
        }
    }
    return NULL;
}

static void offer_macros(const lw_assembler *as, lw_suggestion *suggestion) {
    for (size_t i = 0; i < as->macros.count; i++)
        if (as->macros.items[i].name)
            lw_suggest_offer(suggestion, as->macros.items[i].name);
}

static bool run_isa_directive(lw_assembler *as, lw_span word, lw_span *text) {
    lw_suggestion suggestion = lw_suggest(word);
    const lw_directive *directive = find_isa_directive(as, &suggestion);
    if (directive && !directive->run)
        return lw_asm_unsupported(as, word);
    if (directive)
        return (!directive->needs_chip || lw_asm_need_chip(as, word)) &&
               directive->run(&as->host, text);
    for (size_t i = 0; i < as->directives.count; i++)
        lw_suggest_offer(&suggestion, as->directives.items[i]->name);
    offer_macros(as, &suggestion);
    lw_asm_error(as, word, "unknown directive `%.*s`", LW_SPAN_ARGS(word));
    return lw_asm_did_you_mean(as, &suggestion);
}

static bool run_directive(lw_assembler *as, lw_span word, lw_span *text) {
    const lw_asm_directive *directive = find_directive(as, word);
    if (!directive)
        return run_isa_directive(as, word, text);
    if (!directive->run)
        return lw_asm_unsupported(as, word);
    lw_asm_hide(as, directive->echo);
    return directive->run(as, text, directive->variant);
}

static void raise_count(lw_asm_symbol *symbol, uint32_t *scope_count, uint32_t count) {
    *scope_count = LW_MAX(*scope_count, count);
    symbol->value.number = LW_MAX(symbol->value.number, (int64_t)count);
}

static void add_instruction_fixup(lw_assembler *as, const lw_encoded *encoded, uint64_t start) {
    const lw_expression *value = &encoded->fixup.value;
    static const struct {
        lw_field_kind kind;
        unsigned size;
    } fields[] = {[LW_FIXUP_WORD] = {LW_FIELD_LITERAL, 4},
                  [LW_FIXUP_BRANCH16] = {LW_FIELD_BRANCH, 2},
                  [LW_FIXUP_DISTANCE8] = {LW_FIELD_DISTANCE, 1},
                  [LW_FIXUP_DISTANCE32] = {LW_FIELD_DISTANCE, 4}};
    lw_term term = {value->integer, value->kind == LW_DEFERRED ? value->handle : 0};
    lw_asm_add_fixup(as, fields[encoded->fixup.kind].kind, start + encoded->fixup.offset,
                     fields[encoded->fixup.kind].size, lw_asm_keep_term(as, term, value->text));
    LW_LAST(as->fixups).lead = (uint8_t)encoded->fixup.offset;
}

/* The instruction set knows nothing of macros, so a misspelt one is an unknown mnemonic to it. */
static void suggest_macro(lw_assembler *as, lw_span word) {
    const lw_finding *finding = as->finding;
    if (!finding || finding->place.column != lw_asm_plain_origin(as, word).column)
        return;
    lw_suggestion suggestion = lw_suggest(word);
    offer_macros(as, &suggestion);
    if (!finding->fix || suggestion.distance <= 1)
        lw_asm_did_you_mean(as, &suggestion);
}

static void run_instruction(lw_assembler *as, lw_span word) {
    if (!as->isa && !lw_asm_need_chip(as, word))
        return;
    lw_encoded encoded;
    encoded.fixup.kind = LW_FIXUP_NONE;
    encoded.scalar_registers = encoded.vector_registers = 0;
    if (!as->isa->syntax->assemble(&as->host.parse, as->frame->statement.text, &encoded)) {
        suggest_macro(as, word);
        return;
    }
    uint64_t start = lw_asm_section(as)->bytes.size;
    if (!lw_asm_emit(as, encoded.bytes, encoded.size))
        return;
    if (encoded.fixup.kind != LW_FIXUP_NONE)
        add_instruction_fixup(as, &encoded, start);
    lw_scope *scope = &as->scopes.items[as->scope];
    raise_count(lw_asm_symbol_at(as, as->scalar_count), &scope->scalar_registers,
                encoded.scalar_registers);
    raise_count(lw_asm_symbol_at(as, as->vector_count), &scope->vector_registers,
                encoded.vector_registers);
}

static bool take_numbered_label(lw_assembler *as, lw_span *text) {
    lw_span before = *text;
    lw_number number;
    if (!lw_asm_number(as, text, &number))
        return false;
    if (number.kind != LW_NUMBER_INTEGER || !lw_scan_char(text, ':'))
        return lw_asm_expected(as, before, "an instruction, a directive or a label");
    lw_asm_define_numbered_label(as, number.integer);
    return true;
}

/* Defines the labels that start a statement, and takes the word after them. False if there is no
 * such word, or after an error. */
static bool take_labels(lw_assembler *as, lw_span *text, lw_span *word) {
    for (;;) {
        char first = lw_scan_peek(text);
        as->frame->statement.text.start = text->start;
        if (!first || first == '#')
            return false;
        if (lw_is_digit(first)) {
            if (!take_numbered_label(as, text))
                return false;
            continue;
        }
        if (lw_starts_name(first))
            *word = lw_scan_name(text);
        else if (first != '"')
            return lw_asm_expected(as, *text, "an instruction, a directive or a label");
        else if (!lw_asm_name(as, text, word))
            return false;
        if (!lw_scan_char(text, ':'))
            return true;
        lw_asm_define_label(as, *word);
    }
}

static lw_macro *find_macro(const lw_assembler *as, lw_span word) {
    const size_t *index = as->macros.count ? lw_map_find(&as->macro_names, word) : NULL;
    return index && as->macros.items[*index].name ? &as->macros.items[*index] : NULL;
}

static void run_statement(lw_assembler *as) {
    lw_span text = as->frame->statement.text;
    lw_span word = text;
    if (as->echoing)
        lw_asm_echo(as);
    if (!take_labels(as, &text, &word))
        return;
    lw_macro *macro = find_macro(as, word);
    bool good = false;
    if (lw_scan_char(&text, '='))
        good = lw_asm_assign(as, word, &text);
    else if (macro)
        good = lw_asm_call_macro(as, macro, &text);
    else if (*word.start == '.')
        good = run_directive(as, word, &text);
    else
        run_instruction(as, word);
    if (good)
        lw_asm_nothing_more(as, text);
}

static void skip_statement(lw_assembler *as) {
    lw_span text = as->frame->statement.text;
    if (lw_scan_peek(&text) != '.')
        return;
    const lw_asm_directive *directive = find_directive(as, lw_scan_name(&text));
    if (!directive || !directive->conditional)
        return;
    as->frame->statement.echo = SIZE_MAX;
    if (directive->run(as, &text, directive->variant))
        lw_asm_nothing_more(as, text);
}

void lw_asm_run_frame(lw_assembler *as) {
    size_t depth = as->depth;
    while (as->depth >= depth) {
        if (as->ended || !lw_asm_read(as)) {
            if (as->ended || as->stopped || !lw_asm_next_round(as))
                lw_asm_pop(as);
        } else if (as->skipping) {
            skip_statement(as);
        } else {
            run_statement(as);
        }
    }
}

void lw_asm_run_generated(lw_assembler *as, lw_bytes *text, lw_origin_id origin) {
    /* The statement that asks for this text may be in that buffer, and is not done with. */
    lw_bytes blanked = as->blanked[0];
    as->blanked[0] = (lw_bytes){0};
    lw_frame *frame = lw_asm_push(as, LW_FRAME_GENERATED, NULL);
    if (frame) {
        frame->rest = lw_span_of(lw_bytes_text(text));
        frame->caller = origin;
        frame->row = lw_asm_origin_line(as, origin);
        lw_asm_run_frame(as);
    }
    lw_bytes_free(&as->blanked[0]);
    as->blanked[0] = blanked;
    lw_bytes_free(text);
}
