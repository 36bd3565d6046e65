/* Says why an instruction is refused, and what would do instead. */
#include <stdio.h>

#include "base/bytes.h"
#include "base/suggest.h"
#include "isa/amd/text.h"

bool lw_amd_refuse_mnemonic(lw_amd_parser *parser, lw_span typed, lw_span without_suffix) {
    const lw_chip *chip = parser->host->target.chip;
    if (lw_span_length(typed) > 5 && memcmp(typed.end - 5, "_sdwa", 5) == 0)
        return lw_amd_fail_fix(parser, typed,
                               "use `.h`, op_sel or v_bfe_u32 to reach part of a register",
                               "%s has no SDWA encodings", chip->name);
    lw_suggestion suggestion = lw_suggest(without_suffix);
    /* Rows first, so that an old alias never wins a tie. */
    for (size_t i = 0; i < lw_amd_row_count; i++)
        if (lw_amd_rows[i].opcode.generations >> chip->generation & 1)
            lw_suggest_offer(&suggestion, lw_amd_rows[i].opcode.mnemonic);
    for (const lw_amd_spelling *next = lw_amd_spellings; next < lw_amd_spellings + LW_AMD_SPELLINGS;
         next++)
        if (next->length && lw_amd_rows[next->row].opcode.generations >> chip->generation & 1)
            lw_suggest_offer(&suggestion, &lw_amd_spelling_text[next->text]);
    char fix[96];
    if (suggestion.best)
        snprintf(fix, sizeof fix, "did you mean `%s`?", suggestion.best);
    return lw_amd_fail_fix(parser, typed, suggestion.best ? fix : NULL,
                           "%s has no instruction `%.*s`", chip->name, LW_SPAN_ARGS(typed));
}

static void put_register(lw_bytes *out, unsigned code, unsigned count) {
    char text[32];
    lw_bytes_append(out, text, (size_t)(lw_amd_put_register(text, code, count) - text));
}

static void put_example(lw_bytes *out, const lw_amd_slot *slot, unsigned count, unsigned index) {
    static const char *const notations[LW_AMD_NOTATIONS] = {
        [LW_AMD_AS_BRANCH] = "label",
        [LW_AMD_AS_WAITCNT] = "vmcnt(0)",
        [LW_AMD_AS_DEPCTR] = "depctr_va_vdst(0)",
        [LW_AMD_AS_DELAY] = "instid0(VALU_DEP_1)",
        [LW_AMD_AS_HWREG] = "hwreg(HW_REG_MODE)",
        [LW_AMD_AS_MESSAGE] = "sendmsg(MSG_INTERRUPT)",
        [LW_AMD_AS_TARGET] = "mrt0",
        [LW_AMD_AS_ATTRIBUTE] = "attr0.x"};
    if (slot->notation != LW_AMD_AS_VALUE || slot->fixed == LW_AMD_LITERAL)
        lw_bytes_puts(out, notations[slot->notation] ? notations[slot->notation] : "0");
    else if (slot->fixed || slot->kinds == LW_AMD_IS_NULL)
        put_register(out, slot->fixed ? slot->fixed : LW_AMD_NULL, count);
    else
        put_register(out, (slot->kinds & LW_AMD_IS_VGPR ? LW_AMD_VGPR0 : 0) + index, count);
}

/* Frees `message` and `fix`. */
static bool refuse(lw_amd_parser *parser, lw_span at, lw_bytes *message, lw_bytes *fix) {
    lw_amd_fail_fix(parser, at, fix->size ? lw_bytes_text(fix) : NULL, "%s",
                    lw_bytes_text(message));
    free(message->data);
    free(fix->data);
    return false;
}

bool lw_amd_refuse_operand_count(lw_amd_parser *parser, const lw_amd_statement *statement,
                                 const lw_amd_form *form) {
    if (parser->quiet)
        return false;
    const lw_amd_opcode *opcode = &statement->row->opcode;
    lw_bytes fix = {0};
    lw_bytes_printf(&fix, "it is written like `%s", opcode->mnemonic);
    unsigned written = 0;
    unsigned index = 0;
    for (unsigned i = 0; i < form->slot_count; i++) {
        const lw_amd_slot *slot = &lw_amd_slots_of(form)[i];
        unsigned count = LW_MAX(slot->counts[parser->host->target.wave_size == 64], 1);
        if (opcode->family == LW_AMD_GLOBAL && slot->role == LW_AMD_ADDRESS)
            count = 1;
        if (slot->hidden)
            continue;
        lw_bytes_puts(&fix, written++ ? ", " : " ");
        index = (unsigned)lw_align_up(index, slot->kinds & LW_AMD_IS_VGPR ? 1 : LW_MIN(count, 4));
        put_example(&fix, slot, count, index);
        index += count;
    }
    lw_bytes_putc(&fix, '`');

    lw_span rest = lw_span_trim(parser->text);
    bool more_text = !lw_span_empty(rest) && *rest.start != ':';
    bool too_many = more_text || statement->operand_count > written;
    lw_bytes message = {0};
    lw_bytes_printf(&message, "too %s operands: `%s` takes %u", too_many ? "many" : "few",
                    opcode->mnemonic, written);
    return refuse(parser, more_text ? rest : statement->mnemonic, &message, &fix);
}

static void put_expected(lw_bytes *out, const lw_amd_slot *slot, unsigned count) {
    bool vector = slot->kinds & LW_AMD_IS_VGPR;
    bool scalar = slot->kinds & LW_AMD_IS_SGPR;
    const char *file = vector && scalar ? "" : vector ? "vector " : "scalar ";
    if (!count) {
        lw_bytes_puts(out, "`off`");
    } else if (slot->fixed == LW_AMD_LITERAL) {
        lw_bytes_puts(out, "a constant");
    } else if (!vector && !scalar) {
        lw_bytes_putc(out, '`');
        put_example(out, slot, count, 0);
        lw_bytes_putc(out, '`');
    } else {
        if (count == 1)
            lw_bytes_printf(out, "a %sregister", file);
        else
            lw_bytes_printf(out, "%u %sregisters", count, file);
        if (slot->kinds & LW_AMD_IS_INLINE)
            lw_bytes_puts(out, slot->kinds & LW_AMD_IS_LITERAL ? " or a constant"
                                                               : " or an inline constant");
    }
}

static void suggest_register(lw_bytes *fix, const char *before, unsigned code, unsigned count) {
    lw_bytes_printf(fix, "%s `", before);
    put_register(fix, code, count);
    lw_bytes_putc(fix, '`');
}

static void suggest_width(lw_bytes *fix, const lw_amd_written *written, const lw_amd_slot *slot,
                          unsigned count) {
    lw_amd_operand resized = {.code = written->reg.code, .count = (uint8_t)count};
    if (count > 1 && !lw_amd_is_vgpr(resized))
        resized.code &= (uint16_t)(count == 2 ? ~1 : ~3);
    if (lw_amd_operand_fault(slot, &resized) != LW_AMD_FITS)
        return;
    const char *before = slot->type != LW_AMD_MASK ? "write"
                         : count == 1              ? "in wave32 the mask is"
                                                   : "in wave64 the mask is";
    suggest_register(fix, before, resized.code, count);
}

/* A stray name that ends in a number, such as `vv1` or `V1`, is most likely a register. */
static void suggest_for_name(lw_bytes *fix, lw_span name, const lw_amd_slot *slot) {
    lw_span digits = {name.end, name.end};
    while (digits.start > name.start && lw_is_digit(digits.start[-1]))
        digits.start--;
    if (!lw_span_empty(digits) && digits.start - name.start <= 2 && lw_span_length(digits) <= 3)
        lw_bytes_printf(fix, "did you mean `%c%.*s`?", slot->kinds & LW_AMD_IS_VGPR ? 'v' : 's',
                        LW_SPAN_ARGS(digits));
    else
        lw_bytes_puts(fix, "to give a register a name, use `.reg` before this line");
}

static void suggest_for_kind(lw_bytes *fix, const lw_amd_written *written, const lw_amd_slot *slot,
                             unsigned count) {
    bool is_register = written->kind == LW_AMD_WROTE_REGISTER;
    bool is_vector = is_register && written->reg.code >= LW_AMD_VGPR0;
    if (written->kind == LW_AMD_WROTE_NUMBER && written->number.kind == LW_DEFERRED)
        suggest_for_name(fix, written->text, slot);
    else if (is_register && count && written->reg.count && written->reg.count != count)
        suggest_width(fix, written, slot, count);
    else if (is_vector && !(slot->kinds & LW_AMD_IS_VGPR) && slot->role >= LW_AMD_SRC0)
        lw_bytes_puts(fix, "v_readfirstlane_b32 copies one lane to a scalar register");
    else if (!is_vector && written->kind != LW_AMD_WROTE_OFF && slot->role >= LW_AMD_SRC0 &&
             slot->kinds == LW_AMD_IS_VGPR)
        lw_bytes_puts(fix, "copy it to a vector register with v_mov_b32");
    else if (written->kind == LW_AMD_WROTE_NUMBER && slot->kinds & LW_AMD_IS_INLINE)
        lw_bytes_puts(fix, "the inline constants are -16 to 64, and 0.5, 1.0, 2.0 and 4.0 with "
                           "either sign; put any other in a register");
}

bool lw_amd_refuse_operand(lw_amd_parser *parser, const lw_amd_written *written,
                           const lw_amd_slot *slot, unsigned count, lw_amd_fault fault) {
    if (parser->quiet)
        return false;
    lw_bytes message = {0};
    lw_bytes fix = {0};
    lw_span text = lw_span_trim(written->text);
    if (fault == LW_AMD_MISALIGNED) {
        lw_bytes_printf(&message, "%u scalar registers must start at a multiple of %u", count,
                        count == 2 ? 2 : 4);
        suggest_width(&fix, written, slot, count);
    } else if (fault == LW_AMD_PAST_V127) {
        lw_bytes_puts(&message, "in this encoding a 16-bit operand must be in v0 to v127");
    } else {
        lw_bytes_puts(&message, "expected ");
        put_expected(&message, slot, count);
        lw_bytes_printf(&message, ", not `%.*s`", LW_SPAN_ARGS(text));
        suggest_for_kind(&fix, written, slot, count);
    }
    if (!fix.size && slot->role == LW_AMD_ADDRESS)
        lw_bytes_puts(
            &fix, "the modifiers, and whether there is a scalar base, decide an address's size");
    return refuse(parser, text, &message, &fix);
}
