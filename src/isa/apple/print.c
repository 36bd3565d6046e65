/* From operands to text. */
#include <inttypes.h>

#include "isa/apple/instruction.h"

const char *const lw_apple_modifiers[LW_APPLE_MODIFIER_COUNT] = {".cache", ".discard", ".sx",
                                                                 ".abs", ".neg"};

#define AXES(number, name) [number] = (name ".x"), (name ".y"), (name ".z")

const char *lw_apple_special_name(int64_t number) {
    static const char *const names[] = {
        AXES(0, "threadgroup_position_in_grid"),
        AXES(4, "threads_per_threadgroup"),
        AXES(8, "dispatch_threads_per_threadgroup"),
        [20] = "core_index",
        [21] = "vm_slot",
        AXES(48, "thread_position_in_threadgroup"),
        [51] = "thread_index_in_threadgroup",
        [52] = "thread_index_in_simdgroup",
        [53] = "simdgroup_index_in_threadgroup",
        [56] = "active_thread_index_in_quadgroup",
        [58] = "active_thread_index_in_simdgroup",
        [60] = "internal_coverage_mask",
        [62] = "backfacing",
        [63] = "is_active_thread",
        AXES(80, "thread_position_in_grid"),
        [124] = "input_sample_mask",
        [144] = "opfifo_cmd",
        [146] = "opfifo_data_l",
        [147] = "opfifo_data_h",
    };
    return (uint64_t)number < LW_COUNT(names) ? names[number] : NULL;
}

static void print_one(char file, unsigned half, bool halves, lw_bytes *out) {
    lw_bytes_printf(out, "%c%u%s", file, half / 2, !halves ? "" : half % 2 ? "h" : "l");
}

static void print_registers(const lw_apple_operand *operand, lw_bytes *out) {
    char file = operand->kind == LW_APPLE_UNIFORM ? 'u' : 'r';
    for (unsigned i = 0; i < operand->count; i++) {
        lw_bytes_puts(out, i ? "_" : "");
        print_one(file, operand->first + (operand->halves ? i : 2 * i), operand->halves, out);
    }
    if (operand->tail) {
        lw_bytes_putc(out, '_');
        print_one(file, operand->tail, true, out);
    }
}

void lw_apple_print_register(lw_target target, lw_register reg, lw_bytes *out) {
    (void)target;
    print_registers(&(lw_apple_operand){.kind = reg.vector ? LW_APPLE_REGISTER : LW_APPLE_UNIFORM,
                                        .halves = reg.half,
                                        .first = (uint16_t)(2 * reg.index + (reg.half == 2)),
                                        .count = reg.count},
                    out);
}

static void print_number(const lw_apple_slot *slot, const lw_apple_operand *operand,
                         lw_bytes *out) {
    switch (operand->reading) {
    case 'l': lw_bytes_printf(out, "lsl %" PRId64, operand->number); break;
    case 'k': lw_bytes_printf(out, "mask 0x%" PRIX64, operand->number); break;
    case 'j': lw_bytes_printf(out, "pc%+" PRId64, operand->number); break;
    case 'b':
        lw_bytes_puts(out, "0b");
        for (unsigned bit = lw_apple_width(slot->value); bit-- > 0;)
            lw_bytes_putc(out, operand->number >> bit & 1 ? '1' : '0');
        break;
    default: lw_bytes_printf(out, "%" PRId64, operand->number);
    }
}

/* Every 8-bit float is a whole number of millionths. */
static void print_real(const lw_apple_operand *operand, lw_bytes *out) {
    unsigned millionths = (unsigned)(__builtin_fabs(operand->real) * 1e6);
    lw_bytes_printf(out, "%s%u.%06u", __builtin_signbit(operand->real) ? "-" : "",
                    millionths / 1000000, millionths % 1000000);
    while (out->data[out->size - 1] == '0' && out->data[out->size - 2] != '.')
        lw_bytes_truncate(out, out->size - 1);
}

void lw_apple_print_operand(const lw_apple_slot *slot, const lw_apple_operand *operand,
                            lw_bytes *out) {
    switch (operand->kind) {
    case LW_APPLE_ABSENT: return;
    case LW_APPLE_NUMBER: print_number(slot, operand, out); break;
    case LW_APPLE_REAL: print_real(operand, out); break;
    case LW_APPLE_WORD: lw_bytes_puts(out, operand->word); break;
    case LW_APPLE_STATE:
        lw_bytes_printf(out, "%s%" PRId64, operand->word, operand->number);
        if (operand->reading == 'R' && lw_apple_special_name(operand->number))
            lw_bytes_printf(out, " (%s)", lw_apple_special_name(operand->number));
        break;
    default: print_registers(operand, out);
    }
    for (unsigned i = 0; i < LW_APPLE_MODIFIER_COUNT; i++)
        if (operand->modifiers >> i & 1)
            lw_bytes_puts(out, lw_apple_modifiers[i]);
}

/* applegpu's text leaves out a length that is not needed, `.sx` on a number, and one width. */
static void print_instruction(const lw_apple_instruction *instruction, const lw_printing *printing,
                              lw_bytes *out) {
    const lw_apple_form *form = instruction->form;
    bool padded = instruction->size > form->size && !(instruction->bits >> 8 * form->size);
    lw_bytes_printf(out, "%s%s%s", form->name, lw_apple_saturates(instruction) ? ".sat" : "",
                    padded && !printing->as_vendor ? ".long" : "");
    const char *separator = " ";
    for (unsigned i = 0; i < instruction->count; i++) {
        lw_apple_operand operand = instruction->operands[i];
        if (operand.kind == LW_APPLE_ABSENT)
            continue;
        if (operand.kind == LW_APPLE_NUMBER && printing->as_vendor)
            operand.modifiers = 0;
        if (operand.reading == 'o' && printing->as_vendor) {
            operand.halves = true;
            operand.first = (uint16_t)operand.number;
        }
        lw_bytes_puts(out, separator);
        separator = ", ";
        const char *text = operand.reading == 'j'   ? printing->branch_text
                           : operand.reading == 'I' ? printing->literal_text
                                                    : NULL;
        if (text)
            lw_bytes_puts(out, text);
        else
            lw_apple_print_operand(&form->slots[i], &operand, out);
    }
}

static bool reassembles(const lw_apple_instruction *instruction, const uint8_t *code) {
    lw_bytes text = {0};
    print_instruction(instruction, &(lw_printing){0}, &text);
    lw_encoded again = {0};
    bool same = lw_apple_assemble(NULL, lw_span_of(lw_bytes_text(&text)), &again) &&
                again.size == instruction->size && memcmp(again.bytes, code, again.size) == 0;
    lw_bytes_free(&text);
    return same;
}

uint32_t lw_apple_disassemble(lw_target target, const uint8_t *code, size_t available,
                              lw_printing *printing, lw_bytes *out) {
    (void)target;
    lw_apple_instruction instruction;
    if (!lw_apple_decode(code, available, &instruction))
        return 0;
    printing->branches = instruction.count && instruction.operands[0].reading == 'j';
    printing->branch_distance = printing->branches ? instruction.operands[0].number : 0;
    bool has_literal = instruction.form->job == LW_APPLE_MOVE && !instruction.operands[0].halves;
    printing->literal_offset = has_literal && !lw_apple_bits_at(&instruction, 9, 1) ? 2 : 0;
    if (!out)
        return instruction.size;
    if (!printing->as_vendor && !reassembles(&instruction, code)) {
        for (unsigned i = 0; i < instruction.size; i++)
            lw_bytes_printf(out, "%s0x%02x", i ? ", " : ".byte ", code[i]);
        lw_bytes_puts(out, " ; ");
    }
    print_instruction(&instruction, printing, out);
    return instruction.size;
}
