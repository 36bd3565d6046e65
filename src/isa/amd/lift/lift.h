/* The frame in which AMD instructions get their meaning.
 *
 * A rule binds names to a function. The function reads its sources, which come with their modifiers
 * applied, and returns the result, which the frame modifies and writes. It need not know the
 * encoding, and it learns its types from the name, so one function serves many instructions:
 *
 *     static lw_value add(lw_amd_lifter *l) {
 *         return lw_ir_float(l->ir, LW_ADD, l->source.type, lw_amd_float_mode(l, l->source.type),
 *                            lw_amd_source(l, 0), lw_amd_source(l, 1), LW_NO_VALUE);
 *     }
 *     {"v_add_f{16,32,64}", add, 0},
 *     {"v_pk_add_f16", add, 0},
 *
 * The function of a `v_pk_` instruction is called once for each half, and sees 16-bit operands. */
#ifndef LW_ISA_AMD_LIFT_LIFT_H
#define LW_ISA_AMD_LIFT_LIFT_H

#include "base/bits.h"
#include "isa/amd/instruction.h"
#include "isa/meaning.h"

/* A type as a name spells it, such as the `i24` of v_mad_i32_i24. */
typedef struct lw_amd_number {
    lw_ir_type type; /* narrow integers are LW_U32 or LW_I32, and `b` counts as unsigned */
    unsigned bits;   /* 0 if the name has no type */
} lw_amd_number;

typedef struct lw_amd_lifter {
    lw_builder *ir;
    lw_target target;
    const lw_amd_instruction *instruction;
    const lw_amd_operand *operands; /* by role */
    const lw_amd_opcode *opcode;
    lw_amd_number result, source; /* the first and the last type in the name */
    unsigned parameter;           /* the rule's */

    /* The frame applies these to a float result, unless the function clears them. An integer
     * function saturates for itself. */
    bool clamp;
    unsigned omod;

    bool packed, high_half; /* which half of a `v_pk_` instruction is being lifted */
    lw_value enabled;       /* the mask of lanes that DPP lets write, or nothing for all */
} lw_amd_lifter;

/* Returns the value for LW_AMD_DST, or LW_NO_VALUE. Of a 16-bit result, the low half counts. */
typedef lw_value lw_amd_meaning(lw_amd_lifter *l);

typedef struct lw_amd_rule {
    /* Values of lw_amd_opcode.name, with alternatives in braces: "ds_min_{,rtn_}{i,u}{32,64}". */
    const char *names;
    lw_amd_meaning *meaning;
    unsigned parameter;
} lw_amd_rule;

/* Each table ends with a row of zeros, and is listed in rules.c. */
extern const lw_amd_rule lw_amd_scalar_rules[], lw_amd_control_rules[], lw_amd_state_rules[],
    lw_amd_integer_rules[], lw_amd_byte_rules[], lw_amd_compare_rules[], lw_amd_lane_rules[],
    lw_amd_memory_rules[], lw_amd_atomic_rules[], lw_amd_format_rules[];
extern const lw_amd_rule lw_amd_float_rules[], lw_amd_float_order_rules[],
    lw_amd_float_convert_rules[], lw_amd_float_divide_rules[], lw_amd_float_matrix_rules[];

/* Sources */

/* Source 0, 1 or 2 after DPP, the choice of half, abs and neg. 16 bits come zero-extended. */
lw_value lw_amd_source(lw_amd_lifter *l, unsigned index);
/* The same, as though the operand had this type; for v_fma_mix. */
lw_value lw_amd_source_as(lw_amd_lifter *l, unsigned index, lw_amd_type type);
/* Applies that source's DPP, abs and neg to a value from elsewhere. */
lw_value lw_amd_modify_source(lw_amd_lifter *l, unsigned index, lw_value value);
/* One element of a packed source, after DPP, op_sel and neg; for dot products. */
lw_value lw_amd_element(lw_amd_lifter *l, unsigned index, bool high);
/* A source that is cut to the name's last type, then extended by it. */
lw_value lw_amd_integer(lw_amd_lifter *l, unsigned index);
/* An operand's whole registers or its constant, with no modifier; nothing if it is absent. */
lw_value lw_amd_read(lw_amd_lifter *l, lw_amd_role role);
/* One half of an operand, zero-extended, with no modifier. */
lw_value lw_amd_read_half(lw_amd_lifter *l, lw_amd_operand operand, bool high);
/* A register by its code, such as LW_AMD_M0 or LW_AMD_SCC. */
lw_value lw_amd_read_register(lw_amd_lifter *l, unsigned code, unsigned count);
lw_value lw_amd_vcc(lw_amd_lifter *l);
/* The literal of v_fmaak and its like is an operand; this is for every other field. */
static inline uint32_t lw_amd_field(const lw_amd_lifter *l, lw_amd_modifier modifier) {
    return (uint32_t)l->instruction->modifiers[modifier];
}

/* Results */

/* Writes a half, whole registers or a mask, as the operand's type says. An absent operand or `null`
 * takes nothing. */
void lw_amd_write(lw_amd_lifter *l, lw_amd_role role, lw_value value);
void lw_amd_write_operand(lw_amd_lifter *l, lw_amd_operand operand, lw_value value);
/* The value must be 0 or 1. */
void lw_amd_set_scc(lw_amd_lifter *l, lw_value value);

/* The slots that hold these registers. Nothing for what is not a register, reads as zero and takes
 * no write. A range that cannot exist also stops the instruction. */
lw_value lw_amd_register_slots(lw_amd_lifter *l, unsigned code, unsigned count);

/* The MODE register */

enum {
    LW_AMD_MODE_ROUNDING = 0,  /* the first of 2 bits for f32, then 2 for f16 and f64 */
    LW_AMD_MODE_DENORMALS = 4, /* likewise */
    LW_AMD_MODE_DX10_CLAMP = 1 << 8,
    LW_AMD_MODE_IEEE = 1 << 9,
    LW_AMD_MODE_FP16_OVERFLOW = 1 << 23
};

/* The rounding and flushing that MODE sets for a type, as an IR float mode. */
unsigned lw_amd_float_mode(const lw_amd_lifter *l, lw_ir_type type);

static inline bool lw_amd_mode_has(const lw_amd_lifter *l, uint32_t flag) {
    return (lw_ir_mode(l->ir) & flag) != 0;
}

/* Applies omod, then clamp; the frame calls this for a result whose operand is a float. */
lw_value lw_amd_modify_result(lw_amd_lifter *l, lw_ir_type type, lw_value value);

/* Short forms of the commonest operations */

static inline lw_value lw_amd_op(lw_amd_lifter *l, lw_opcode opcode, lw_value a, lw_value b) {
    return lw_ir_op2(l->ir, opcode, a.words == 2 ? LW_U64 : LW_U32, a, b);
}

/* A constant as wide as `like`. */
static inline lw_value lw_amd_like(lw_value like, uint64_t constant) {
    return like.words == 2 ? lw_constant64(constant) : lw_constant((uint32_t)constant);
}

static inline lw_value lw_amd_op_by(lw_amd_lifter *l, lw_opcode opcode, lw_value a, uint64_t b) {
    bool shifts = opcode == LW_SHL || opcode == LW_SHR;
    return lw_amd_op(l, opcode, a, shifts ? lw_constant((uint32_t)b) : lw_amd_like(a, b));
}

static inline lw_value lw_amd_not(lw_amd_lifter *l, lw_value a) {
    return lw_amd_op_by(l, LW_XOR, a, UINT64_MAX);
}

/* Fewer than 32 bits of a word, extended by `type`. */
static inline lw_value lw_amd_extract(lw_amd_lifter *l, lw_ir_type type, lw_value word,
                                      unsigned first, unsigned count) {
    return lw_ir_op3(l->ir, LW_EXTRACT, type, word, lw_constant(first), lw_constant(count));
}

/* The low halves of two words, in one. */
static inline lw_value lw_amd_pack(lw_amd_lifter *l, lw_value low, lw_value high) {
    return lw_ir_op3(l->ir, LW_BLEND, LW_U32, lw_constant(0xffff), low,
                     lw_amd_op_by(l, LW_SHL, high, 16));
}

/* A constant with a bit for each lane. */
static inline lw_value lw_amd_mask(const lw_amd_lifter *l, uint64_t lanes) {
    return l->target.wave_size == 64 ? lw_constant64(lanes) : lw_constant((uint32_t)lanes);
}

#endif
