/* The decoder and the encoder, which both follow the slots and fields of tables/formats.txt. */
#include "isa/amd/codec.h"

const uint16_t lw_amd_scalar_kinds[LW_AMD_VGPR0] = {
    [0 ... LW_AMD_SGPRS - 1] = LW_AMD_IS_SGPR,
    [LW_AMD_VCC_LO... LW_AMD_VCC_HI] = LW_AMD_IS_VCC,
    [LW_AMD_TTMP0... LW_AMD_NULL - 1] = LW_AMD_IS_SGPR,
    [LW_AMD_NULL] = LW_AMD_IS_NULL,
    [LW_AMD_M0] = LW_AMD_IS_M0,
    [LW_AMD_EXEC_LO] = LW_AMD_IS_EXEC_LO,
    [LW_AMD_EXEC_HI] = LW_AMD_IS_EXEC_HI,
    [LW_AMD_ZERO... LW_AMD_MINUS_ONE + 15] = LW_AMD_IS_INLINE,
    [LW_AMD_SHARED_BASE... LW_AMD_PRIVATE_LIMIT] = LW_AMD_IS_APERTURE,
    [LW_AMD_FIRST_FLOAT... LW_AMD_LAST_FLOAT] = LW_AMD_IS_INLINE,
    [LW_AMD_SCC] = LW_AMD_IS_SCC,
    [LW_AMD_LITERAL] = LW_AMD_IS_LITERAL,
};

enum { HIGH_HALF = 0x80 };

/* No field crosses from one to the other. */
typedef struct words {
    uint64_t low, high;
} words;

static inline uint32_t get(const words *from, lw_amd_bits bits) {
    uint64_t word = bits.first < 64 ? from->low : from->high;
    return (uint32_t)(word >> bits.first % 64 & ((UINT64_C(1) << bits.width) - 1));
}

static inline bool get_bit(const words *from, uint8_t bit) {
    return get(from, (lw_amd_bits){bit, 1});
}

static inline void put(words *into, lw_amd_bits bits, uint64_t value) {
    uint64_t mask = ((UINT64_C(1) << bits.width) - 1) << bits.first % 64;
    value = value << bits.first % 64 & mask;
    if (bits.first < 64)
        into->low = (into->low & ~mask) | value;
    else
        into->high = (into->high & ~mask) | value;
}

static inline void put_bit(words *into, uint8_t bit, bool value) {
    put(into, (lw_amd_bits){bit, 1}, value);
}

static lw_amd_bits address_bits(const lw_amd_format *format, unsigned index) {
    return (lw_amd_bits){(uint8_t)(format->more_addresses.first + 8 * index), 8};
}

const lw_amd_opcode *lw_amd_opcode_at(size_t index) {
    return index < lw_amd_row_count ? &lw_amd_rows[index].opcode : NULL;
}

static inline const lw_amd_form *find_form(const lw_amd_pattern **next, const words *from) {
    while ((*next)->mask) {
        const lw_amd_pattern *pattern = (*next)++;
        if ((from->low & pattern->mask) != pattern->value)
            continue;
        uint16_t form = lw_amd_forms_by_opcode[pattern->first + get(from, pattern->opcode)];
        if (form)
            return &lw_amd_forms[form];
    }
    return NULL;
}

static void decode_operand(const words *from, const lw_amd_slot *slot, bool wave64,
                           lw_amd_operand *out) {
    if (slot->present_bit != LW_AMD_NO_BIT && !get_bit(from, slot->present_bit))
        return;
    unsigned code = slot->fixed ? slot->fixed : get(from, slot->bits) << slot->shift;
    if (slot->bits.width < 9 && slot->kinds == LW_AMD_IS_VGPR)
        code += LW_AMD_VGPR0;
    if (slot->marked) {
        out->neg = get_bit(from, slot->mark_bits[LW_AMD_MARK_NEG]);
        out->abs = get_bit(from, slot->mark_bits[LW_AMD_MARK_ABS]);
        out->high = get_bit(from, slot->mark_bits[LW_AMD_MARK_HIGH]);
        out->neg_hi = get_bit(from, slot->mark_bits[LW_AMD_MARK_NEG_HI]);
        out->op_sel_hi = get_bit(from, slot->mark_bits[LW_AMD_MARK_OP_SEL_HI]);
    }
    if (slot->half_in_index && code >= LW_AMD_VGPR0) {
        out->high = code & HIGH_HALF;
        code &= ~(unsigned)HIGH_HALF;
    }
    out->code = (uint16_t)code;
    out->type = slot->type;
    out->count = slot->counts[wave64];
}

/* Returns whether a literal follows. */
static bool decode_operation(const words *from, const lw_amd_form *form, bool wave64,
                             lw_amd_operation *out) {
    bool has_literal = false;
    out->form = form;
    out->opcode = &lw_amd_rows[form->row].opcode;
    const lw_amd_slot *slot = lw_amd_slots_of(form);
    for (const lw_amd_slot *end = slot + form->slot_count; slot < end; slot++) {
        if (slot->notation != LW_AMD_AS_VALUE)
            continue;
        decode_operand(from, slot, wave64, &out->operands[slot->role]);
        has_literal |= out->operands[slot->role].code == LW_AMD_LITERAL;
    }
    return has_literal;
}

static void decode_modifiers(const words *from, const lw_amd_format *format, int32_t *out) {
    for (unsigned i = 0; i < format->field_count; i++) {
        const lw_amd_field *field = &format->fields[i];
        if (!field->bits.width)
            continue;
        uint32_t value = get(from, field->bits) - field->bias;
        out[field->modifier] =
            field->is_signed ? (int32_t)lw_sign_extend(value, field->bits.width) : (int32_t)value;
    }
}

static void size_memory_operands(const words *from, lw_amd_instruction *out) {
    const lw_amd_form *form = out->x.form;
    lw_amd_operand *operands = out->x.operands;
    if (out->x.opcode->family <= LW_AMD_SCRATCH && operands[LW_AMD_BASE].code == LW_AMD_NULL)
        operands[LW_AMD_BASE] = (lw_amd_operand){0};
    for (unsigned i = 0; i < form->slot_count; i++) {
        const lw_amd_slot *slot = &lw_amd_slots_of(form)[i];
        lw_amd_operand *operand = &operands[slot->role];
        operand->count = (uint8_t)(operand->count ? lw_amd_memory_count(out, slot) : 0);
        if (!operand->count)
            *operand = (lw_amd_operand){0};
    }
    const lw_amd_format *format = lw_amd_format_of(form);
    if (format->variant != LW_AMD_SCATTERED)
        return;
    uint8_t counts[LW_AMD_ADDRESS_PARTS];
    unsigned parts = lw_amd_address_parts(out, counts);
    for (unsigned i = 1; i < parts; i++)
        out->more_addresses[i - 1] = (lw_amd_operand){
            .code = (uint16_t)(LW_AMD_VGPR0 + get(from, address_bits(format, i - 1))),
            .type = LW_AMD_B32,
            .count = counts[i]};
}

static inline void add_implied_operands(lw_amd_operation *operation, bool returns) {
    lw_amd_operand *operands = operation->operands;
    uint32_t flags = lw_amd_flags_of(operation->form);
    if (flags & LW_AMD_ACCUMULATES) {

        operands[LW_AMD_SRC2] = operands[LW_AMD_DST];
    } else if (flags & LW_AMD_UPDATES) {
        operands[LW_AMD_SRC0] = operands[LW_AMD_DST];
    } else if (flags & LW_AMD_ATOMIC && returns && !operands[LW_AMD_DST].count) {
        operands[LW_AMD_DST] = operands[LW_AMD_SRC0];
        if (flags & LW_AMD_COMPARES)
            operands[LW_AMD_DST].count = (uint8_t)((operands[LW_AMD_DST].count + 1) / 2);
    }
}

bool lw_amd_decode(lw_target target, const uint8_t *code, size_t available,
                   lw_amd_instruction *out) {
    if (available < 4)
        return false;
    const words from = {available >= 8 ? lw_load64(code) : lw_load32(code),
                        available >= 12 ? lw_load32(code + 8) : 0};

    unsigned prefix = (uint32_t)from.low >> (32 - LW_AMD_PREFIX_BITS);
    const lw_amd_pattern *next =
        &lw_amd_patterns[lw_amd_patterns_by_prefix[target.chip->generation][prefix]];
    const lw_amd_form *form = find_form(&next, &from);
    if (!form || lw_amd_format_of(form)->variant == LW_AMD_SECOND)
        return false;

    const lw_amd_format *format = lw_amd_format_of(form);
    bool wave64 = target.wave_size == 64;
    lw_amd_clear(out, sizeof *out);
    if (format->variant >= LW_AMD_SHORT_DPP16 && format->variant <= LW_AMD_LONG_DPP8)
        out->dpp = format->variant < LW_AMD_SHORT_DPP8 ? LW_AMD_DPP16 : LW_AMD_DPP8;
    decode_modifiers(&from, format, out->modifiers);
    bool has_literal = decode_operation(&from, form, wave64, &out->x);

    if (out->x.opcode->family == LW_AMD_VOPD) {
        const lw_amd_form *second = find_form(&next, &from);
        if (!second)
            return false;
        has_literal |= decode_operation(&from, second, wave64, &out->y);
        out->y.operands[LW_AMD_DST].code |= !(out->x.operands[LW_AMD_DST].code & 1);
        add_implied_operands(&out->y, false);
    } else if (lw_amd_sizes_vary(out->x.opcode)) {
        size_memory_operands(&from, out);
    }
    add_implied_operands(&out->x, out->modifiers[LW_AMD_GLC]);

    out->size = (uint8_t)(format->size + (has_literal ? 4 : 0));
    if (out->size > available)
        return false;
    if (has_literal)
        out->literal = lw_load32(code + format->size);
    return true;
}

__attribute__((always_inline)) static inline void
encode_operand(words *into, const lw_amd_slot *slot, const lw_amd_operand *operand) {
    unsigned code = operand->code;
    if (!operand->count)
        code = slot->role == LW_AMD_BASE ? LW_AMD_NULL : 0;
    else if (slot->present_bit != LW_AMD_NO_BIT)
        put_bit(into, slot->present_bit, true);
    if (slot->half_in_index && operand->high)
        code |= HIGH_HALF;
    put(into, slot->bits, code >> slot->shift);

    if (!slot->marks)
        return;
    const bool marks[LW_AMD_MARKS] = {operand->neg, operand->abs, operand->high, operand->neg_hi,
                                      operand->op_sel_hi};
    for (unsigned left = slot->marks; left; left &= left - 1)
        put_bit(into, slot->mark_bits[lw_first_bit(left)], marks[lw_first_bit(left)]);
}

/* Returns whether a literal follows. */
__attribute__((always_inline)) static inline bool
encode_operation(words *into, const lw_amd_operation *operation) {
    bool has_literal = false;
    const lw_amd_form *form = operation->form;
    into->low |= form->bits;
    const lw_amd_slot *slot = lw_amd_slots_of(form);
    for (const lw_amd_slot *end = slot + form->slot_count; slot < end; slot++) {
        if (slot->notation != LW_AMD_AS_VALUE)
            continue;
        encode_operand(into, slot, &operation->operands[slot->role]);
        has_literal |= operation->operands[slot->role].code == LW_AMD_LITERAL;
    }
    return has_literal;
}

uint32_t lw_amd_encode(const lw_amd_instruction *instruction, uint8_t out[LW_AMD_LONGEST]) {
    words into = {0};
    bool has_literal = encode_operation(&into, &instruction->x);
    if (instruction->y.opcode)
        has_literal |= encode_operation(&into, &instruction->y);

    const lw_amd_form *form = instruction->x.form;
    const lw_amd_format *format = lw_amd_format_of(form);
    for (unsigned i = 0; i < format->field_count; i++) {
        const lw_amd_field *field = &format->fields[i];
        if (field->bits.width && lw_amd_takes(form, field->modifier))
            put(&into, field->bits,
                (uint32_t)instruction->modifiers[field->modifier] + field->bias);
    }
    for (unsigned i = 0; i < format->more_addresses.width / 8U; i++)
        put(&into, address_bits(format, i), instruction->more_addresses[i].code);

    put(&into, (lw_amd_bits){(uint8_t)(8 * format->size), 32}, instruction->literal);
    lw_store64(out, into.low);
    lw_store64(out + 8, into.high);
    return format->size + (has_literal ? 4U : 0U);
}
