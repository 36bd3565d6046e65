/* Directives that define symbols or give them attributes. */
#include "asm/assembler.h"

static bool take_symbol(lw_assembler *as, lw_span *text, lw_symbol_id *id) {
    lw_span name;
    if (!lw_asm_name(as, text, &name))
        return false;
    *id = lw_asm_symbol_named(as, name);
    lw_asm_edit(as, name, NULL, *id);
    return true;
}

static bool set(lw_assembler *as, lw_span *text, int only_once) {
    lw_span name;
    if (!lw_asm_name(as, text, &name) || !lw_asm_comma(as, text))
        return false;
    if (only_once && lw_asm_symbol_at(as, lw_asm_find_symbol(as, name))->state != LW_UNSET)
        return lw_asm_error(as, name, "`%.*s` is already defined", LW_SPAN_ARGS(name));
    return lw_asm_assign(as, name, text);
}

/* A variant is an lw_binding, or an lw_visibility above VISIBILITY, or DECLARATION. */
enum { VISIBILITY = 0x10, DECLARATION = 0x20 };

static bool mark(lw_assembler *as, lw_span *text, int variant) {
    do {
        lw_symbol_id id = 0;
        if (!take_symbol(as, text, &id))
            return false;
        lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
        symbol->declared |= variant != LW_BIND_LOCAL;
        if (variant < VISIBILITY) {
            symbol->out.binding = (lw_binding)variant;
            symbol->bound = true;
        } else if (variant < DECLARATION) {
            symbol->out.visibility = (lw_visibility)(variant - VISIBILITY);
        }
    } while (lw_scan_char(text, ','));
    return true;
}

static bool set_type(lw_assembler *as, lw_span *text, int variant) {
    static const struct {
        const char *name;
        lw_symbol_kind kind;
    } kinds[] = {
        {"function", LW_SYMBOL_FUNCTION}, {"STT_FUNC", LW_SYMBOL_FUNCTION},
        {"object", LW_SYMBOL_OBJECT},     {"STT_OBJECT", LW_SYMBOL_OBJECT},
        {"common", LW_SYMBOL_OBJECT},     {"STT_COMMON", LW_SYMBOL_OBJECT},
        {"notype", LW_SYMBOL_PLAIN},      {"STT_NOTYPE", LW_SYMBOL_PLAIN},
    };
    (void)variant;
    lw_symbol_id id = 0;
    lw_span name;
    if (!take_symbol(as, text, &id))
        return false;
    lw_scan_char(text, ',');
    if (lw_scan_peek(text) && strchr("@%#", *text->start))
        text->start++;
    if (!lw_asm_name(as, text, &name))
        return false;
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        if (lw_span_is(name, kinds[i].name)) {
            lw_asm_symbol_at(as, id)->out.kind = kinds[i].kind;
            return true;
        }
    }
    return lw_asm_expected(as, name, "`@function`, `@object` or `@notype`");
}

static bool set_size(lw_assembler *as, lw_span *text, int variant) {
    (void)variant;
    lw_symbol_id id = 0;
    lw_kept size = 0;
    if (!take_symbol(as, text, &id) || !lw_asm_comma(as, text) || !lw_asm_keep(as, text, &size))
        return false;
    lw_asm_symbol_at(as, id)->size = size;
    return true;
}

/* No later linker will merge common symbols, so each gets its place in .bss now. */
static bool common(lw_assembler *as, lw_span *text, int binding) {
    lw_span name;
    int64_t size = 0;
    uint64_t alignment = 1;
    if (!lw_asm_name(as, text, &name) || !lw_asm_comma(as, text) ||
        !lw_asm_constant_in(as, text, 0, INT64_MAX, "a size", &size) ||
        (lw_scan_char(text, ',') && !lw_asm_alignment(as, text, true, &alignment)))
        return false;
    uint32_t current = as->section.current;
    as->section.current = lw_asm_section_named(as, lw_span_of(".bss"));
    lw_symbol_id id = lw_asm_align(as, alignment) ? lw_asm_define_label(as, name) : 0;
    bool good = id && lw_asm_grow(as, (uint64_t)size, &(uint8_t *){NULL});
    as->section.current = current;
    if (!good)
        return false;
    lw_asm_symbol *symbol = lw_asm_symbol_at(as, id);
    symbol->out.size = (uint64_t)size;
    symbol->out.kind = LW_SYMBOL_OBJECT;
    if (!symbol->bound)
        symbol->out.binding = (lw_binding)binding;
    return true;
}

const lw_asm_directive lw_symbol_directives[] = {
    {".set", set, .variant = false},
    {".equ", set, .variant = false},
    {".equiv", set, .variant = true},
    {".globl", mark, .variant = LW_BIND_GLOBAL},
    {".global", mark, .variant = LW_BIND_GLOBAL},
    {".weak", mark, .variant = LW_BIND_WEAK},
    {".local", mark, .variant = LW_BIND_LOCAL},
    {".extern", mark, .variant = DECLARATION},
    {".hidden", mark, .variant = VISIBILITY + LW_HIDDEN},
    {".internal", mark, .variant = VISIBILITY + LW_INTERNAL},
    {".protected", mark, .variant = VISIBILITY + LW_PROTECTED},
    {".type", .run = set_type},
    {".size", .run = set_size},
    {".comm", common, .variant = LW_BIND_GLOBAL},
    {".common", common, .variant = LW_BIND_GLOBAL},
    {".lcomm", common, .variant = LW_BIND_LOCAL},
    {.name = ".reloc"},
    {.name = ".symver"},
    {.name = ".weakref"},
    {0},
};
