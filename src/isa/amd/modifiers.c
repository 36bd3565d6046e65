/* The words that follow the operands. */
#include "base/suggest.h"
#include "isa/amd/text.h"

typedef enum style {
    FLAG,   /* `glc`, or `noglc` */
    NUMBER, /* `offset:4` */
    LIST,   /* `op_sel:[1,0]` */
} style;

#define WORD(name, modifier, style) {name, sizeof(name) - 1, modifier, style}

/* The first word for a modifier is the usual one. The commonest come first. */
static const struct word {
    const char *name;
    uint8_t length, modifier, style;
} words[] = {
    WORD("offset", LW_AMD_OFFSET, NUMBER),
    WORD("row_mask", LW_AMD_ROW_MASK, NUMBER),
    WORD("bank_mask", LW_AMD_BANK_MASK, NUMBER),
    WORD("glc", LW_AMD_GLC, FLAG),
    WORD("slc", LW_AMD_SLC, FLAG),
    WORD("dlc", LW_AMD_DLC, FLAG),
    WORD("clamp", LW_AMD_CLAMP, FLAG),
    WORD("fi", LW_AMD_FI, NUMBER),
    WORD("bound_ctrl", LW_AMD_BOUND_CTRL, NUMBER),
    WORD("op_sel", LW_AMD_OP_SEL, LIST),
    WORD("offset0", LW_AMD_OFFSET, NUMBER),
    WORD("offset1", LW_AMD_OFFSET1, NUMBER),
    WORD("offen", LW_AMD_OFFEN, FLAG),
    WORD("idxen", LW_AMD_IDXEN, FLAG),
    WORD("mul", LW_AMD_OMOD, NUMBER),
    WORD("div", LW_AMD_OMOD, NUMBER),
    WORD("op_sel_hi", LW_AMD_OP_SEL_HI, LIST),
    WORD("neg_lo", LW_AMD_NEG_LO, LIST),
    WORD("neg_hi", LW_AMD_NEG_HI, LIST),
    WORD("gds", LW_AMD_GDS, FLAG),
    WORD("tfe", LW_AMD_TFE, FLAG),
    WORD("dmask", LW_AMD_DMASK, NUMBER),
    WORD("dim", LW_AMD_DIM, NUMBER),
    WORD("unorm", LW_AMD_UNORM, FLAG),
    WORD("r128", LW_AMD_R128, FLAG),
    WORD("a16", LW_AMD_A16, FLAG),
    WORD("d16", LW_AMD_D16, FLAG),
    WORD("lwe", LW_AMD_LWE, FLAG),
    WORD("format", LW_AMD_FORMAT, NUMBER),
    WORD("done", LW_AMD_DONE, FLAG),
    WORD("row_en", LW_AMD_ROW_EN, FLAG),
    WORD("wait_exp", LW_AMD_WAIT, NUMBER),
    WORD("wait_vdst", LW_AMD_WAIT, NUMBER),
    WORD("inst_offset", LW_AMD_OFFSET, NUMBER),
};

static const char dimension_prefix[] = "SQ_RSRC_IMG_";
static const char *const dimensions[] = {"1D",       "2D",       "3D",      "CUBE",
                                         "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};

static const struct word *word_for(unsigned modifier) {
    for (size_t i = 0; i < LW_COUNT(words); i++)
        if (words[i].modifier == modifier)
            return &words[i];
    return NULL;
}

static const struct word *find_word(lw_span name) {
    for (const struct word *next = words; next < words + LW_COUNT(words); next++)
        if (next->length == lw_span_length(name) && *next->name == *name.start &&
            memcmp(next->name, name.start, next->length) == 0)
            return next;
    return NULL;
}

const char *lw_amd_modifier_name(unsigned modifier) {
    const struct word *word = word_for(modifier);
    return word ? word->name : "the operand";
}

const char *lw_amd_similar_modifier(lw_span name) {
    lw_suggestion suggestion = lw_suggest(name);
    for (size_t i = 0; i < LW_COUNT(words); i++)
        lw_suggest_offer(&suggestion, words[i].name);
    return suggestion.best;
}

/* A few modifiers go by another name in some instructions. */
static const char *name_in(const lw_amd_row *row, const struct word *word) {
    if (word->modifier == LW_AMD_OFFSET)
        return row->flags & LW_AMD_TWO_OFFSETS ? "offset0" : "offset";
    if (word->modifier == LW_AMD_WAIT)
        return row->opcode.family == LW_AMD_LDSDIR ? "wait_vdst" : "wait_exp";
    return word->name;
}

unsigned lw_amd_listed_roles(const lw_amd_operation *operation, lw_amd_role roles[4]) {
    const lw_amd_opcode *opcode = operation->opcode;
    bool accumulates = lw_amd_flags_of(operation->form) & LW_AMD_ACCUMULATES;
    if (lw_amd_flags_of(operation->form) & LW_AMD_PERMUTES) {
        roles[0] = LW_AMD_SRC0;
        roles[1] = LW_AMD_SRC1;
        return 2;
    }
    unsigned count = 0;
    for (lw_amd_role role = LW_AMD_SRC0; role <= LW_AMD_SRC2 && opcode->types[role]; role++)
        roles[count++] = role == LW_AMD_SRC2 && accumulates ? LW_AMD_DST : role;
    /* LLVM lists a compare's mask, which has no halves, except in v_cmpx and with DPP. */
    bool lists_mask = lw_amd_format_of(operation->form)->variant == LW_AMD_LONG &&
                      !lw_amd_slots_of(operation->form)->hidden;
    if (opcode->family != LW_AMD_VOP3P && (opcode->family != LW_AMD_VOPC || lists_mask))
        roles[count++] = LW_AMD_DST;
    return count;
}

static bool listed_mark(const lw_amd_operand *operand, unsigned modifier) {
    switch (modifier) {
    case LW_AMD_OP_SEL: return operand->high;
    case LW_AMD_OP_SEL_HI: return operand->op_sel_hi;
    case LW_AMD_NEG_LO: return operand->neg;
    default: return operand->neg_hi;
    }
}

static char *put_name(char *out, const lw_amd_instruction *instruction, unsigned modifier) {
    const struct word *word = word_for(modifier);
    *out++ = ' ';
    out = lw_amd_put(out, name_in(&lw_amd_rows[instruction->x.form->row], word));
    return word->style == FLAG ? out : lw_amd_put(out, ":");
}

static char *put_list(char *out, const lw_amd_instruction *instruction, unsigned modifier) {
    const lw_amd_operation *x = &instruction->x;
    bool usual = modifier == LW_AMD_OP_SEL_HI && !(lw_amd_flags_of(x->form) & LW_AMD_MIX);
    lw_amd_role roles[4];
    unsigned count = lw_amd_listed_roles(x, roles);
    bool unusual = false;
    for (unsigned i = 0; i < count; i++)
        unusual |= listed_mark(&x->operands[roles[i]], modifier) != usual;
    if (!unusual)
        return out;
    out = put_name(out, instruction, modifier);
    for (unsigned i = 0; i < count; i++) {
        *out++ = i ? ',' : '[';
        *out++ = listed_mark(&x->operands[roles[i]], modifier) ? '1' : '0';
    }
    return lw_amd_put(out, "]");
}

static char *put_offset(char *out, const lw_amd_instruction *instruction, int32_t offset) {
    const lw_amd_operation *x = &instruction->x;
    bool scalar = x->opcode->family == LW_AMD_SMEM;
    if (scalar && x->operands[LW_AMD_SOFFSET].code == LW_AMD_NULL)
        return out; /* it has taken that operand's place */
    out = put_name(out, instruction, LW_AMD_OFFSET);
    if (lw_amd_flags_of(x->form) & LW_AMD_SWIZZLES)
        return lw_amd_put_swizzle(out, (uint32_t)offset);
    return scalar ? lw_amd_put_signed_hex(out, offset) : lw_amd_put_decimal(out, offset);
}

static char *put_modifier(char *out, const lw_amd_instruction *instruction, unsigned modifier) {
    static const char *const scales[] = {"", " mul:2", " mul:4", " div:2"};
    int32_t value = instruction->modifiers[modifier];
    switch (modifier) {
    case LW_AMD_IMMEDIATE:
    case LW_AMD_TARGET:
    case LW_AMD_ATTRIBUTE: return out;
    case LW_AMD_OMOD: return value ? lw_amd_put(out, scales[value]) : out;
    case LW_AMD_DPP_CTRL:
        return lw_amd_put_dpp_control(lw_amd_put(out, " "), instruction->dpp, (uint32_t)value);
    case LW_AMD_OFFSET: return value ? put_offset(out, instruction, value) : out;
    case LW_AMD_DMASK:
    case LW_AMD_ROW_MASK:
    case LW_AMD_BANK_MASK:
        if (!value && modifier == LW_AMD_DMASK)
            return out;
        return lw_amd_put_hex(put_name(out, instruction, modifier), (uint32_t)value);
    case LW_AMD_FORMAT:
        if (value == LW_AMD_USUAL_FORMAT)
            return out;
        return lw_amd_put_buffer_format(put_name(out, instruction, modifier), (uint32_t)value);
    case LW_AMD_DIM:
        out = lw_amd_put(put_name(out, instruction, modifier), dimension_prefix);
        return lw_amd_put(out, dimensions[value]);
    default:
        if (!value && modifier != LW_AMD_WAIT)
            return out;
        out = put_name(out, instruction, modifier);
        return out[-1] == ':' ? lw_amd_put_decimal(out, value) : out;
    }
}

char *lw_amd_put_modifiers(char *out, const lw_amd_instruction *instruction) {
    const lw_amd_form *form = instruction->x.form;
    const lw_amd_format *format = lw_amd_format_of(form);
    for (unsigned i = 0; i < format->field_count; i++) {
        unsigned modifier = format->fields[i].modifier;
        if (lw_amd_takes(form, modifier))
            out = modifier < LW_AMD_MODIFIERS ? put_modifier(out, instruction, modifier)
                                              : put_list(out, instruction, modifier);
    }
    return out;
}

static bool parse_list(lw_amd_parser *parser, int64_t *out) {
    if (!lw_amd_expect(parser, '['))
        return false;
    unsigned count = 0;
    do {
        int64_t bit;
        if (!lw_amd_parse_integer(parser, "each entry", 0, 1, &bit))
            return false;
        *out |= bit << count++;
    } while (count < 4 && lw_scan_char(&parser->text, ','));
    return lw_amd_expect(parser, ']');
}

static bool parse_scale(lw_amd_parser *parser, lw_span name, int64_t *out) {
    bool divides = *name.start == 'd';
    int64_t factor;
    if (!lw_amd_parse_integer(parser, "the factor", INT64_MIN, INT64_MAX, &factor))
        return false;
    if (factor != 1 && factor != 2 && (factor != 4 || divides))
        return lw_amd_fail(parser, (lw_span){name.start, parser->text.start},
                           "the result can be scaled only by mul:2, mul:4 or div:2");
    *out = divides && factor == 2 ? 3 : factor / 2;
    return true;
}

static bool parse_value(lw_amd_parser *parser, const lw_amd_row *row, const struct word *word,
                        lw_span name, int64_t *out) {
    if (word->style == LIST)
        return parse_list(parser, out);
    if (word->modifier == LW_AMD_OMOD)
        return parse_scale(parser, name, out);
    if (word->modifier == LW_AMD_FORMAT && lw_scan_char(&parser->text, '['))
        return lw_amd_parse_buffer_format(parser, out);
    if (row->flags & LW_AMD_SWIZZLES && lw_amd_scan_call(parser, "swizzle"))
        return lw_amd_parse_swizzle(parser, out);
    if (word->modifier == LW_AMD_DIM) {
        if (lw_scan_peek(&parser->text) && lw_span_starts_with(parser->text, dimension_prefix))
            parser->text.start += sizeof dimension_prefix - 1;
        return lw_amd_parse_name(parser, "a kind of image", dimensions, LW_COUNT(dimensions), out);
    }
    return lw_amd_parse_integer(parser, word->name, INT64_MIN, INT64_MAX, out);
}

static bool parse_word(lw_amd_parser *parser, const lw_amd_row *row, const struct word *word,
                       lw_span name, int64_t *out) {
    if (word->style == FLAG) {
        *out = lw_span_length(name) == word->length;
        return true;
    }
    const char *expected = name_in(row, word);
    bool is_flat = row->opcode.family >= LW_AMD_FLAT && row->opcode.family <= LW_AMD_SCRATCH;
    if (!lw_span_is(name, expected) && !(is_flat && *name.start == 'i'))
        return lw_amd_fail(parser, name, "`%s` takes no `%s`; it has `%s`", row->opcode.mnemonic,
                           word->name, expected);
    return lw_amd_expect(parser, ':') && parse_value(parser, row, word, name, out);
}

lw_amd_found lw_amd_parse_modifier(lw_amd_parser *parser, lw_amd_statement *statement,
                                   bool only_valued) {
    lw_span before = parser->text;
    lw_span name = lw_scan_name(&parser->text);
    lw_span rest = parser->text;
    bool valued = lw_scan_char(&rest, ':') && lw_scan_peek(&rest) != ':';
    if (lw_span_empty(name) || (only_valued && !valued)) {
        parser->text = before;
        return LW_AMD_ABSENT;
    }
    const struct word *word = find_word(name);
    if (!word && !valued && lw_span_starts_with(name, "no")) {
        word = find_word((lw_span){name.start + 2, name.end});
        word = word && word->style == FLAG ? word : NULL;
    }
    lw_amd_written_modifier next = {.modifier = word ? word->modifier : LW_AMD_DPP_CTRL};
    lw_amd_found found = LW_AMD_ABSENT;
    if (!word)
        found = lw_amd_parse_dpp_control(parser, name, &statement->dpp, &next.value);
    else if (valued || word->style == FLAG)
        found = parse_word(parser, statement->row, word, name, &next.value) ? LW_AMD_FOUND
                                                                            : LW_AMD_FAILED;
    if (found == LW_AMD_ABSENT)
        parser->text = before;
    if (found != LW_AMD_FOUND)
        return found;

    next.text = (lw_span){name.start, parser->text.start};
    if (statement->given & LW_AMD_BIT(next.modifier) ||
        statement->modifier_count == LW_AMD_MOST_MODIFIERS) {
        lw_amd_fail(parser, next.text, "`%.*s` repeats or contradicts an earlier modifier",
                    LW_SPAN_ARGS(name));
        return LW_AMD_FAILED;
    }
    statement->given |= LW_AMD_BIT(next.modifier);
    statement->modifiers[statement->modifier_count++] = next;
    return LW_AMD_FOUND;
}
