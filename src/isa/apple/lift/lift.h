/* What the parts of the G13 lifter share.
 *
 * Registers and uniforms take the vector and scalar slots of their own numbers. The mode word holds
 * the group's size, so that code is lifted with it as a constant. */
#ifndef LW_ISA_APPLE_LIFT_LIFT_H
#define LW_ISA_APPLE_LIFT_LIFT_H

#include "isa/apple/instruction.h"
#include "isa/meaning.h"

/* Vector slots that no instruction can name: the stack's bytes that `stack_adjust` has not taken,
 * and where offsets into the stack start. */
enum { LW_APPLE_STACK_LEFT = LW_APPLE_REGISTERS, LW_APPLE_FRAME, LW_APPLE_VECTOR_SLOTS };

/* lw_instruction.traits */
enum { LW_APPLE_ANY = 1, LW_APPLE_DISCARDS = 2, LW_APPLE_CHANGES_LANES = 4 };

/* The queue of wait group 0; that of group 1 follows. */
enum { LW_APPLE_FIRST_QUEUE = 1 };

enum { LW_APPLE_SIZE_BITS = 10 };

typedef struct lw_apple_lifter {
    lw_builder *ir;
    const lw_apple_instruction *instruction;
    const lw_apple_operand *operands;
    uint64_t address;
} lw_apple_lifter;

static inline uint32_t lw_apple_code(const lw_apple_lifter *l, unsigned first, unsigned count) {
    return lw_apple_bits_at(l->instruction, first, count);
}

static inline uint32_t lw_apple_group_size(const lw_apple_lifter *l, unsigned axis) {
    return lw_bit_field(lw_ir_mode(l->ir), axis * LW_APPLE_SIZE_BITS, LW_APPLE_SIZE_BITS) + 1;
}

static inline lw_value lw_apple_op(const lw_apple_lifter *l, lw_opcode opcode, lw_value a,
                                   lw_value b) {
    return lw_ir_op2(l->ir, opcode, LW_U32, a, b);
}

static inline lw_value lw_apple_with(const lw_apple_lifter *l, lw_opcode opcode, lw_value a,
                                     uint32_t constant) {
    return lw_apple_op(l, opcode, a, lw_constant(constant));
}

static inline lw_value lw_apple_lane(const lw_apple_lifter *l) {
    return lw_ir_read(l->ir, lw_vector(LW_SLOT_LANE, 1));
}

/* lift.c */

/* One register of a tuple. */
lw_apple_operand lw_apple_part(const lw_apple_operand *tuple, unsigned index);
/* A half is zero-extended, unless `is_signed`. */
lw_value lw_apple_read(const lw_apple_lifter *l, const lw_apple_operand *operand, bool is_signed);
void lw_apple_write(const lw_apple_lifter *l, const lw_apple_operand *operand, lw_value value);
/* The value as the first active lane has it. */
lw_value lw_apple_from_first_lane(const lw_apple_lifter *l, lw_value value);
/* Stops with "`name` `what` is not supported". */
void lw_apple_refuse(const lw_apple_lifter *l, const char *what);
/* Why no form of this job runs, or NULL. */
const char *lw_apple_refusal(lw_apple_job job);
void lw_apple_lift(lw_builder *builder, lw_target target, const uint8_t *code, size_t available);

/* float.c: floats are worked on in single precision. */

lw_value lw_apple_read_float(const lw_apple_lifter *l, const lw_apple_operand *operand);
/* In the operand's precision. */
lw_value lw_apple_narrow(const lw_apple_lifter *l, const lw_apple_operand *operand, lw_value value);
/* 1 where the condition holds, else 0. */
lw_value lw_apple_compare(const lw_apple_lifter *l, const lw_apple_operand *condition,
                          const lw_apple_operand *a, const lw_apple_operand *b);

enum { LW_APPLE_SINGLE_MODE = LW_FLUSH_INPUTS | LW_FLUSH_RESULT | LW_PLAIN_NAN };

typedef void lw_apple_rule(const lw_apple_lifter *l);

lw_apple_rule lw_apple_lift_iadd, lw_apple_lift_imadd, lw_apple_lift_bitfield, lw_apple_lift_asr,
    lw_apple_lift_bitop, lw_apple_lift_bits;
lw_apple_rule lw_apple_lift_arithmetic, lw_apple_lift_unary, lw_apple_lift_convert,
    lw_apple_lift_select;
lw_apple_rule lw_apple_lift_nest, lw_apple_lift_get_sr, lw_apple_lift_ballot, lw_apple_lift_shuffle,
    lw_apple_lift_reduce, lw_apple_lift_matrix;
lw_apple_rule lw_apple_lift_device, lw_apple_lift_threadgroup, lw_apple_lift_stack,
    lw_apple_lift_stack_adjust, lw_apple_lift_atomic, lw_apple_lift_threadgroup_atomic,
    lw_apple_lift_uniform_store;

#endif
