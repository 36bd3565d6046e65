/* What an instruction must keep to, beyond fitting its fields. The assembler refuses what breaks
 * these rules, and the disassembler leaves it as data. */
#include "isa/amd/codec.h"
#include "isa/amd/text.h"

enum { LAST_ATTRIBUTE = 32, DIM_2D_MSAA = 6, IMPLIED_VCC = LW_AMD_VCC_LO + LW_AMD_CODES * 2 };

static lw_amd_fault scalar_fault(unsigned code, unsigned count, unsigned kind) {
    if (kind == LW_AMD_IS_SGPR) {
        if (code % (count == 2 ? 2 : 4))
            return LW_AMD_MISALIGNED;
        unsigned end = code < LW_AMD_SGPRS ? LW_AMD_SGPRS : LW_AMD_NULL;
        return code + count > end ? LW_AMD_PAST_THE_END : LW_AMD_FITS;
    }
    if (kind & (LW_AMD_IS_NULL | LW_AMD_IS_INLINE | LW_AMD_IS_LITERAL))
        return LW_AMD_FITS;
    bool has_pair = code == LW_AMD_VCC_LO || code == LW_AMD_EXEC_LO ||
                    kind & (LW_AMD_IS_APERTURE | LW_AMD_IS_SCC);
    return count == 2 && has_pair ? LW_AMD_FITS : LW_AMD_WRONG_KIND;
}

lw_amd_fault lw_amd_operand_fault(const lw_amd_slot *slot, const lw_amd_operand *operand) {
    unsigned kind = lw_amd_kind(operand->code);
    if (!(kind & slot->kinds) || (slot->fixed && slot->fixed != operand->code))
        return LW_AMD_WRONG_KIND;
    if (kind != LW_AMD_IS_VGPR)
        return operand->count > 1 ? scalar_fault(operand->code, operand->count, kind) : LW_AMD_FITS;
    if (slot->half_in_index && operand->code >= LW_AMD_VGPR0 + 128)
        return LW_AMD_PAST_V127;
    return operand->code + operand->count > LW_AMD_CODES ? LW_AMD_PAST_THE_END : LW_AMD_FITS;
}

static bool blame(lw_amd_problem *problem, const lw_amd_operand *operand, const char *message,
                  const char *fix) {
    *problem = (lw_amd_problem){.message = message, .fix = fix, .operand = operand};
    return false;
}

static bool blame_modifier(lw_amd_problem *problem, unsigned modifier, const char *message) {
    *problem = (lw_amd_problem){.message = message, .modifier = modifier};
    return false;
}

/* The scalar values that a vector instruction reads. */
typedef struct bus {
    unsigned values[8], count;
} bus;

static void add_to_bus(bus *read, unsigned value) {
    for (unsigned i = 0; i < read->count; i++)
        if (read->values[i] == value)
            return;
    read->values[read->count++] = value;
}

static bool check_bus(bus *read, const lw_amd_operation *operation, lw_amd_problem *problem) {
    const unsigned on_bus = (LW_AMD_IS_SCALAR_REGISTER & ~LW_AMD_IS_NULL) | LW_AMD_IS_LITERAL;
    bool only_one = lw_amd_flags_of(operation->form) & LW_AMD_ONE_SCALAR;
    for (unsigned role = LW_AMD_SRC0; role <= LW_AMD_SRC2; role++) {
        const lw_amd_operand *source = &operation->operands[role];
        if (!source->count || !(lw_amd_kind(source->code) & on_bus))
            continue;
        /* The vcc that a dual issue implies is a read of its own. */
        bool implied = source->type == LW_AMD_MASK && operation->opcode->family == LW_AMD_VOPD;
        add_to_bus(read,
                   implied ? IMPLIED_VCC : source->code + LW_AMD_CODES * (unsigned)source->count);
        if (read->count > (only_one ? 1 : 2))
            return blame(problem, source,
                         only_one ? "a 64-bit shift reads at most one scalar register or literal"
                                  : "a vector instruction reads at most two scalar registers or "
                                    "literals, counting a mask",
                         "copy this one to a vector register first");
    }
    return true;
}

static bool check_scalar_reads(const lw_amd_instruction *instruction, lw_amd_problem *problem) {
    bus read;
    read.count = 0;
    if (lw_amd_flags_of(instruction->x.form) & LW_AMD_READS_VCC)
        add_to_bus(&read, IMPLIED_VCC);
    return check_bus(&read, &instruction->x, problem) &&
           (!instruction->y.opcode || check_bus(&read, &instruction->y, problem));
}

/* The operand that a half of a dual issue reads through this port. */
static const lw_amd_operand *port(const lw_amd_operation *half, lw_amd_role role) {
    bool accumulates = lw_amd_flags_of(half->form) & LW_AMD_ACCUMULATES;
    return &half->operands[role == LW_AMD_SRC2 && accumulates ? LW_AMD_DST : role];
}

static bool check_dual(lw_target target, const lw_amd_instruction *instruction,
                       lw_amd_problem *problem) {
    static const struct {
        lw_amd_role role;
        unsigned banks;
        const char *message, *fix;
    } ports[] = {
        {LW_AMD_DST, 2, "the two destinations are in the same bank",
         "make one an even register and the other an odd one"},
        {LW_AMD_SRC0, 4, "the two first sources are in the same bank",
         "use registers whose numbers differ modulo 4"},
        {LW_AMD_SRC1, 4, "the two second sources are in the same bank",
         "use registers whose numbers differ modulo 4"},
        {LW_AMD_SRC2, 2, "the two addends are in the same bank",
         "make one an even register and the other an odd one"},
    };
    if (target.wave_size != 32)
        return blame(problem, NULL, "dual issue needs wave32", "write two instructions");
    for (size_t i = 0; i < LW_COUNT(ports); i++) {
        const lw_amd_operand *x = port(&instruction->x, ports[i].role);
        const lw_amd_operand *y = port(&instruction->y, ports[i].role);
        if (lw_amd_is_vgpr(*x) && lw_amd_is_vgpr(*y) &&
            !((x->code ^ y->code) & (ports[i].banks - 1)))
            return blame(problem, y, ports[i].message, ports[i].fix);
    }
    return true;
}

static bool check_vector(lw_target target, const lw_amd_instruction *instruction,
                         lw_amd_problem *problem) {
    if (instruction->dpp == LW_AMD_DPP16 &&
        !lw_amd_is_dpp_control((unsigned)instruction->modifiers[LW_AMD_DPP_CTRL]))
        return blame_modifier(problem, LW_AMD_DPP_CTRL, "this chip has no such lane pattern");
    const lw_amd_operand *sources = &instruction->x.operands[LW_AMD_SRC0];
    for (unsigned i = 0; i < 2 && instruction->x.opcode->family == LW_AMD_VOP3; i++)
        if (sources[i].high && sources[i].type >= LW_AMD_PK_B16)
            return blame_modifier(problem, LW_AMD_OP_SEL, "op_sel cannot split a packed source");
    return check_scalar_reads(instruction, problem) &&
           (!instruction->y.opcode || check_dual(target, instruction, problem));
}

static bool check_image(const lw_amd_instruction *instruction, lw_amd_problem *problem) {
    uint32_t flags = lw_amd_flags_of(instruction->x.form);
    unsigned dmask = (unsigned)instruction->modifiers[LW_AMD_DMASK];
    if (flags & LW_AMD_GATHERS && __builtin_popcount(dmask) != 1)
        return blame_modifier(problem, LW_AMD_DMASK, "dmask must choose exactly one channel");
    if (flags & LW_AMD_ATOMIC && dmask != 1 && dmask != 3 && dmask != 15)
        return blame_modifier(problem, LW_AMD_DMASK, "an atomic's dmask is 0x1, 0x3 or 0xf");
    unsigned data = instruction->x.operands[LW_AMD_SRC0].count;
    if (flags & LW_AMD_ATOMIC && (flags & LW_AMD_COMPARES ? data < 2 : data > 3))
        return blame_modifier(problem, LW_AMD_DMASK,
                              "dmask must cover 32 or 64 bits, and twice that for cmpswap");
    if (flags & LW_AMD_GATHERS && !(flags & LW_AMD_MULTISAMPLED) &&
        instruction->x.operands[LW_AMD_DST].count == 3)
        return blame_modifier(problem, LW_AMD_TFE, "a gather takes tfe or d16, but not both");
    if (flags & LW_AMD_MULTISAMPLED && instruction->modifiers[LW_AMD_DIM] < DIM_2D_MSAA)
        return blame_modifier(problem, LW_AMD_DIM, "dim must be 2D_MSAA or 2D_MSAA_ARRAY");
    if (lw_amd_format_of(instruction->x.form)->variant != LW_AMD_SCATTERED)
        return true;
    if (!instruction->more_addresses[0].count)
        return blame_modifier(problem, LW_AMD_DIM, "one address needs no list");
    for (size_t i = 0; i < LW_AMD_MORE_ADDRESSES; i++)
        if (instruction->more_addresses[i].code + instruction->more_addresses[i].count >
            LW_AMD_CODES)
            return blame_modifier(problem, LW_AMD_DIM, "the addresses run past v255");
    return true;
}

static bool check_offset(bool is_unsigned, int32_t offset, lw_amd_problem *problem) {
    return !is_unsigned || offset >= 0 ||
           blame_modifier(problem, LW_AMD_OFFSET, "this instruction's offset cannot be negative");
}

bool lw_amd_check(lw_target target, const lw_amd_instruction *instruction,
                  lw_amd_problem *problem) {
    const lw_amd_operation *x = &instruction->x;
    const int32_t *modifiers = instruction->modifiers;
    switch (x->opcode->family) {
    case LW_AMD_SMEM:
        return check_offset(x->operands[LW_AMD_BASE].count == 4, modifiers[LW_AMD_OFFSET], problem);
    case LW_AMD_FLAT: return check_offset(true, modifiers[LW_AMD_OFFSET], problem);
    case LW_AMD_DS:
        return modifiers[LW_AMD_GDS] || !(lw_amd_flags_of(x->form) & LW_AMD_GDS_ONLY) ||
               blame(problem, NULL, "this instruction works only on the global data share",
                     "add `gds`");
    case LW_AMD_MIMG: return check_image(instruction, problem);
    case LW_AMD_LDSDIR:
        return modifiers[LW_AMD_ATTRIBUTE] / 4 <= LAST_ATTRIBUTE ||
               blame_modifier(problem, LW_AMD_ATTRIBUTE, "the last attribute is attr32");
    case LW_AMD_EXP:
        return lw_amd_is_export_target((unsigned)modifiers[LW_AMD_TARGET]) ||
               blame_modifier(problem, LW_AMD_TARGET, "this chip has no such export target");
    default: return !lw_amd_is_vector_alu(x->opcode) || check_vector(target, instruction, problem);
    }
}
