/* The chip, and its side of the short form. G13 code has no descriptors and no metadata. */
#include "isa/addresses.h"
#include "isa/apple/instruction.h"
#include "isa/directives.h"

#define NEXT_FREE_REGISTER ".g13.next_free_register"
#define NEXT_FREE_UNIFORM ".g13.next_free_uniform"

static lw_definition predefined(lw_target target, size_t index) {
    static const lw_definition symbols[] = {{NEXT_FREE_REGISTER, 0}, {NEXT_FREE_UNIFORM, 0}, {0}};
    (void)target;
    return symbols[index];
}

static void pad_code(uint8_t *bytes, size_t size) {
    memset(bytes, 0, size);
    for (size_t at = size % 2; at < size; at += 2)
        bytes[at] = LW_APPLE_TRAP;
}

static void print_target(lw_target target, const lw_assemble_options *options, lw_bytes *out) {
    (void)options;
    lw_bytes_printf(out, ".target %s\n", target.chip->name);
}

static const char *entry_register(lw_target target, size_t index, lw_register *out) {
    (void)target, (void)index, (void)out;
    return NULL;
}

static bool parameter_register(const lw_parameter *parameter, lw_register *out) {
    *out =
        (lw_register){.half = (uint8_t)(parameter->size >= 4 ? 0 : 1 + parameter->offset / 2 % 2),
                      .index = (uint16_t)(parameter->offset / 4),
                      .count = (uint16_t)((parameter->size + 3) / 4)};
    return parameter->offset < 4 * LW_APPLE_UNIFORMS;
}

static void describe_bare_code(const uint8_t *code, size_t size, lw_kernel *kernel) {
    lw_apple_instruction instruction;
    kernel->scalar_registers = LW_APPLE_UNIFORMS;
    kernel->vector_registers = 1;
    for (size_t at = 0; at < size;) {
        bool known = lw_apple_decode(code + at, size - at, &instruction);
        at += known ? instruction.size : 2;
        for (unsigned i = 0; known && i < instruction.count; i++) {
            const lw_apple_operand *operand = &instruction.operands[i];
            if (operand->kind == LW_APPLE_REGISTER)
                kernel->vector_registers = LW_MAX(kernel->vector_registers, lw_apple_end(operand));
            if (instruction.form->job == LW_APPLE_STACK_ADJUST && operand->number > 0)
                kernel->private_bytes = LW_MIN(
                    kernel->private_bytes + 4 * (uint32_t)operand->number, LW_APPLE_STACK_BYTES);
        }
    }
}

static const lw_isa_directives directives = {
    .directives = (const lw_directive[]){{0}},
    .functions = (const lw_function[]){{0}},
    .predefined = predefined,
    .scalar_count_symbol = NEXT_FREE_UNIFORM,
    .vector_count_symbol = NEXT_FREE_REGISTER,
    .pad_code = pad_code,
    .instruction_alignment = 2,
    .keywords = (const char *const[]){NULL},
    .kernel_alignment = 64,
    .most_shared_bytes = LW_APPLE_SHARED_BYTES,
    .most_private_bytes = LW_APPLE_STACK_BYTES,
    .print_target = print_target,
    .entry_register = entry_register,
    .parameter_register = parameter_register,
    .describe_bare_code = describe_bare_code,
};

/* No instruction reads the program counter. */
static bool find_relative(lw_target target, const uint8_t *code, size_t size, size_t *from,
                          lw_relative_address *out) {
    (void)target, (void)code, (void)out;
    *from = size;
    return false;
}

/* An instruction's size takes all of decoding, so there is no quicker way past it. */
static size_t skip_straight(lw_target target, const uint8_t *code, size_t size) {
    (void)target, (void)code, (void)size;
    return 0;
}

static const lw_isa_syntax syntax = {
    .assemble = lw_apple_assemble,
    .parse_register = lw_apple_parse_register,
    .print_register = lw_apple_print_register,
    .disassemble = lw_apple_disassemble,
};

static const lw_chip chips[] = {{.name = "g13", .isa = &lw_apple_isa, .generation = 13}};

const lw_isa lw_apple_isa = {
    .name = "apple",
    .chips = chips,
    .chip_count = LW_COUNT(chips),
    .default_wave_size = LW_APPLE_LANES,
    .one_wave_size = true,
    .uses_container = true,
    .syntax = &syntax,
    .directives = &directives,
    .meaning = &lw_apple_meaning,
    .manual = &lw_apple_manual,
    .addresses = &(const lw_isa_addresses){find_relative, skip_straight, lw_gnu_specifiers, NULL},
};
