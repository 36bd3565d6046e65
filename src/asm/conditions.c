/* `.if` and its family. */
#include "asm/assembler.h"

/* A variant is an lw_operator that compares an expression with zero, or one of these. */
enum { DEFINED = 0x100, BLANK, SAME_TEXT, SAME_STRING, NEGATED = 0x200 };

static bool test_defined(lw_assembler *as, lw_span *text, bool *out) {
    lw_span name;
    if (!lw_asm_name(as, text, &name))
        return false;
    lw_symbol_id symbol = lw_asm_find_symbol(as, name);
    *out = lw_asm_find_local(as, name) || lw_asm_symbol_at(as, symbol)->state != LW_UNSET;
    return true;
}

static bool same(lw_span a, lw_span b) {
    return lw_span_length(a) == lw_span_length(b) &&
           memcmp(a.start, b.start, lw_span_length(a)) == 0;
}

static bool test_same_text(lw_assembler *as, lw_span *text, bool *out) {
    const char *start = text->start;
    while (text->start < text->end && *text->start != ',')
        text->start =
            *text->start == '"' ? lw_skip_quoted(text->start, text->end) : text->start + 1;
    lw_span first = lw_span_trim((lw_span){start, text->start});
    if (!lw_asm_comma(as, text))
        return false;
    *out = same(first, lw_span_trim(*text));
    text->start = text->end;
    return true;
}

static bool test_same_string(lw_assembler *as, lw_span *text, bool *out) {
    lw_bytes a = {0};
    lw_bytes b = {0};
    bool good =
        lw_asm_string(as, text, &a) && lw_asm_comma(as, text) && lw_asm_string(as, text, &b);
    *out = a.size == b.size && memcmp(lw_bytes_text(&a), lw_bytes_text(&b), a.size) == 0;
    lw_bytes_free(&a);
    lw_bytes_free(&b);
    return good;
}

static bool test(lw_assembler *as, lw_span *text, int kind, bool *out) {
    int64_t value = 0;
    switch (kind) {
    case DEFINED: return test_defined(as, text, out);
    case SAME_TEXT: return test_same_text(as, text, out);
    case SAME_STRING: return test_same_string(as, text, out);
    case BLANK:
        *out = !lw_scan_peek(text);
        text->start = text->end;
        return true;
    default:
        if (!lw_asm_constant(as, text, &value))
            return false;
        lw_apply_operator((lw_operator)kind, value, 0, &value);
        *out = value != 0;
        return true;
    }
}

/* After an error no branch is taken, since any might only add false errors. */
static bool choose(lw_assembler *as, lw_span *text, int variant) {
    lw_condition *condition = &LW_LAST(as->conditions);
    as->skipping = true;
    if (condition->settled) {
        text->start = text->end;
        return true;
    }
    bool holds = false;
    bool good = test(as, text, variant & ~NEGATED, &holds);
    as->skipping = !good || holds == ((variant & NEGATED) != 0);
    condition->settled = !good || !as->skipping;
    return good;
}

static bool begin(lw_assembler *as, lw_span *text, int variant) {
    LW_PUSH(as->conditions, (lw_condition){.origin = lw_asm_plain_origin(as, (lw_span){0}),
                                           .settled = as->skipping,
                                           .was_skipping = as->skipping});
    return choose(as, text, variant);
}

static bool is_open(lw_assembler *as) {
    return as->conditions.count || lw_asm_error(as, (lw_span){0}, "there is no `.if` before this");
}

static bool can_branch(lw_assembler *as) {
    return is_open(as) && (!LW_LAST(as->conditions).had_else ||
                           lw_asm_error(as, (lw_span){0}, "this `.if` has had its `.else`"));
}

static bool else_if(lw_assembler *as, lw_span *text, int variant) {
    return can_branch(as) && choose(as, text, variant);
}

static bool otherwise(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    if (!can_branch(as))
        return false;
    LW_LAST(as->conditions).had_else = true;
    as->skipping = LW_LAST(as->conditions).settled;
    return true;
}

static bool end_if(lw_assembler *as, lw_span *text, int variant) {
    (void)text, (void)variant;
    if (!is_open(as))
        return false;
    as->skipping = as->conditions.items[--as->conditions.count].was_skipping;
    return true;
}

#define CONDITIONAL(name, run, variant) {name, run, variant, LW_ECHO_DROP, true}

const lw_asm_directive lw_condition_directives[] = {
    CONDITIONAL(".if", begin, LW_OP_UNEQUAL),
    CONDITIONAL(".ifne", begin, LW_OP_UNEQUAL),
    CONDITIONAL(".ifeq", begin, LW_OP_EQUAL),
    CONDITIONAL(".iflt", begin, LW_OP_LESS),
    CONDITIONAL(".ifle", begin, LW_OP_AT_MOST),
    CONDITIONAL(".ifgt", begin, LW_OP_GREATER),
    CONDITIONAL(".ifge", begin, LW_OP_AT_LEAST),
    CONDITIONAL(".ifdef", begin, DEFINED),
    CONDITIONAL(".ifndef", begin, DEFINED | NEGATED),
    CONDITIONAL(".ifnotdef", begin, DEFINED | NEGATED),
    CONDITIONAL(".ifb", begin, BLANK),
    CONDITIONAL(".ifnb", begin, BLANK | NEGATED),
    CONDITIONAL(".ifc", begin, SAME_TEXT),
    CONDITIONAL(".ifnc", begin, SAME_TEXT | NEGATED),
    CONDITIONAL(".ifeqs", begin, SAME_STRING),
    CONDITIONAL(".ifnes", begin, SAME_STRING | NEGATED),
    CONDITIONAL(".elseif", else_if, LW_OP_UNEQUAL),
    CONDITIONAL(".else", otherwise, 0),
    CONDITIONAL(".endif", end_if, 0),
    {0},
};
