/* Splits a statement into its mnemonic, operands and modifiers, before any encoding is chosen. */
#include <ctype.h>
#include <stdio.h>

#include "isa/amd/text.h"

enum { LONGEST_MNEMONIC = 64 };

static const lw_amd_row *find_row(uint32_t generation, lw_span name) {
    size_t length = lw_span_length(name);
    for (uint32_t at = lw_amd_spelling_hash(name.start, length); lw_amd_spellings[at].length;
         at = (at + 1) % LW_AMD_SPELLINGS) {
        const lw_amd_spelling *next = &lw_amd_spellings[at];
        if (next->length == length &&
            memcmp(&lw_amd_spelling_text[next->text], name.start, length) == 0 &&
            lw_amd_rows[next->row].opcode.generations >> generation & 1)
            return &lw_amd_rows[next->row];
    }
    return NULL;
}

static bool strip_suffix(lw_span *name, const char suffix[4]) {
    if (lw_span_length(*name) <= 4 || memcmp(name->end - 4, suffix, 4) != 0)
        return false;
    name->end -= 4;
    return true;
}

/* Takes the suffix off, and returns the variants that it allows. */
static unsigned take_suffix(lw_span *name) {
    if (strip_suffix(name, "_e32"))
        return 1 << LW_AMD_SHORT | 1 << LW_AMD_SCATTERED;
    if (strip_suffix(name, "_e64"))
        return 1 << LW_AMD_LONG;
    if (!strip_suffix(name, "_dpp"))
        return ~0U;
    if (strip_suffix(name, "_e64"))
        return 1 << LW_AMD_LONG_DPP16 | 1 << LW_AMD_LONG_DPP8;
    return 1 << LW_AMD_SHORT_DPP16 | 1 << LW_AMD_SHORT_DPP8;
}

static bool parse_mnemonic(lw_amd_parser *parser, lw_amd_statement *out) {
    uint32_t generation = parser->host->target.chip->generation;
    lw_span name = out->mnemonic = lw_scan_name(&parser->text);
    if (lw_span_empty(name))
        return lw_amd_expected(parser, "an instruction");
    out->variants = take_suffix(&name);
    out->row = find_row(generation, name);
    if (out->row)
        return true;

    char lower[LONGEST_MNEMONIC];
    size_t length = LW_MIN(lw_span_length(out->mnemonic), sizeof lower);
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)tolower((unsigned char)out->mnemonic.start[i]);
    name = (lw_span){lower, lower + length};
    out->variants = take_suffix(&name);
    out->row = find_row(generation, name);
    return out->row || lw_amd_refuse_mnemonic(parser, out->mnemonic, name);
}

/* A minus sign negates a register or a `|x|`. Before anything else, it is part of a number. */
static bool scan_minus(lw_amd_parser *parser) {
    lw_amd_parser ahead = {.host = parser->host, .text = parser->text, .quiet = true};
    if (!lw_scan_char(&ahead.text, '-'))
        return false;
    lw_span after = ahead.text;
    char next = lw_scan_peek(&after);
    lw_amd_register reg;
    /* The brackets of `v[...]` are left alone, as the host would report their faults twice. */
    lw_span rest = after;
    bool is_range = !lw_span_empty(lw_scan_name(&rest)) && lw_scan_peek(&rest) == '[';
    if (lw_is_digit(next) ||
        (next != '|' && next != '[' && !is_range && !lw_amd_scan_call(&ahead, "abs") &&
         lw_amd_parse_register(&ahead, &reg) == LW_AMD_ABSENT))
        return false;
    parser->text = after;
    return true;
}

static bool parse_bare_value(lw_amd_parser *parser, bool in_bars, lw_amd_written *out) {
    bool lit = lw_amd_scan_call(parser, "lit");
    out->lit = lit && !in_bars; /* as in LLVM */
    lw_amd_found found = lit ? LW_AMD_ABSENT : lw_amd_parse_register(parser, &out->reg);
    if (found != LW_AMD_ABSENT)
        return found == LW_AMD_FOUND;
    out->kind = LW_AMD_WROTE_NUMBER;
    return lw_amd_parse_number(parser, in_bars && !lit, &out->number) &&
           (!lit || lw_amd_expect(parser, ')'));
}

static bool parse_value(lw_amd_parser *parser, bool is_vector, lw_amd_written *out) {
    if (lw_is_digit(*parser->text.start)) {
        out->kind = LW_AMD_WROTE_NUMBER;
        return lw_amd_parse_number(parser, false, &out->number);
    }
    if (is_vector && lw_span_starts_with(parser->text, "--"))
        return lw_amd_fail_fix(parser, (lw_span){parser->text.start, parser->text.start + 2},
                               "write `neg(-1)` to negate a negative constant",
                               "two minus signs are ambiguous");
    out->sext = lw_amd_scan_call(parser, "sext");
    bool minus = !out->sext && scan_minus(parser);
    bool neg_call = !out->sext && !minus && lw_amd_scan_call(parser, "neg");
    bool abs_call = !out->sext && lw_amd_scan_call(parser, "abs");
    bool bars = !out->sext && !abs_call && lw_scan_char(&parser->text, '|');
    out->neg = minus || neg_call;
    out->abs = abs_call || bars;
    return parse_bare_value(parser, bars, out) && (!bars || lw_amd_expect(parser, '|')) &&
           (!abs_call || lw_amd_expect(parser, ')')) &&
           (!(neg_call || out->sext) || lw_amd_expect(parser, ')'));
}

static bool parse_address_list(lw_amd_parser *parser, lw_amd_statement *statement,
                               lw_amd_written *out) {
    statement->address_count = 0;
    do {
        if (statement->address_count == LW_AMD_ADDRESS_PARTS)
            return lw_amd_expected(parser, "at most five entries; the last may be a range");
        lw_amd_found found =
            lw_amd_parse_register(parser, &statement->addresses[statement->address_count++]);
        if (found != LW_AMD_FOUND)
            return found == LW_AMD_ABSENT && lw_amd_expected(parser, "a vector register");
    } while (lw_scan_char(&parser->text, ','));
    out->reg = statement->addresses[0];
    if (statement->address_count > 1)
        out->kind = LW_AMD_WROTE_LIST;
    else
        statement->address_count = 0;
    return lw_amd_expect(parser, ']');
}

static bool scan_off(lw_amd_parser *parser) {
    lw_span rest = parser->text;
    if (*rest.start != 'o' || !lw_span_is(lw_scan_name(&rest), "off"))
        return false;
    parser->text = rest;
    return true;
}

static bool parse_operand(lw_amd_parser *parser, lw_amd_statement *statement,
                          const lw_amd_slot *slot, lw_amd_written *out) {
    const lw_amd_family family = statement->row->opcode.family;
    if (slot->notation != LW_AMD_AS_VALUE) {
        out->kind = LW_AMD_WROTE_NUMBER;
        return lw_amd_parse_immediate(parser, slot->notation, &out->number);
    }
    if (family >= LW_AMD_FLAT && scan_off(parser)) {
        out->kind = LW_AMD_WROTE_OFF;
        return true;
    }
    if (family == LW_AMD_MIMG && slot->role == LW_AMD_ADDRESS && lw_scan_char(&parser->text, '['))
        return parse_address_list(parser, statement, out);
    return parse_value(parser, lw_amd_is_vector_alu(&statement->row->opcode), out);
}

static bool refuse_extra(lw_amd_parser *parser, const lw_amd_statement *statement,
                         const lw_amd_form *form) {
    lw_span rest = parser->text;
    lw_span name = lw_scan_name(&rest);
    const char *similar = lw_amd_similar_modifier(name);
    bool valued = !lw_span_empty(name) && lw_scan_peek(&rest) == ':';
    if (!valued && (!similar || lw_span_length(name) < 3) && !statement->modifier_count)
        return lw_amd_refuse_operand_count(parser, statement, form);
    if (lw_span_empty(name))
        return lw_amd_expected(parser, "a modifier; the operands come first");
    char fix[64];
    if (similar)
        snprintf(fix, sizeof fix,
                 lw_span_is(name, similar) ? "write `%s:VALUE`" : "did you mean `%s`?", similar);
    return lw_amd_fail_fix(parser, name, similar ? fix : NULL, "`%.*s` is no modifier",
                           LW_SPAN_ARGS(name));
}

static bool at_end(lw_amd_parser *parser) {
    lw_scan_blanks(&parser->text);
    return lw_span_empty(parser->text) ||
           (*parser->text.start == ':' && lw_span_starts_with(parser->text, "::"));
}

/* Spares the commonest operands a search among the modifiers. */
static bool starts_register(lw_span text) {
    return lw_span_length(text) >= 2 && (text.start[0] == 'v' || text.start[0] == 's') &&
           (lw_is_digit(text.start[1]) || text.start[1] == '[');
}

/* As in `s_load_b32 s0, s[0:1], glc`. */
static bool skips_offset(const lw_amd_statement *statement, lw_span text) {
    if (statement->row->opcode.family != LW_AMD_SMEM)
        return false;
    lw_span name = lw_scan_name(&text);
    return lw_span_is(name, "glc") || lw_span_is(name, "dlc");
}

/* Every form of a row is written with the same operands. */
static const lw_amd_form *any_form(const lw_amd_parser *parser, const lw_amd_row *row) {
    const uint16_t *forms = row->forms[parser->host->target.chip->generation];
    while (!*forms)
        forms++;
    return &lw_amd_forms[*forms];
}

static lw_amd_found parse_next(lw_amd_parser *parser, lw_amd_statement *statement,
                               const lw_amd_form *form, bool after_comma) {
    bool is_plain = starts_register(parser->text);
    if (!is_plain && lw_starts_name(*parser->text.start)) {
        /* Where an operand is due, a symbol may share its name with a modifier. */
        bool operand_due = after_comma && statement->operand_count < form->slot_count &&
                           !skips_offset(statement, parser->text);
        lw_amd_found found = lw_amd_parse_modifier(parser, statement, operand_due);
        if (found != LW_AMD_ABSENT)
            return found;
    }
    /* A buffer's format may come before its last operand. */
    if (statement->operand_count == form->slot_count ||
        statement->given & ~LW_AMD_BIT(LW_AMD_FORMAT))
        return LW_AMD_ABSENT;

    const lw_amd_slot *slot = &lw_amd_slots_of(form)[statement->operand_count];
    lw_amd_written *out = &statement->operands[statement->operand_count++];
    out->text.start = parser->text.start;
    out->kind = LW_AMD_WROTE_REGISTER;
    out->neg = out->abs = out->sext = out->lit = false;
    lw_amd_found found = is_plain && slot->notation == LW_AMD_AS_VALUE
                             ? lw_amd_parse_register(parser, &out->reg)
                             : LW_AMD_ABSENT;
    if (found == LW_AMD_ABSENT)
        found = parse_operand(parser, statement, slot, out) ? LW_AMD_FOUND : LW_AMD_FAILED;
    out->text.end = parser->text.start;
    return found;
}

bool lw_amd_parse_statement(lw_amd_parser *parser, lw_amd_statement *out) {
    out->dpp = LW_AMD_NO_DPP;
    out->operand_count = out->modifier_count = out->address_count = 0;
    out->given = 0;
    if (!parse_mnemonic(parser, out))
        return false;
    const lw_amd_form *form = any_form(parser, out->row);
    for (bool after_comma = true; !at_end(parser); after_comma = lw_scan_char(&parser->text, ',')) {
        lw_amd_found found = parse_next(parser, out, form, after_comma);
        if (found != LW_AMD_FOUND)
            return found == LW_AMD_ABSENT && refuse_extra(parser, out, form);
    }
    return true;
}
