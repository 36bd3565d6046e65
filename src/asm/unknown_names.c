/* What to say about a name that nothing defines. */
#include <ctype.h>

#include "asm/assembler.h"

/* Offers the name with one letter dropped, or in lower case, if that makes it a register. */
static void offer_registers(lw_assembler *as, lw_span name, lw_suggestion *suggestion) {
    char candidate[24];
    size_t length = lw_span_length(name);
    for (size_t dropped = length + 1; as->isa && length < sizeof candidate && dropped--;) {
        if (dropped < length && lw_is_digit(name.start[dropped]))
            continue;
        size_t size = 0;
        for (size_t i = 0; i < length; i++)
            if (i != dropped)
                candidate[size++] = (char)tolower((unsigned char)name.start[i]);
        if (lw_asm_is_register(as, (lw_span){candidate, candidate + size}))
            lw_suggest_offer(suggestion, lw_arena_text(&as->arena, candidate, size));
    }
}

bool lw_asm_suggest_name(lw_assembler *as, lw_span name) {
    enum { MOST_SUGGESTIONS = 200 }; /* each one looks at every symbol */
    if (!as->finding || lw_report_count(as->report) > MOST_SUGGESTIONS)
        return false;
    lw_suggestion suggestion = lw_suggest(name);
    for (size_t i = 0; i < as->locals.count; i++) {
        const lw_local *local = &as->locals.items[i];
        if (lw_span_is(name, local->name) && local->scope)
            return lw_asm_fix(as,
                              "`%s` has a meaning only in kernel `%s`, below the line that "
                              "declares it",
                              local->name, as->program->kernels.items[local->scope - 1].name);
        lw_suggest_offer(&suggestion, local->name);
    }
    for (size_t i = 1; i < as->symbols.count; i++) {
        const lw_asm_symbol *symbol = &as->symbols.items[i];
        if (symbol->state != LW_UNSET && *symbol->out.name && !lw_span_is(name, symbol->out.name))
            lw_suggest_offer(&suggestion, symbol->out.name);
    }
    offer_registers(as, name, &suggestion);
    return lw_asm_did_you_mean(as, &suggestion);
}

bool lw_asm_unknown_name(lw_assembler *as, lw_node_id node, lw_origin_id user) {
    const lw_expression_node *use = &as->nodes.items[node];
    const lw_asm_symbol *symbol = lw_asm_symbol_at(as, (lw_symbol_id)use->number);
    const char *name = symbol->out.name;
    lw_origin_id origin = use->origin ? use->origin : user;
    if (lw_is_digit(*name) && symbol->unlisted)
        return lw_asm_report(as, LW_ERROR, origin, "there is no label `%.*s:` below this line",
                             (int)strlen(name) - 1, name);
    if (as->at_end) {
        lw_asm_report(as, LW_ERROR, origin, "unknown name `%s`", name);
        lw_asm_fix(as, "define it, or declare it with `.globl %s` if another file does", name);
    } else {
        lw_asm_report(as, LW_ERROR, origin, "`%s` is not defined yet, and its value is needed now",
                      name);
        lw_asm_fix(as, "define it above, with `.set %s, VALUE`", name);
    }
    if (lw_asm_origin_line(as, user).line != lw_asm_origin_line(as, origin).line)
        lw_asm_note(as, lw_asm_origin_line(as, user), "this line needs its value");
    return lw_asm_suggest_name(as, lw_span_of(name));
}
