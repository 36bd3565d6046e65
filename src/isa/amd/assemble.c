/* Fits a parsed statement to an encoding: the short one if it can, and otherwise the long one. */
#include <inttypes.h>
#include <math.h>

#include "base/float_format.h"
#include "isa/amd/text.h"

typedef struct assembly {
    lw_amd_parser parser;
    lw_amd_instruction instruction;
    /* What was written for each role of each half, or NULL. */
    const lw_amd_written *written[2][LW_AMD_ROLES];
    const lw_amd_written *literal, *branch;
} assembly;

/* One operation, on its way into one form. */
typedef struct fitting {
    assembly *whole;
    lw_amd_parser *parser;
    const lw_amd_statement *statement;
    const lw_amd_form *form;
    lw_amd_operation *operation;
    const lw_amd_written **written;
    lw_span named_half,
        plain_half; /* a 16-bit vector register with `.l` or `.h`, and one without */
} fitting;

static const char *mnemonic_of(const fitting *fit) {
    return fit->statement->row->opcode.mnemonic;
}

static const lw_amd_field *find_field(const lw_amd_form *form, unsigned modifier) {
    const lw_amd_field *field = lw_amd_format_of(form)->fields;
    while (field->modifier != modifier)
        field++;
    return field;
}

static bool set_field(fitting *fit, const lw_amd_field *field, int64_t value, bool either_sign,
                      lw_span at) {
    int64_t span = INT64_C(1) << (field->bias ? 1 : field->bits.width);
    int64_t least = field->is_signed || either_sign ? -span / 2 : 0;
    int64_t most = field->is_signed ? span / 2 - 1 : span - 1;
    if (value < least || value > most)
        return lw_amd_fail(fit->parser, at,
                           "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64,
                           lw_amd_modifier_name(field->modifier), least, most, value);
    fit->whole->instruction.modifiers[field->modifier] = (int32_t)value;
    return true;
}

static bool is_cache_policy(unsigned modifier) {
    return modifier >= LW_AMD_GLC && modifier <= LW_AMD_DLC;
}

static bool refuse_modifier(fitting *fit, const lw_amd_written_modifier *given) {
    bool needs_dpp = given->modifier >= LW_AMD_ROW_MASK && given->modifier <= LW_AMD_FI;
    const char *fix =
        needs_dpp ? "it follows a lane pattern such as `quad_perm` or `row_shr`" : NULL;
    return lw_amd_fail_fix(fit->parser, given->text, fix, "`%.*s` takes no `%.*s`",
                           LW_SPAN_ARGS(fit->statement->mnemonic), LW_SPAN_ARGS(given->text));
}

static bool fit_modifiers(fitting *fit) {
    const lw_amd_statement *statement = fit->statement;
    int32_t *modifiers = fit->whole->instruction.modifiers;
    if (statement->dpp == LW_AMD_DPP16)
        modifiers[LW_AMD_ROW_MASK] = modifiers[LW_AMD_BANK_MASK] = 15;
    modifiers[LW_AMD_FORMAT] = LW_AMD_USUAL_FORMAT;
    if (statement->row->flags & LW_AMD_RAY)
        modifiers[LW_AMD_DMASK] = 15;

    const lw_amd_field *last = NULL;
    for (unsigned i = 0; i < statement->modifier_count; i++) {
        const lw_amd_written_modifier *given = &statement->modifiers[i];
        if (!lw_amd_takes(fit->form, given->modifier))
            return refuse_modifier(fit, given);
        const lw_amd_field *field = find_field(fit->form, given->modifier);
        if (last && field < last &&
            !(is_cache_policy(field->modifier) && is_cache_policy(last->modifier)))
            return lw_amd_fail(fit->parser, given->text, "`%.*s` must come before `%.*s`",
                               LW_SPAN_ARGS(given->text), LW_SPAN_ARGS(given[-1].text));
        last = field;
        if (field->bits.width && !set_field(fit, field, given->value, false, given->text))
            return false;
    }
    if (lw_amd_takes(fit->form, LW_AMD_DIM) && !(statement->given & LW_AMD_BIT(LW_AMD_DIM)))
        return lw_amd_fail_fix(fit->parser, statement->mnemonic,
                               "add one such as `dim:SQ_RSRC_IMG_2D`", "`%s` needs a `dim`",
                               mnemonic_of(fit));
    return true;
}

static bool fit_known_integer(fitting *fit, const lw_amd_written *written, unsigned modifier,
                              bool either_sign) {
    if (written->number.kind != LW_INTEGER || written->neg || written->abs || written->sext ||
        written->lit)
        return lw_amd_fail(fit->parser, written->text,
                           "expected an integer that is known by this line");
    return set_field(fit, find_field(fit->form, modifier), written->number.integer, either_sign,
                     written->text);
}

static bool fit_immediate(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written) {
    lw_amd_notation notation = slot->notation;
    if (notation == LW_AMD_AS_BRANCH && written->number.kind == LW_DEFERRED) {
        fit->whole->branch = written;
        return true;
    }
    bool is_unsigned = notation == LW_AMD_AS_UNSIGNED || notation == LW_AMD_AS_OPTIONAL ||
                       notation == LW_AMD_AS_HWREG || notation == LW_AMD_AS_MESSAGE;
    return fit_known_integer(fit, written, slot->role, !is_unsigned);
}

static bool claim_literal(fitting *fit, const lw_amd_written *written, uint32_t value) {
    assembly *whole = fit->whole;
    const lw_amd_written *first = whole->literal;
    if (first && (whole->instruction.literal != value || first->number.kind == LW_DEFERRED ||
                  written->number.kind == LW_DEFERRED))
        return lw_amd_fail_fix(fit->parser, written->text, "put one of them in a register first",
                               "only one literal fits, and `%.*s` has taken its place",
                               LW_SPAN_ARGS(first->text));
    whole->literal = written;
    whole->instruction.literal = value;
    return true;
}

/* Where the encoding has no bits for -x and |x|, they change the constant itself. */
static void fold_signs(const lw_amd_slot *slot, const lw_amd_written *written,
                       lw_expression *number) {
    int64_t sign = INT64_C(1) << (LW_MIN(lw_amd_type_bits(slot->type), 32) - 1);
    if (written->abs) {
        number->real = fabs(number->real);
        number->integer &= ~sign;
    }
    if (written->neg) {
        number->real = -number->real;
        number->integer ^= sign;
    }
}

/* Returns the operand's code, or 0. */
static unsigned code_constant(const lw_amd_slot *slot, const lw_amd_written *written, bool folds,
                              uint32_t *literal) {
    lw_expression number = written->number;
    bool has_signs = written->neg || written->abs;
    if (number.kind == LW_DEFERRED) {
        bool takes_word = slot->type == LW_AMD_B32 || slot->type == LW_AMD_F32;
        return takes_word && !slot->fixed && !has_signs ? LW_AMD_LITERAL : 0;
    }
    /* Only an inline constant can be all of 64 bits. */
    if (written->lit && lw_amd_type_bits(slot->type) == 64 &&
        (number.kind == LW_REAL ? slot->type != LW_AMD_F64
                                : number.integer < INT32_MIN || number.integer > UINT32_MAX))
        return 0;
    if (number.kind == LW_REAL) {
        if (folds)
            fold_signs(slot, written, &number);
        return lw_amd_code_real(slot, number.real, literal);
    }
    unsigned code = lw_amd_code_integer(slot, number.integer, literal);
    /* The sign of a double's upper half and that of an integer are different bits. */
    if (has_signs && slot->type == LW_AMD_F64 &&
        (folds || written->lit ||
         lw_amd_inline_code(slot->type, (uint64_t)number.integer) == LW_AMD_LITERAL))
        return 0;
    if (!code || !folds)
        return code;
    number.integer = *literal;
    fold_signs(slot, written, &number);
    return lw_amd_code_integer(slot, number.integer, literal);
}

static bool fit_constant(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written,
                         lw_amd_operand *out) {
    if (!(slot->kinds & (LW_AMD_IS_INLINE | LW_AMD_IS_LITERAL)))
        return lw_amd_refuse_operand(fit->parser, written, slot, out->count, LW_AMD_WRONG_KIND);
    if (written->number.kind == LW_REAL && fit->operation->opcode->family == LW_AMD_SOPK)
        return lw_amd_fail(fit->parser, written->text, "expected an integer");
    bool folds = (written->neg || written->abs) && !slot->marked;
    uint32_t literal = 0;
    unsigned code = code_constant(slot, written, folds, &literal);
    if (!code && written->number.kind == LW_DEFERRED)
        return lw_amd_fail_fix(fit->parser, written->text,
                               "only a plain 32-bit source can be an address or be defined later",
                               "`%.*s` is not known by this line", LW_SPAN_ARGS(written->text));
    if (!code)
        return lw_amd_fail(
            fit->parser, written->text, "`%.*s` does not fit %s", LW_SPAN_ARGS(written->text),
            lw_amd_type_bits(slot->type) == 64   ? "the 32-bit literal of a 64-bit operand"
            : lw_amd_type_bits(slot->type) == 16 ? "a 16-bit operand"
                                                 : "a 32-bit operand");
    if (folds)
        out->neg = out->abs = false;
    out->code = (uint16_t)(written->lit || slot->fixed ? LW_AMD_LITERAL : code);
    return out->code != LW_AMD_LITERAL || claim_literal(fit, written, literal);
}

static bool fit_half(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written,
                     lw_amd_operand *out) {
    if (!slot->halved || !lw_amd_is_vgpr(*out))
        return !written->reg.half || lw_amd_fail(fit->parser, written->text,
                                                 "this operand is not half of a vector register");
    *(written->reg.half ? &fit->named_half : &fit->plain_half) = written->text;
    if (fit->named_half.start && fit->plain_half.start)
        return lw_amd_fail_fix(fit->parser, fit->plain_half, "add `.l` for the low half",
                               "name the half of every 16-bit register, or of none");
    out->high = written->reg.half == 2;
    return true;
}

static bool fit_signs(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written,
                      lw_amd_operand *out) {
    bool has_bits = slot->marks & 1 << LW_AMD_MARK_NEG;
    /* sext() changes nothing on these chips, but LLVM takes it on a few 16-bit integers. */
    lw_amd_variant variant = lw_amd_format_of(fit->form)->variant;
    bool takes_sext = slot->type == LW_AMD_B16 ? variant == LW_AMD_SHORT_DPP16
                                               : slot->type == LW_AMD_F16 && slot->marked;
    if (written->sext)
        return (takes_sext && !slot->takes_signs && slot->role != LW_AMD_DST) ||
               lw_amd_fail(fit->parser, written->text, "this operand takes no sext()");
    if (!slot->takes_signs || (!has_bits && written->kind != LW_AMD_WROTE_NUMBER))
        return lw_amd_fail_fix(fit->parser, written->text,
                               lw_amd_takes(fit->form, LW_AMD_NEG_LO) ? "use neg_lo and neg_hi"
                               : slot->takes_signs
                                   ? "the `_e64` encoding has them, if there is one"
                                   : "only the float sources of vector instructions do",
                               "this operand takes no `-x` or `|x|`");
    out->neg = written->neg;
    out->abs = written->abs;
    return true;
}

static bool may_be_off(const fitting *fit, const lw_amd_slot *slot) {
    return slot->present_bit != LW_AMD_NO_BIT ||
           (slot->role == LW_AMD_BASE && fit->operation->opcode->family <= LW_AMD_SCRATCH);
}

static bool fit_value(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written,
                      unsigned count) {
    lw_amd_operand *out = &fit->operation->operands[slot->role];
    if (written->kind == LW_AMD_WROTE_OFF || !count) {
        *out = (lw_amd_operand){0};
        return (written->kind == LW_AMD_WROTE_OFF && (!count || may_be_off(fit, slot))) ||
               lw_amd_refuse_operand(fit->parser, written, slot, count, LW_AMD_WRONG_KIND);
    }
    *out = (lw_amd_operand){.type = slot->type, .count = (uint8_t)count};
    if ((written->neg || written->abs || written->sext) && !fit_signs(fit, slot, written, out))
        return false;
    if (written->kind == LW_AMD_WROTE_NUMBER) {
        if (!fit_constant(fit, slot, written, out))
            return false;
    } else {
        out->code = written->reg.code;
        if (written->reg.count && written->reg.count != count)
            return lw_amd_refuse_operand(fit->parser, written, slot, count, LW_AMD_WRONG_KIND);
        if ((slot->halved || written->reg.half) && !fit_half(fit, slot, written, out))
            return false;
    }
    lw_amd_fault fault = lw_amd_operand_fault(slot, out);
    return fault == LW_AMD_FITS || lw_amd_refuse_operand(fit->parser, written, slot, count, fault);
}

static bool fit_address_list(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *list) {
    uint8_t counts[LW_AMD_ADDRESS_PARTS];
    unsigned parts = lw_amd_address_parts(&fit->whole->instruction, counts);
    if (parts != fit->statement->address_count)
        return lw_amd_fail(fit->parser, list->text,
                           "with these modifiers `%s` takes %u addresses, not %u", mnemonic_of(fit),
                           parts, fit->statement->address_count);
    for (unsigned i = parts; i--;) {
        lw_amd_written entry = {.text = list->text, .reg = fit->statement->addresses[i]};
        if (!fit_value(fit, slot, &entry, counts[i]))
            return false;
        if (i)
            fit->whole->instruction.more_addresses[i - 1] = fit->operation->operands[slot->role];
    }
    return true;
}

static bool fit_memory_operand(fitting *fit, const lw_amd_slot *slot,
                               const lw_amd_written *written) {
    if (written->kind == LW_AMD_WROTE_LIST)
        return fit_address_list(fit, slot, written);
    unsigned count = lw_amd_memory_count(&fit->whole->instruction, slot);
    if (!count && slot->role == LW_AMD_DST)
        return lw_amd_fail_fix(fit->parser, written->text, "add `glc`, or leave this operand out",
                               "an atomic returns the old value only with `glc`");
    /* Before ranges of 5 to 7 registers could be written, image addresses were rounded up. */
    if (slot->role == LW_AMD_ADDRESS && count >= 5 && count < 8 &&
        written->kind == LW_AMD_WROTE_REGISTER && written->reg.count == 8)
        count = 8;
    return fit_value(fit, slot, written, count);
}

static bool fit_operand(fitting *fit, const lw_amd_slot *slot, const lw_amd_written *written) {
    if (slot->notation != LW_AMD_AS_VALUE)
        return !written || fit_immediate(fit, slot, written);
    unsigned count = slot->counts[fit->parser->host->target.wave_size == 64];
    bool is_scalar_offset =
        slot->role == LW_AMD_SOFFSET && fit->operation->opcode->family == LW_AMD_SMEM;
    lw_amd_operand *out = &fit->operation->operands[slot->role];
    fit->written[slot->role] = written;
    if (is_scalar_offset && (!written || written->kind == LW_AMD_WROTE_NUMBER)) {
        *out = (lw_amd_operand){.code = LW_AMD_NULL, .type = slot->type, .count = 1};
        if (fit->statement->given & LW_AMD_BIT(LW_AMD_OFFSET))
            return lw_amd_fail(fit->parser, written ? written->text : fit->statement->mnemonic,
                               "`offset:` adds to a register; a constant offset stands alone");
        return !written || fit_known_integer(fit, written, LW_AMD_OFFSET, false);
    }
    if (!written) {
        if (slot->fixed)
            *out =
                (lw_amd_operand){.code = slot->fixed, .type = slot->type, .count = (uint8_t)count};
        return true;
    }
    return lw_amd_sizes_vary(fit->operation->opcode) ? fit_memory_operand(fit, slot, written)
                                                     : fit_value(fit, slot, written, count);
}

static bool may_be_left_out(const fitting *fit, const lw_amd_slot *slot) {
    if (slot->notation != LW_AMD_AS_VALUE)
        return slot->notation == LW_AMD_AS_OPTIONAL;
    if (slot->role == LW_AMD_SOFFSET)
        return fit->operation->opcode->family == LW_AMD_SMEM;
    if (slot->role == LW_AMD_DST && fit->statement->row->flags & LW_AMD_ATOMIC)
        return !fit->whole->instruction.modifiers[LW_AMD_GLC];
    return slot->fixed == LW_AMD_VCC_LO;
}

static bool fit_operands(fitting *fit) {
    const lw_amd_statement *statement = fit->statement;
    const lw_amd_slot *slots = lw_amd_slots_of(fit->form);
    unsigned count = LW_MIN(fit->form->slot_count, LW_AMD_MOST_SLOTS);
    const lw_amd_written *written[LW_AMD_MOST_SLOTS];
    unsigned visible = 0;
    for (unsigned i = 0; i < count; i++)
        visible += !slots[i].hidden;
    /* Those that may be left out are all written, or none is. */
    unsigned used = 0;
    for (unsigned i = 0; i < count; i++) {
        bool left_out = slots[i].hidden ||
                        (statement->operand_count < visible && may_be_left_out(fit, &slots[i]));
        written[i] = left_out ? NULL : &statement->operands[used++];
    }
    if (used != statement->operand_count)
        return lw_amd_refuse_operand_count(fit->parser, statement, fit->form);

    /* Whether there is a base decides the size of the address before it. */
    if (fit->operation->opcode->family == LW_AMD_GLOBAL && used)
        fit->operation->operands[LW_AMD_BASE].count =
            statement->operands[used - 1].kind != LW_AMD_WROTE_OFF;
    for (unsigned i = 0; i < count; i++)
        if (!fit_operand(fit, &slots[i], written[i]))
            return false;
    return true;
}

static bool fit_op_sel(fitting *fit, const lw_amd_written_modifier *given, lw_amd_role role,
                       bool high) {
    const lw_amd_written *written = fit->written[role];
    if (fit->plain_half.start && fit->operation->opcode->family < LW_AMD_VOP3)
        return lw_amd_fail_fix(fit->parser, given->text,
                               "write `.l` or `.h` after each 16-bit register",
                               "`%s` takes op_sel only with named halves", mnemonic_of(fit));
    unsigned half = written && written->kind == LW_AMD_WROTE_REGISTER ? written->reg.half : 0;
    if (half && given->value && high != (half == 2))
        return lw_amd_fail_fix(fit->parser, given->text, "leave op_sel out",
                               "op_sel contradicts `%.*s`", LW_SPAN_ARGS(written->text));
    fit->operation->operands[role].high |= high;
    return true;
}

static bool fit_lists(fitting *fit) {
    lw_amd_operand *operands = fit->operation->operands;
    lw_amd_role roles[4];
    unsigned count = lw_amd_listed_roles(fit->operation, roles);
    for (unsigned entry = 0; entry < count; entry++)
        operands[roles[entry]].op_sel_hi = !(fit->statement->row->flags & LW_AMD_MIX);
    for (unsigned i = 0; i < fit->statement->modifier_count; i++) {
        const lw_amd_written_modifier *given = &fit->statement->modifiers[i];
        if (given->modifier == LW_AMD_OP_SEL && fit->statement->row->flags & LW_AMD_PERMUTES &&
            given->value >> count)
            return lw_amd_fail(fit->parser, given->text, "this op_sel has two entries");
        for (unsigned entry = 0; entry < count; entry++) {
            lw_amd_operand *operand = &operands[roles[entry]];
            bool set = given->value >> entry & 1;
            if (given->modifier == LW_AMD_OP_SEL && !fit_op_sel(fit, given, roles[entry], set))
                return false;
            if (given->modifier == LW_AMD_OP_SEL_HI)
                operand->op_sel_hi = set;
            else if (given->modifier == LW_AMD_NEG_LO)
                operand->neg = set;
            else if (given->modifier == LW_AMD_NEG_HI)
                operand->neg_hi = set;
        }
    }
    return true;
}

static bool fit_form(assembly *whole, const lw_amd_statement *statement, uint16_t form,
                     bool second) {
    fitting fit = {.whole = whole,
                   .parser = &whole->parser,
                   .statement = statement,
                   .form = &lw_amd_forms[form],
                   .operation = second ? &whole->instruction.y : &whole->instruction.x,
                   .written = whole->written[second]};
    if (!second) {
        lw_amd_clear(&whole->instruction, sizeof whole->instruction);
        whole->instruction.dpp = (uint8_t)statement->dpp;
        whole->literal = whole->branch = NULL;
    }
    fit.operation->opcode = &statement->row->opcode;
    fit.operation->form = fit.form;
    bool has_lists =
        statement->row->opcode.family == LW_AMD_VOP3P || statement->given >> LW_AMD_OP_SEL;
    return fit_modifiers(&fit) && fit_operands(&fit) && (!has_lists || fit_lists(&fit));
}

static bool refuse_variant(assembly *whole, const lw_amd_statement *statement,
                           const uint16_t *forms) {
    const char *name = statement->row->opcode.mnemonic;
    bool has_dpp = forms[LW_AMD_SHORT_DPP16] || forms[LW_AMD_LONG_DPP16];
    lw_amd_parser *parser = &whole->parser;
    if (statement->dpp && !has_dpp)
        return lw_amd_fail(parser, statement->mnemonic, "`%s` cannot use DPP", name);
    if (forms[LW_AMD_SECOND] && !forms[LW_AMD_SHORT])
        return lw_amd_fail_fix(parser, statement->mnemonic, "swap the two halves",
                               "`%s` can only follow `::`", name);
    if (!statement->dpp && has_dpp &&
        !(statement->variants & (1 << LW_AMD_SHORT | 1 << LW_AMD_LONG)))
        return lw_amd_fail_fix(parser, statement->mnemonic, "add one such as `row_shr:1`",
                               "DPP needs a lane pattern");
    return lw_amd_fail_fix(parser, statement->mnemonic, "leave the suffix out",
                           "`%s` has no encoding with this suffix%s", name,
                           statement->dpp ? " and DPP" : "");
}

static bool fit_first(assembly *whole, const lw_amd_statement *statement) {
    static const lw_amd_variant by_dpp[] = {LW_AMD_SHORT, LW_AMD_SHORT_DPP16, LW_AMD_SHORT_DPP8};
    const uint16_t *forms = statement->row->forms[whole->parser.host->target.chip->generation];
    unsigned variant = statement->address_count ? LW_AMD_SCATTERED : by_dpp[statement->dpp];
    uint16_t shorter = statement->variants >> variant & 1 ? forms[variant] : 0;
    uint16_t longer = variant < LW_AMD_SECOND && statement->variants >> (variant + 1) & 1
                          ? forms[variant + 1]
                          : 0;
    if (!shorter && !longer)
        return refuse_variant(whole, statement, forms);
    if (shorter && longer) {
        whole->parser.quiet = true;
        bool fits = fit_form(whole, statement, shorter, false);
        whole->parser.quiet = false;
        if (fits)
            return true;
    }
    return fit_form(whole, statement, longer ? longer : shorter, false);
}

static bool fit_second(assembly *whole, const lw_amd_statement *first, lw_amd_statement *second) {
    lw_amd_parser *parser = &whole->parser;
    bool is_dual = first->row->opcode.family == LW_AMD_VOPD;
    if (lw_span_empty(parser->text))
        return !is_dual || lw_amd_fail_fix(parser, first->mnemonic, "join two of them with `::`",
                                           "a dual issue needs a second half");
    if (!is_dual)
        return lw_amd_fail(parser, first->mnemonic,
                           "only v_dual instructions can be joined by `::`");
    parser->text.start += 2;
    if (!lw_amd_parse_statement(parser, second))
        return false;
    uint16_t form = second->row->forms[parser->host->target.chip->generation][LW_AMD_SECOND];
    if (!form || second->variants != ~0U)
        return lw_amd_fail(parser, second->mnemonic, "expected a v_dual instruction after `::`");
    if (!lw_span_empty(parser->text))
        return lw_amd_fail(parser, parser->text, "a dual issue has only two halves");
    return fit_form(whole, second, form, true);
}

static lw_span place_of(const assembly *whole, const lw_amd_statement *statement,
                        const lw_amd_problem *problem) {
    const lw_amd_operation *halves[] = {&whole->instruction.x, &whole->instruction.y};
    for (size_t half = 0; half < LW_COUNT(halves); half++)
        for (size_t role = 0; role < LW_AMD_ROLES; role++)
            if (problem->operand == &halves[half]->operands[role] && whole->written[half][role])
                return whole->written[half][role]->text;
    for (unsigned i = 0; i < statement->modifier_count && !problem->operand; i++)
        if (statement->modifiers[i].modifier == problem->modifier)
            return statement->modifiers[i].text;
    return statement->mnemonic;
}

static void warn_about_number(lw_parse_host *host, const lw_amd_opcode *opcode,
                              const lw_amd_written *written) {
    bool is_alu = opcode->family <= LW_AMD_SOPK || lw_amd_is_vector_alu(opcode);
    if (is_alu && written->number.is_parameter)
        host->report(
            host, LW_WARNING, written->text,
            "a parameter's name is its offset in the arguments, not its value",
            "load the value with s_load_b32, or write offsetof(NAME) if the offset is meant");
}

static void count_register(lw_amd_register reg, lw_encoded *out) {
    uint32_t end = reg.code + reg.count;
    if (reg.code >= LW_AMD_VGPR0)
        out->vector_registers = LW_MAX(out->vector_registers, end - LW_AMD_VGPR0);
    else if (reg.code < LW_AMD_SGPRS)
        out->scalar_registers = LW_MAX(out->scalar_registers, end);
}

static void note_operands(lw_parse_host *host, const lw_amd_statement *statement, lw_encoded *out) {
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const lw_amd_written *written = &statement->operands[i];
        if (written->kind == LW_AMD_WROTE_REGISTER)
            count_register(written->reg, out);
        else if (written->kind == LW_AMD_WROTE_NUMBER)
            warn_about_number(host, &statement->row->opcode, written);
    }
    for (unsigned i = 0; i < statement->address_count; i++)
        count_register(statement->addresses[i], out);
}

static void note_literal(const assembly *whole, lw_encoded *out) {
    const lw_amd_written *literal = whole->literal;
    if (literal->number.kind == LW_DEFERRED) {
        out->fixup.kind = LW_FIXUP_WORD;
        out->fixup.offset = out->size - 4;
        out->fixup.value = literal->number;
    }
    for (unsigned role = LW_AMD_SRC0; role <= LW_AMD_SRC2; role++)
        if (whole->written[0][role] == literal && literal->number.kind == LW_REAL &&
            whole->instruction.x.operands[role].type == LW_AMD_F64 &&
            (uint32_t)lw_f64_bits(literal->number.real))
            whole->parser.host->report(whole->parser.host, LW_WARNING, literal->text,
                                       "a literal holds only the upper 32 bits of this double",
                                       "for the exact value, put it in two registers");
}

bool lw_amd_assemble(lw_parse_host *host, lw_span text, lw_encoded *out) {
    assembly whole;
    whole.parser = (lw_amd_parser){.host = host, .text = text};
    lw_amd_clear((void *)whole.written, sizeof whole.written);
    lw_amd_statement first;
    lw_amd_statement second;
    second.operand_count = second.address_count = 0;
    if (!lw_amd_parse_statement(&whole.parser, &first) || !fit_first(&whole, &first) ||
        !fit_second(&whole, &first, &second))
        return false;
    lw_amd_problem problem;
    if (!lw_amd_check(host->target, &whole.instruction, &problem))
        return lw_amd_fail_fix(&whole.parser, place_of(&whole, &first, &problem), problem.fix, "%s",
                               problem.message);

    out->size = lw_amd_encode(&whole.instruction, out->bytes);
    out->scalar_registers = out->vector_registers = 0;
    note_operands(host, &first, out);
    note_operands(host, &second, out);
    out->fixup.kind = LW_FIXUP_NONE;
    if (whole.literal)
        note_literal(&whole, out);
    if (whole.branch) {
        out->fixup.kind = LW_FIXUP_BRANCH16;
        out->fixup.offset = 0;
        out->fixup.value = whole.branch->number;
    }
    return true;
}
