/* From bits to operands. The assembler inverts these same functions by search. */
#include <math.h>

#include "isa/apple/instruction.h"

unsigned lw_apple_width(lw_apple_field field) {
    return (unsigned)field.runs[0].count + field.runs[1].count + field.runs[2].count;
}

uint32_t lw_apple_get(lw_apple_bits bits, lw_apple_field field) {
    uint64_t number = 0;
    for (size_t i = LW_COUNT(field.runs); i-- > 0;)
        number = number * (lw_low_bits(field.runs[i].count) + 1) +
                 lw_bit_field((uint64_t)(bits >> field.runs[i].first), 0, field.runs[i].count);
    return (uint32_t)number;
}

lw_apple_bits lw_apple_place(uint64_t number, lw_apple_field field) {
    lw_apple_bits bits = 0;
    for (unsigned i = 0; i < 3 && field.runs[i].count; number >>= field.runs[i++].count)
        bits |= (lw_apple_bits)(number & lw_low_bits(field.runs[i].count)) << field.runs[i].first;
    return bits;
}

/* A sign, three bits of exponent and four of fraction. */
static double small_float(uint32_t code) {
    int exponent = (int)lw_bit_field(code, 4, 3);
    double size = ldexp((code & 15) + (exponent ? 16 : 0), LW_MAX(exponent, 1) - 7);
    return code & 0x80 ? -size : size;
}

static unsigned tuple_length(const lw_apple_slot *slot, lw_apple_bits bits) {
    char digit = slot->counts[lw_apple_get(bits, slot->by)];
    return (unsigned)(lw_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
}

static bool read_registers(const lw_apple_slot *slot, lw_apple_bits bits, uint32_t value,
                           lw_apple_operand *out) {
    char reading = out->reading;
    bool uniform = strchr("uUxyqQXY", reading);
    unsigned first = strchr("WVQY", reading) ? value * 2
                     : reading == 'X'        ? value * 4
                     : strchr("Uy", reading) ? value + 256
                                             : value;
    bool pair = strchr("pqQX", reading) || (reading == 'd' && (value & 1));
    out->halves = strchr("hHuUz", reading);
    out->first = (uint16_t)(out->halves ? first : first & ~1U);
    out->count = (uint16_t)(strchr("HvVY", reading) ? tuple_length(slot, bits) : pair ? 2 : 1);
    out->tail = (uint16_t)(reading == 'm' ? value + 2 : 0);
    out->kind = !out->count ? LW_APPLE_ABSENT : uniform ? LW_APPLE_UNIFORM : LW_APPLE_REGISTER;
    if (slot->hinted && !uniform)
        out->modifiers |= (uint8_t)((lw_apple_get(bits, slot->type) & 3) - 1);
    return first < 2U * (uniform ? LW_APPLE_UNIFORMS : LW_APPLE_REGISTERS);
}

static bool read_as(lw_apple_kind kind, const char *word, lw_apple_operand *out) {
    out->kind = word && !*word ? LW_APPLE_ABSENT : kind;
    out->word = word;
    return true;
}

bool lw_apple_read_slot(const lw_apple_slot *slot, lw_apple_bits bits, lw_apple_operand *out) {
    uint32_t value = lw_apple_get(bits, slot->value);
    *out = (lw_apple_operand){
        .kind = LW_APPLE_NUMBER,
        .reading = slot->readings[lw_apple_get(bits, slot->type)],
        .modifiers = (uint8_t)(lw_apple_get(bits, slot->modifiers) * slot->first_modifier),
        .number = value};
    switch (out->reading) {
    case '!': return false;
    case 'i':
    case 'I':
    case 'b': return true;
    case '0': out->number = 0; return true;
    case 's':
    case 'j': out->number = lw_sign_extend(value, lw_apple_width(slot->value)); return true;
    case 'f': out->real = small_float(value); return read_as(LW_APPLE_REAL, NULL, out);
    case 'k': out->number = (int64_t)lw_low_bits(value ? value : 32); __attribute__((fallthrough));
    case 'l': return !value ? read_as(LW_APPLE_ABSENT, NULL, out) : true;
    case 'e':
    case 'E':
        return slot->names[value] ? read_as(LW_APPLE_WORD, slot->names[value], out)
                                  : out->reading == 'e';
    case '-': return read_as(LW_APPLE_ABSENT, NULL, out);
    case 'n': return read_as(LW_APPLE_WORD, "None", out);
    case 't': return read_as(LW_APPLE_STATE, "ts", out);
    case 'S': return read_as(LW_APPLE_STATE, "ss", out);
    case 'c': return read_as(LW_APPLE_STATE, "cf", out);
    case 'R': return read_as(LW_APPLE_STATE, "sr", out);
    case 'z': return !value || read_registers(slot, bits, value, out);
    default: return read_registers(slot, bits, value, out);
    }
}

static lw_apple_bits free_bits(const lw_apple_form *form) {
    lw_apple_bits bits = form->ignored | (form->saturates ? 1U << LW_APPLE_SATURATE_BIT : 0U) |
                         (form->long_size ? UINT64_C(1) << form->long_bit : 0);
    for (const lw_apple_slot *slot = form->slots; slot->readings; slot++)
        bits |= lw_apple_mask(slot->value) | lw_apple_mask(slot->type) | lw_apple_mask(slot->by) |
                lw_apple_mask(slot->modifiers);
    return bits;
}

static bool decode_as(const lw_apple_form *form, lw_apple_bits bits, size_t available,
                      lw_apple_instruction *out) {
    out->form = form;
    out->size = form->long_size && (bits >> form->long_bit & 1) ? form->long_size : form->size;
    out->bits = bits & (((lw_apple_bits)1 << 8 * out->size) - 1);
    if (out->size > available || (out->bits & ~free_bits(form)) != form->bits)
        return false;
    for (out->count = 0; form->slots[out->count].readings; out->count++)
        if (!lw_apple_read_slot(&form->slots[out->count], out->bits, &out->operands[out->count]))
            return false;
    return true;
}

bool lw_apple_decode(const uint8_t *code, size_t available, lw_apple_instruction *out) {
    enum { NEVER_AN_OPERAND = 0x3f };
    lw_apple_bits bits = 0;
    memcpy(&bits, code, LW_MIN(available, sizeof bits));
    for (const lw_apple_form *form = lw_apple_forms; form->name; form++)
        if (((uint64_t)bits & (form->bits | NEVER_AN_OPERAND)) == form->bits &&
            decode_as(form, bits, available, out))
            return true;
    return false;
}
