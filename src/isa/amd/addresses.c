/* AMD code finds its data with s_getpc_b64, then an s_add_u32 and an s_addc_u32 of literals. */
#include "isa/addresses.h"

#include "base/bits.h"
#include "isa/amd/instruction.h"

/* Compilers keep the three together; people may put something between them. */
enum { MOST_INSTRUCTIONS = 16, SOP1_PREFIX = 0x17d, LITERAL_OFFSET = 4 };

typedef struct search {
    uint16_t pc; /* the first of the two registers that hold it */
    bool has_low;
    /* A register that got `literal + constant`, as in Tensile's long branches. */
    struct {
        uint16_t code;
        size_t literal;
        int32_t value, excess;
    } sum;
    lw_relative_address found;
} search;

static bool is(const lw_amd_instruction *instruction, const char *name) {
    return strcmp(instruction->x.opcode->name, name) == 0;
}

/* The source that is added to the register, or NULL. */
static const lw_amd_operand *added_to(const lw_amd_instruction *instruction, uint16_t code) {
    const lw_amd_operand *sources = &instruction->x.operands[LW_AMD_SRC0];
    return sources[0].code == code ? &sources[1] : sources[1].code == code ? &sources[0] : NULL;
}

static void see_add(search *s, const lw_amd_instruction *instruction, size_t at) {
    const lw_amd_operand *other = added_to(instruction, s->pc);
    if (other && other->code == LW_AMD_LITERAL) {
        s->found.low = at + LITERAL_OFFSET;
        s->found.distance = (int32_t)instruction->literal;
    } else if (other && s->sum.literal && other->code == s->sum.code) {
        s->found.low = s->sum.literal;
        s->found.distance = (int64_t)s->sum.value + s->sum.excess;
        s->found.excess = s->sum.excess;
    } else {
        other = added_to(instruction, LW_AMD_LITERAL);
        if (other && other->code != LW_AMD_LITERAL && lw_amd_is_constant(*other)) {
            s->sum.code = instruction->x.operands[LW_AMD_DST].code;
            s->sum.literal = at + LITERAL_OFFSET;
            s->sum.value = (int32_t)instruction->literal;
            s->sum.excess = (int32_t)lw_amd_constant(instruction, *other);
        }
        return;
    }
    s->has_low = true;
}

static void see_carry(search *s, const lw_amd_instruction *instruction, size_t at) {
    const lw_amd_operand *other = added_to(instruction, (uint16_t)(s->pc + 1));
    if (!other || other->code != LW_AMD_LITERAL || s->found.excess)
        return;
    s->found.high = at + LITERAL_OFFSET;
    s->found.distance =
        (int64_t)((uint64_t)instruction->literal << 32 | (uint32_t)s->found.distance);
}

static bool overwrites(const lw_amd_instruction *instruction, uint16_t code) {
    lw_amd_operand result = instruction->x.operands[LW_AMD_DST];
    return code >= result.code && code < result.code + result.count;
}

static bool follow(search *s, lw_target target, const uint8_t *code, size_t size) {
    size_t at = s->found.origin;
    lw_amd_instruction instruction;
    for (int i = 0;
         i < MOST_INSTRUCTIONS && lw_amd_decode(target, code + at, size - at, &instruction);
         i++, at += instruction.size) {
        if (s->has_low && is(&instruction, "s_addc_u32")) {
            see_carry(s, &instruction, at);
            break;
        }
        if (is(&instruction, "s_setpc_b64") || is(&instruction, "s_swappc_b64") ||
            is(&instruction, "s_endpgm"))
            break;
        if (!s->has_low && (is(&instruction, "s_add_u32") || is(&instruction, "s_add_i32")))
            see_add(s, &instruction, at);
        if (!s->has_low && overwrites(&instruction, s->pc))
            break;
    }
    return s->has_low;
}

static bool find_relative(lw_target target, const uint8_t *code, size_t size, size_t *from,
                          lw_relative_address *out) {
    for (size_t at = *from; at + 4 <= size; at += 4) {
        lw_amd_instruction instruction;
        if (lw_load32(code + at) >> 23 != SOP1_PREFIX ||
            !lw_amd_decode(target, code + at, size - at, &instruction) ||
            !is(&instruction, "s_getpc_b64"))
            continue;
        search s = {.pc = instruction.x.operands[LW_AMD_DST].code, .found.origin = at + 4};
        if (follow(&s, target, code, size)) {
            *from = at + 4;
            *out = s.found;
            return true;
        }
    }
    return false;
}

static size_t skip_straight(lw_target target, const uint8_t *code, size_t size) {
    size_t at = 0;
    lw_amd_instruction instruction;
    while (lw_amd_decode(target, code + at, size - at, &instruction) &&
           instruction.x.opcode->family != LW_AMD_SOPP &&
           instruction.x.opcode->family != LW_AMD_SOPK)
        at += instruction.size;
    return at;
}

const lw_isa_addresses lw_amd_addresses = {find_relative, skip_straight, lw_gnu_specifiers,
                                           ".amdhsa_code_object_version %u\n"};
