/* The disassembler. Its text is LLVM's, wherever LLVM's assembles back to the same bytes. */
#include "base/bytes.h"
#include "isa/amd/text.h"

enum { LONGEST_TEXT = 512 };

char *lw_amd_put_decimal(char *out, int32_t value) {
    uint32_t left = (uint32_t)value;
    if (left < 100) { /* with no branch on the number of digits */
        out[0] = (char)('0' + left / 10);
        out += left >= 10;
        out[0] = (char)('0' + left % 10);
        return out + 1;
    }
    if (value < 0) {
        *out++ = '-';
        left = 0 - left;
    }
    unsigned digits = 1U + (left >= 10) + (left >= 100);
    for (uint32_t rest = left / 1000; rest; rest /= 10)
        digits++;
    for (unsigned i = digits; i--; left /= 10)
        out[i] = (char)('0' + left % 10);
    return out + digits;
}

char *lw_amd_put_hex(char *out, uint32_t value) {
    out = lw_amd_put(out, "0x");
    for (int shift = (31 - __builtin_clz(value | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[value >> shift & 15];
    return out;
}

char *lw_amd_put_signed_hex(char *out, int32_t value) {
    if (value >= 0)
        return lw_amd_put_hex(out, (uint32_t)value);
    *out++ = '-';
    return lw_amd_put_hex(out, 0 - (uint32_t)value);
}

typedef struct printer {
    const lw_amd_instruction *instruction;
    const lw_printing *printing;
    uint32_t generation;
} printer;

static char *put_inline(char *out, const printer *from, const lw_amd_slot *slot,
                        const lw_amd_operand *operand) {
    static const char *const floats[] = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                         "-2.0", "4.0",  "-4.0", "0.15915494"};
    int code = operand->code;
    if (code < LW_AMD_FIRST_FLOAT)
        return lw_amd_put_decimal(out, lw_amd_inline_integer(code));
    if (slot->splats) /* `1.0` would mean the low half alone */
        return lw_amd_put_hex(out, (uint32_t)lw_amd_constant(from->instruction, *operand));
    if (code == LW_AMD_LAST_FLOAT && operand->count > 1 && operand->type < LW_AMD_PK_B16)
        return lw_amd_put(out, "0.15915494309189532");
    return lw_amd_put(out, floats[code - LW_AMD_FIRST_FLOAT]);
}

/* Whether the bare number would be assembled as an inline constant. */
static bool needs_lit(const lw_amd_slot *slot, uint32_t literal) {
    uint32_t unused;
    return lw_amd_code_integer(slot, literal, &unused) != LW_AMD_LITERAL;
}

static char *put_literal(char *out, const printer *from, const lw_amd_slot *slot) {
    uint32_t literal = from->instruction->literal;
    if (from->printing->literal_text)
        return lw_amd_put(out, from->printing->literal_text);
    if (slot->fixed) {
        bool small = from->instruction->x.opcode->family == LW_AMD_SOPK && literal + 16 <= 64 + 16;
        return small ? lw_amd_put_decimal(out, (int32_t)literal) : lw_amd_put_hex(out, literal);
    }
    if (!needs_lit(slot, literal))
        return lw_amd_put_hex(out, literal);
    return lw_amd_put(lw_amd_put_hex(lw_amd_put(out, "lit("), literal), ")");
}

static char *put_value(char *out, const printer *from, const lw_amd_slot *slot,
                       const lw_amd_operand *operand) {
    if (lw_amd_is_constant(*operand))
        return operand->code == LW_AMD_LITERAL ? put_literal(out, from, slot)
                                               : put_inline(out, from, slot, operand);
    out = lw_amd_put_register(out, operand->code, operand->count);
    if (slot->halved && lw_amd_is_vgpr(*operand))
        out = lw_amd_put_bytes(out, operand->high ? ".h" : ".l", 2);
    return out;
}

static char *put_signed_value(char *out, const printer *from, const lw_amd_slot *slot,
                              const lw_amd_operand *operand) {
    /* A minus sign would become part of a constant, and bars would cancel lit(). */
    const char *open = operand->abs ? "|" : lw_amd_is_constant(*operand) ? "neg(" : "";
    if (operand->abs && operand->code == LW_AMD_LITERAL &&
        needs_lit(slot, from->instruction->literal))
        open = "abs(";
    if (operand->neg && *open != 'n')
        *out++ = '-';
    out = put_value(lw_amd_put(out, open), from, slot, operand);
    return *open ? lw_amd_put_bytes(out, *open == '|' ? "|" : ")", 1) : out;
}

static char *put_address_list(char *out, const lw_amd_instruction *instruction) {
    const lw_amd_operand *first = &instruction->x.operands[LW_AMD_ADDRESS];
    const lw_amd_operand *more = instruction->more_addresses;
    out = lw_amd_put_register(lw_amd_put(out, "["), first->code, first->count);
    for (size_t i = 0; i < LW_AMD_MORE_ADDRESSES && more[i].count; i++)
        out = lw_amd_put_register(lw_amd_put(out, ", "), more[i].code, more[i].count);
    return lw_amd_put(out, "]");
}

static char *put_operand(char *out, const printer *from, const lw_amd_operation *operation,
                         const lw_amd_slot *slot) {
    const lw_amd_instruction *instruction = from->instruction;
    if (slot->notation == LW_AMD_AS_BRANCH && from->printing->branch_text)
        return lw_amd_put(out, from->printing->branch_text);
    if (slot->notation != LW_AMD_AS_VALUE)
        return lw_amd_put_immediate(out, slot->notation,
                                    (uint32_t)instruction->modifiers[slot->role]);
    const lw_amd_operand *operand = &operation->operands[slot->role];
    if (!operand->count)
        return lw_amd_put(out, "off");
    if (slot->takes_signs && (operand->neg || operand->abs))
        return put_signed_value(out, from, slot, operand);
    if (slot->role == LW_AMD_ADDRESS && instruction->more_addresses[0].count)
        return put_address_list(out, instruction);
    if (slot->role == LW_AMD_SOFFSET && operation->opcode->family == LW_AMD_SMEM &&
        operand->code == LW_AMD_NULL && instruction->modifiers[LW_AMD_OFFSET])
        return lw_amd_put_signed_hex(out, instruction->modifiers[LW_AMD_OFFSET]);
    return put_value(out, from, slot, operand);
}

static char *put_suffix(char *out, const printer *from, const lw_amd_form *form) {
    const lw_amd_row *row = &lw_amd_rows[form->row];
    const uint16_t *forms = row->forms[from->generation];
    switch (lw_amd_format_of(form)->variant) {
    case LW_AMD_SHORT:
        return forms[LW_AMD_LONG] && form->slot_count ? lw_amd_put(out, "_e32") : out;
    case LW_AMD_LONG: return forms[LW_AMD_SHORT] ? lw_amd_put(out, "_e64") : out;
    case LW_AMD_SHORT_DPP16:
    case LW_AMD_SHORT_DPP8:
        return row->opcode.family == LW_AMD_VOPC ? out : lw_amd_put(out, "_dpp");
    case LW_AMD_LONG_DPP16:
    case LW_AMD_LONG_DPP8: return lw_amd_put(out, "_e64_dpp");
    default: return out;
    }
}

static bool is_written(const printer *from, const lw_amd_operation *operation,
                       const lw_amd_slot *slot) {
    if (slot->notation != LW_AMD_AS_VALUE)
        return slot->notation != LW_AMD_AS_OPTIONAL || from->instruction->modifiers[slot->role];
    return !slot->hidden && (slot->role != LW_AMD_DST || operation->operands[LW_AMD_DST].count);
}

static char *put_operation(char *out, const printer *from, const lw_amd_operation *operation) {
    const lw_amd_form *form = operation->form;
    out = stpcpy(out, operation->opcode->mnemonic);
    out = put_suffix(out, from, form);
    bool needs_comma = false;
    const lw_amd_slot *slot = lw_amd_slots_of(form);
    for (const lw_amd_slot *end = slot + form->slot_count; slot < end; slot++) {
        if (!is_written(from, operation, slot))
            continue;
        if (needs_comma)
            *out++ = ',';
        *out++ = ' ';
        out = put_operand(out, from, operation, slot);
        needs_comma = slot->notation != LW_AMD_AS_TARGET;
    }
    return out;
}

/* Some literals have no text: 32 bits for a 16-bit operand, say. */
static bool literal_has_text(const lw_amd_slot *slot, const lw_amd_operand *operand,
                             uint32_t literal) {
    uint32_t assembled;
    if (slot->type == LW_AMD_F64 && (operand->neg || operand->abs))
        return false;
    return lw_amd_code_integer(slot, literal, &assembled) && assembled == literal;
}

static bool operands_have_text(const lw_amd_instruction *instruction,
                               const lw_amd_operation *operation) {
    const lw_amd_slot *slot = lw_amd_slots_of(operation->form);
    for (const lw_amd_slot *end = slot + operation->form->slot_count; slot < end; slot++) {
        if (slot->notation != LW_AMD_AS_VALUE)
            continue;
        const lw_amd_operand *operand = &operation->operands[slot->role];
        if (operand->count && lw_amd_operand_fault(slot, operand) != LW_AMD_FITS)
            return false;
        if (operand->high && !lw_amd_is_vgpr(*operand) &&
            !lw_amd_takes(operation->form, LW_AMD_OP_SEL))
            return false;
        if (operand->code == LW_AMD_LITERAL &&
            !literal_has_text(slot, operand, instruction->literal))
            return false;
    }
    return true;
}

static bool encodes_to(const lw_amd_instruction *instruction, const uint8_t *code) {
    uint8_t again[LW_AMD_LONGEST];
    uint32_t difference = lw_amd_encode(instruction, again) ^ instruction->size;
    for (size_t at = 0; at < instruction->size; at += 4)
        difference |= lw_load32(again + at) ^ lw_load32(code + at);
    return !difference;
}

static bool has_text(lw_target target, const lw_amd_instruction *instruction, const uint8_t *code) {
    lw_amd_problem problem;
    return operands_have_text(instruction, &instruction->x) &&
           (!instruction->y.opcode || operands_have_text(instruction, &instruction->y)) &&
           lw_amd_check(target, instruction, &problem) && encodes_to(instruction, code);
}

static void describe(const lw_amd_instruction *instruction, lw_printing *printing) {
    const lw_amd_form *form = instruction->x.form;
    uint32_t fixed_size = lw_amd_format_of(form)->size;
    printing->literal_offset = instruction->size > fixed_size ? fixed_size : 0;
    printing->branches = form->slot_count &&
                         lw_amd_slots_of(form)[form->slot_count - 1].notation == LW_AMD_AS_BRANCH;
    int64_t words = lw_sign_extend((uint32_t)instruction->modifiers[LW_AMD_IMMEDIATE], 16);
    printing->branch_distance = printing->branches ? 4 * words + instruction->size : 0;
}

uint32_t lw_amd_disassemble(lw_target target, const uint8_t *code, size_t available,
                            lw_printing *printing, lw_bytes *out) {
    lw_amd_instruction instruction;
    if (!lw_amd_decode(target, code, available, &instruction) ||
        !has_text(target, &instruction, code))
        return 0;
    lw_printing plain = {0};
    printer from = {&instruction, printing ? printing : &plain, target.chip->generation};
    if (printing)
        describe(&instruction, printing);
    if (!out)
        return instruction.size;

    size_t room = LONGEST_TEXT;
    if (from.printing->branch_text)
        room += strlen(from.printing->branch_text);
    if (from.printing->literal_text)
        room += strlen(from.printing->literal_text) * 2 * LW_AMD_MOST_SLOTS;
    if (!out->data || out->capacity - out->size <= room)
        lw_bytes_reserve(out, room);
    char *end = put_operation((char *)out->data + out->size, &from, &instruction.x);
    if (instruction.y.opcode)
        end = put_operation(lw_amd_put(end, " :: "), &from, &instruction.y);
    end = lw_amd_put_modifiers(end, &instruction);
    *end = 0;
    out->size = (size_t)(end - (char *)out->data);
    return instruction.size;
}
