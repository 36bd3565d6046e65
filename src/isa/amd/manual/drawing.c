/* An instruction's bits, named from the same tables that decode them. */
#include "isa/amd/manual/manual.h"
#include "isa/amd/text.h"

const char *lw_amd_field_name(unsigned modifier) {
    switch (modifier) {
    case LW_AMD_IMMEDIATE: return "immediate";
    case LW_AMD_OMOD: return "omod";
    case LW_AMD_DPP_CTRL: return "dpp_ctrl";
    case LW_AMD_TARGET: return "target";
    case LW_AMD_ATTRIBUTE: return "attribute";
    default: return lw_amd_modifier_name(modifier);
    }
}

const char *lw_amd_slot_name(const lw_amd_slot *slot) {
    static const char *const roles[LW_AMD_ROLES] = {
        "dst", "carry", "src0", "src1", "src2", "src3", "address", "base", "soffset", "sampler"};
    return slot->notation == LW_AMD_AS_VALUE ? roles[slot->role] : lw_amd_field_name(slot->role);
}

const char *lw_amd_encoding_name(const lw_amd_form *form) {
    static const char *const families[LW_AMD_FAMILIES] = {
        "SOP1",   "SOP2",    "SOPC",  "SOPK",  "SOPP",    "SMEM",   "VOP1", "VOP2",
        "VOPC",   "VOP3",    "VOP3P", "VOPD",  "VINTERP", "LDSDIR", "DS",   "FLAT",
        "GLOBAL", "SCRATCH", "MUBUF", "MTBUF", "MIMG",    "EXP"};
    unsigned family = lw_amd_rows[form->row].opcode.family;
    unsigned variant = lw_amd_format_of(form)->variant;
    bool widened = family >= LW_AMD_VOP1 && family <= LW_AMD_VOPC && variant % 2;
    return families[widened ? LW_AMD_VOP3 : family];
}

typedef struct drawing {
    lw_bit_roles roles;
    lw_arena arena;
    const lw_amd_instruction *instruction;
} drawing;

static const char *operand_text(drawing *draft, lw_amd_operand operand) {
    char text[64];
    if (!operand.count)
        return "off";
    if (operand.code == LW_AMD_LITERAL)
        return "the literal";
    if (operand.code >= LW_AMD_FIRST_FLOAT && operand.code <= LW_AMD_LAST_FLOAT) {
        static const char *const floats[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                             "-2.0", "4.0",  "-4.0", "1 / (2 pi)"};
        return floats[operand.code - LW_AMD_FIRST_FLOAT];
    }
    if (lw_amd_is_constant(operand))
        return lw_arena_printf(&draft->arena, "the constant %d",
                               lw_amd_inline_integer(operand.code));
    if (!lw_amd_kind(operand.code))
        return "reserved";
    char *end = lw_amd_put_register(text, operand.code, operand.count);
    return lw_arena_text(&draft->arena, text, (size_t)(end - text));
}

static void name_bit(drawing *draft, uint8_t bit, const char *name) {
    if (bit != LW_AMD_NO_BIT)
        lw_name_bits(&draft->roles, bit, 1, name, NULL);
}

static void name_operation(drawing *draft, const lw_amd_operation *operation) {
    static const char *const marks[LW_AMD_MARKS] = {"neg", "abs", "op_sel", "neg_hi", "op_sel_hi"};
    const lw_amd_format *format = lw_amd_format_of(operation->form);
    lw_name_bits(&draft->roles, format->opcode.first, format->opcode.width, "opcode",
                 operation->opcode->mnemonic);
    for (unsigned i = 0; i < operation->form->slot_count; i++) {
        const lw_amd_slot *slot = &lw_amd_slots_of(operation->form)[i];
        if (slot->notation != LW_AMD_AS_VALUE)
            continue;
        const char *text = operand_text(draft, operation->operands[slot->role]);
        if (slot->shift)
            text = lw_arena_printf(&draft->arena, "%s (its number / %d)", text, 1 << slot->shift);
        if (!slot->fixed)
            lw_name_bits(&draft->roles, slot->bits.first, slot->bits.width, lw_amd_slot_name(slot),
                         text);
        name_bit(draft, slot->present_bit, "present");
        for (unsigned mark = 0; slot->marked && mark < LW_AMD_MARKS; mark++)
            name_bit(draft, slot->mark_bits[mark], marks[mark]);
    }
    for (unsigned i = 0; i < format->field_count; i++) {
        const lw_amd_field *field = &format->fields[i];
        if (field->bits.width && lw_amd_takes(operation->form, field->modifier))
            lw_name_bits(&draft->roles, field->bits.first, field->bits.width,
                         lw_amd_field_name(field->modifier),
                         lw_arena_printf(&draft->arena, "%d",
                                         draft->instruction->modifiers[field->modifier]));
    }
    lw_name_bits(&draft->roles, format->more_addresses.first, format->more_addresses.width,
                 "addresses", NULL);
}

/* The bits by which the decoder tells this encoding from the others. */
static uint64_t identifying_bits(lw_target target, uint64_t bits, const lw_amd_form *form) {
    unsigned prefix = (uint32_t)bits >> (32 - LW_AMD_PREFIX_BITS);
    const lw_amd_pattern *pattern =
        &lw_amd_patterns[lw_amd_patterns_by_prefix[target.chip->generation][prefix]];
    for (; pattern->mask; pattern++) {
        uint32_t opcode = lw_bit_field(bits, pattern->opcode.first, pattern->opcode.width);
        if ((bits & pattern->mask) == pattern->value &&
            &lw_amd_forms[lw_amd_forms_by_opcode[pattern->first + opcode]] == form)
            break;
    }
    return pattern->mask;
}

void lw_amd_draw(lw_target target, const lw_amd_instruction *instruction, const uint8_t *code,
                 lw_bytes *out) {
    drawing draft = {.instruction = instruction};
    const lw_amd_form *form = instruction->x.form;
    unsigned size = lw_amd_format_of(form)->size;
    name_operation(&draft, &instruction->x);
    if (instruction->y.opcode)
        name_operation(&draft, &instruction->y);
    uint64_t marker = identifying_bits(target, size > 4 ? lw_load64(code) : lw_load32(code), form);
    const char *encoding = lw_arena_printf(&draft.arena, "%s%s", lw_amd_encoding_name(form),
                                           instruction->dpp ? " with DPP" : "");
    for (; marker; marker &= marker - 1)
        lw_name_bits(&draft.roles, lw_first_bit(marker), 1, "encoding", encoding);
    if (instruction->size > size)
        lw_name_bits(&draft.roles, 8 * size, 32, "literal",
                     lw_arena_printf(&draft.arena, "0x%x", instruction->literal));
    lw_draw_bits(out, code, instruction->size, &draft.roles);
    lw_arena_free(&draft.arena);
}
