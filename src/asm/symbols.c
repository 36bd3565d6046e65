/* Labels and variables. A label in a short-form kernel is that kernel's own. */
#include <inttypes.h>
#include <stdio.h>

#include "asm/assembler.h"

static lw_symbol_id add_symbol(lw_assembler *as, lw_span name) {
    lw_symbol out = {
        .name = lw_arena_text(&as->arena, name.start, lw_span_length(name)),
        .section = LW_UNDEFINED,
        .temporary = lw_span_starts_with(name, ".L"),
    };
    LW_PUSH(as->symbols, (lw_asm_symbol){.out = out});
    return (lw_symbol_id)as->symbols.count - 1;
}

static lw_symbol_id add_named(lw_assembler *as, lw_span name) {
    lw_symbol_id id = add_symbol(as, name);
    lw_map_put(&as->symbol_names, name, id);
    return id;
}

lw_symbol_id lw_asm_find_symbol(const lw_assembler *as, lw_span name) {
    const size_t *id = lw_map_find(&as->symbol_names, name);
    return id ? (lw_symbol_id)*id : 0;
}

bool lw_asm_belongs_to_a_kernel(const lw_asm_symbol *symbol) {
    return symbol->scope && symbol->out.binding == LW_BIND_LOCAL &&
           symbol->out.kind == LW_SYMBOL_PLAIN;
}

lw_symbol_id lw_asm_symbol_named(lw_assembler *as, lw_span name) {
    lw_symbol_id found = lw_asm_find_symbol(as, name);
    const lw_asm_symbol *symbol = lw_asm_symbol_at(as, found);
    if (found && (!lw_asm_belongs_to_a_kernel(symbol) || symbol->scope == as->scope))
        return found;
    lw_symbol_id id = add_named(as, name);
    lw_asm_symbol_at(as, id)->fallback = found;
    return id;
}

static void place_here(lw_assembler *as, lw_symbol_id id) {
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    symbol->state = LW_LABEL;
    symbol->scope = as->scope;
    symbol->out.section = as->section.current;
    symbol->out.offset = lw_section_size(lw_asm_section(as));
}

static lw_symbol_id make_unlisted(lw_assembler *as, lw_symbol_id id) {
    lw_asm_symbol_at(as, id)->unlisted = lw_asm_symbol_at(as, id)->out.temporary = true;
    return id;
}

lw_symbol_id lw_asm_label_here(lw_assembler *as) {
    lw_symbol_id id = make_unlisted(as, add_symbol(as, lw_span_of(".")));
    place_here(as, id);
    return id;
}

/* The map holds the last `1:` as "1b" and the next as "1f". */
typedef struct label_key {
    char text[24];
} label_key;

static lw_span key_of(label_key *key, uint64_t number, bool forward) {
    snprintf(key->text, sizeof key->text, "%" PRIu64 "%c", number, forward ? 'f' : 'b');
    return lw_span_of(key->text);
}

lw_symbol_id lw_asm_numbered_label(lw_assembler *as, uint64_t number, bool forward) {
    label_key key;
    lw_span name = key_of(&key, number, forward);
    lw_symbol_id id = lw_asm_find_symbol(as, name);
    return id || !forward ? id : make_unlisted(as, add_named(as, name));
}

void lw_asm_define_numbered_label(lw_assembler *as, uint64_t number) {
    label_key key;
    lw_symbol_id id = lw_asm_numbered_label(as, number, true);
    place_here(as, id);
    lw_map_put(&as->symbol_names, key_of(&key, number, false), id);
    lw_map_put(&as->symbol_names, key_of(&key, number, true), 0);
}

static bool already_defined(lw_assembler *as, lw_span name, lw_symbol_id id) {
    lw_line defined = lw_asm_symbol_at(as, id)->defined;
    lw_line here = lw_asm_row(as);
    lw_asm_error(as, name, "`%.*s` is already defined", LW_SPAN_ARGS(name));
    if (as->frame->kind != LW_FRAME_FILE && defined.line == here.line && defined.file == here.file)
        return lw_asm_fix(as, "give each expansion its own label: end it with `\\@` in a macro, or "
                              "use a number such as `1:`");
    return lw_asm_note(as, defined, "the first definition is here");
}

static bool is_free(lw_assembler *as, lw_span name) {
    if (!lw_asm_find_local(as, name))
        return true;
    lw_asm_error(as, name, "`%.*s` already names a parameter, a register or a block of memory",
                 LW_SPAN_ARGS(name));
    return lw_asm_fix(as, "choose another name");
}

/* A symbol table wants distinct names, so the second kernel's `loop` becomes `kernel.loop`. */
static void rename_for_kernel(lw_assembler *as, lw_symbol_id id) {
    lw_symbol *out = &lw_asm_symbol_at(as, id)->out;
    const char *owner = as->program->kernels.items[lw_asm_symbol_at(as, id)->scope - 1].name;
    const char *name = out->temporary ? lw_arena_printf(&as->arena, "%s.%s", out->name, owner)
                                      : lw_arena_printf(&as->arena, "%s.%s", owner, out->name);
    while (lw_asm_find_symbol(as, lw_span_of(name)))
        name = lw_arena_printf(&as->arena, "%s_", name);
    lw_map_put(&as->symbol_names, lw_span_of(name), id);
    out->name = name;
}

/* A name that other files or tools can see stays as it is, and the kernel's label gives way. */
static void settle_clash(lw_assembler *as, lw_symbol_id id) {
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    lw_symbol_id first = symbol->fallback;
    if (symbol->state == LW_LABEL && lw_asm_belongs_to_a_kernel(symbol)) {
        rename_for_kernel(as, id);
        return;
    }
    while (lw_asm_symbol_at(as, first)->fallback)
        first = lw_asm_symbol_at(as, first)->fallback;
    rename_for_kernel(as, first);
}

lw_symbol_id lw_asm_define_label(lw_assembler *as, lw_span name) {
    if (!is_free(as, name))
        return 0;
    lw_symbol_id id = lw_asm_symbol_named(as, name);
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->state != LW_UNSET) {
        already_defined(as, name, id);
        return 0;
    }
    bool in_code = lw_asm_section(as)->flags & LW_SECTION_CODE;
    if (as->scope && in_code && symbol->out.kind == LW_SYMBOL_FUNCTION &&
        as->frame->kind != LW_FRAME_GENERATED)
        lw_asm_end_kernel(as);
    place_here(as, id);
    symbol = lw_asm_symbol_at(as, id);
    symbol->defined = lw_asm_row(as);
    if (symbol->fallback)
        settle_clash(as, id);
    lw_asm_edit(as, name, NULL, id);
    return id;
}

lw_symbol_id lw_asm_define_constant(lw_assembler *as, const char *name, int64_t value) {
    lw_symbol_id id = lw_asm_symbol_named(as, lw_span_of(name));
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->state != LW_LABEL) {
        symbol->state = LW_VARIABLE;
        symbol->value = (lw_term){.number = value};
    }
    return id;
}

/* Expressions that are still open keep the old value, under a symbol that nothing can name. */
static lw_symbol_id succeed(lw_assembler *as, lw_symbol_id old, lw_span name) {
    lw_symbol_id id = add_named(as, name);
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    symbol->out = lw_asm_symbol_at(as, old)->out;
    symbol->bound = lw_asm_symbol_at(as, old)->bound;
    make_unlisted(as, old);
    return id;
}

bool lw_asm_assign(lw_assembler *as, lw_span name, lw_span *text) {
    if (lw_span_is(name, "."))
        return lw_asm_advance_to(as, text);
    lw_term term;
    if (!is_free(as, name) || !lw_asm_term(as, text, &term))
        return false;
    lw_symbol_id id = lw_asm_symbol_named(as, name);
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->state == LW_LABEL)
        return already_defined(as, name, id);
    if (term.node && (id == as->scalar_count || id == as->vector_count))
        return lw_asm_error(as, name, "a register count must be a number that is known here");
    if (symbol->state == LW_VARIABLE && symbol->referenced)
        symbol = lw_asm_symbol_at(as, id = succeed(as, id, name));
    bool clashes = symbol->state == LW_UNSET && symbol->fallback;
    symbol->state = LW_VARIABLE;
    symbol->value = term;
    symbol->cached = 0;
    symbol->unlisted = false;
    symbol->defined = lw_asm_row(as);
    if (clashes)
        settle_clash(as, id);
    const char *problem = term.node ? lw_asm_evaluate_symbol(as, id).problem : NULL;
    if (!problem || lw_asm_evaluate_symbol(as, id).missing)
        return true;
    symbol->value = (lw_term){0};
    return lw_asm_error(as, name, "%s", problem);
}

void lw_asm_close_symbols(lw_assembler *as) {
    for (lw_symbol_id id = 1; id < as->symbols.count; id++) {
        lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
        if (symbol->state != LW_UNSET)
            continue;
        const size_t *section = lw_map_find(&as->section_names, lw_span_of(symbol->out.name));
        if (symbol->fallback) {
            lw_asm_symbol *label = lw_asm_symbol_at(as, symbol->fallback);
            if (symbol->bound)
                label->out.binding = symbol->out.binding;
            symbol->state = LW_VARIABLE;
            symbol->value = lw_asm_symbol_term(as, symbol->fallback, (lw_span){0});
            make_unlisted(as, id);
        } else if (section) {
            symbol->state = LW_LABEL;
            symbol->out.section = (uint32_t)*section;
            make_unlisted(as, id);
        }
    }
}

uint32_t lw_asm_export_symbol(lw_assembler *as, lw_symbol_id id) {
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    if (symbol->index)
        return symbol->index - 1;
    int64_t size = 0;
    if (symbol->size && lw_asm_resolve(as, symbol->size, &size))
        symbol->out.size = (uint64_t)size;
    if (symbol->state == LW_UNSET && symbol->out.binding == LW_BIND_LOCAL)
        symbol->out.binding = LW_BIND_GLOBAL;
    symbol->out.temporary &= symbol->out.binding == LW_BIND_LOCAL;
    symbol->index = lw_program_add_symbol(as->program, &symbol->out) + 1;
    return symbol->index - 1;
}

/* False for a value that a symbol table cannot hold. */
static bool settle_variable(lw_assembler *as, lw_symbol_id id) {
    lw_symbol *out = &lw_asm_symbol_at(as, id)->out;
    lw_value value = lw_asm_evaluate_symbol(as, id);
    if (value.problem || value.missing || value.minus || value.specifier)
        return false;
    const lw_asm_symbol *base = lw_asm_symbol_at(as, value.plus);
    out->section = value.plus ? base->out.section : LW_ABSOLUTE;
    out->offset = base->out.offset + (uint64_t)value.number;
    if (out->kind == LW_SYMBOL_PLAIN)
        out->kind = base->out.kind;
    return true;
}

void lw_asm_export_symbols(lw_assembler *as) {
    for (lw_symbol_id id = 1; id < as->symbols.count; id++) {
        const lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
        if (symbol->out.temporary && !symbol->bound && as->options->without_source_text)
            continue;
        bool wanted = symbol->state == LW_VARIABLE ? !symbol->unlisted && settle_variable(as, id)
                      : symbol->state == LW_LABEL  ? !symbol->unlisted
                                                   : symbol->out.binding != LW_BIND_LOCAL;
        if (wanted)
            lw_asm_export_symbol(as, id);
    }
}
