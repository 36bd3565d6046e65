/* What a lifter calls to say what one instruction does.
 *
 * Values never change: reading a register gives what it held before the instruction, and writes
 * take effect together at its end, in the order given. So operands may overlap freely, and a
 * dual-issue pair is just both halves lifted in turn. Constants are folded, identities such as
 * x + 0 and unused results are dropped, and a result goes straight to its register where it can. */
#ifndef LW_LANE_BUILDER_H
#define LW_LANE_BUILDER_H

#include "lane/ir.h"

typedef struct lw_builder lw_builder;

/* Finished instructions are allocated from `arena`. */
lw_builder *lw_builder_create(lw_arena *arena, unsigned lanes);
void lw_builder_destroy(lw_builder *builder);

/* `mode` is the value of LW_SLOT_MODE that the instruction is lifted for. */
void lw_ir_begin(lw_builder *builder, uint64_t address, uint32_t mode);
lw_instruction lw_ir_finish(lw_builder *builder);

/* The instruction being built, for the lifter to set its size, queue, waits and traits. */
lw_instruction *lw_ir_instruction(lw_builder *builder);
unsigned lw_ir_lanes(const lw_builder *builder);
uint32_t lw_ir_mode(const lw_builder *builder);
/* The type of a mask: LW_U32 or LW_U64. */
lw_ir_type lw_ir_mask_type(const lw_builder *builder);

#define LW_NO_VALUE ((lw_value){0})

static inline lw_value lw_constant(uint32_t value) {
    return (lw_value){.kind = LW_CONSTANT, .words = 1, .constant = value};
}

static inline lw_value lw_constant64(uint64_t value) {
    return (lw_value){.kind = LW_CONSTANT, .words = 2, .constant = value};
}

/* These two only name registers, for lw_ir_read and lw_ir_write. */
static inline lw_value lw_scalar(unsigned slot, unsigned words) {
    return (lw_value){.kind = LW_SCALAR, .words = (uint8_t)words, .slot = (uint16_t)slot};
}

static inline lw_value lw_vector(unsigned slot, unsigned words) {
    return (lw_value){.kind = LW_VECTOR, .words = (uint8_t)words, .slot = (uint16_t)slot};
}

/* Some words of a wider value or register. */
lw_value lw_words(lw_value value, unsigned first, unsigned count);

static inline lw_value lw_word(lw_value value, unsigned index) {
    return lw_words(value, index, 1);
}

/* Registers */

lw_value lw_ir_read(lw_builder *builder, lw_value reg);
/* One half, zero-extended. */
lw_value lw_ir_read_half(lw_builder *builder, lw_value reg, bool high);
lw_value lw_ir_exec(lw_builder *builder);
/* A vector register changes in the active lanes only. A scalar one needs a uniform value. */
void lw_ir_write(lw_builder *builder, lw_value reg, lw_value value);
void lw_ir_write_all_lanes(lw_builder *builder, lw_value reg, lw_value value);
/* One lane, active or not; the uniform lane number wraps. */
void lw_ir_write_lane(lw_builder *builder, lw_value reg, lw_value lane, lw_value value);
/* Puts the value's low half in one half of the register, and keeps the other. */
void lw_ir_write_half(lw_builder *builder, lw_value reg, bool high, lw_value value);
void lw_ir_write_half_of_all_lanes(lw_builder *builder, lw_value reg, bool high, lw_value value);
lw_value lw_ir_read_indexed(lw_builder *builder, lw_value first_reg, lw_value index);
void lw_ir_write_indexed(lw_builder *builder, lw_value first_reg, lw_value index, lw_value value);

/* Operations; lane/ir.h says what each does */

/* The general form: fill in all but `result` and `masked`. Not for control or memory. */
lw_value lw_ir_emit(lw_builder *builder, const lw_op *operation);

lw_value lw_ir_op1(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a);
lw_value lw_ir_op2(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a, lw_value b);
lw_value lw_ir_op3(lw_builder *builder, lw_opcode opcode, lw_ir_type type, lw_value a, lw_value b,
                   lw_value c);
/* With a float mode. Sources that the opcode lacks are LW_NO_VALUE. */
lw_value lw_ir_float(lw_builder *builder, lw_opcode opcode, lw_ir_type type, unsigned mode,
                     lw_value a, lw_value b, lw_value c);
lw_value lw_ir_convert(lw_builder *builder, lw_ir_type to, lw_ir_type from, unsigned mode,
                       lw_value a);
lw_value lw_ir_test(lw_builder *builder, lw_condition condition, lw_ir_type type, lw_value a,
                    lw_value b);
lw_value lw_ir_ballot(lw_builder *builder, lw_condition condition, lw_ir_type type, lw_value a,
                      lw_value b);
/* These two take their width from `yes`. */
lw_value lw_ir_choose(lw_builder *builder, lw_value word, lw_value yes, lw_value no);
lw_value lw_ir_select(lw_builder *builder, lw_value mask, lw_value yes, lw_value no);
/* `type` is the result's. */
lw_value lw_ir_call(lw_builder *builder, lw_ir_type type, lw_lane_function *function,
                    uint32_t parameter, lw_value a, lw_value b, lw_value c);
/* Uniform sources reach the function spread over all lanes. */
lw_value lw_ir_wave_call(lw_builder *builder, unsigned result_words, lw_wave_function *function,
                         uint32_t parameter, lw_value a, lw_value b, lw_value c);
/* Copies one word for each lane from `table`. */
lw_value lw_ir_lane_table(lw_builder *builder, const uint32_t *table);
/* One wide value from several, lowest first. */
lw_value lw_ir_join(lw_builder *builder, const lw_value *parts, unsigned count);
lw_value lw_ir_pair(lw_builder *builder, lw_value low, lw_value high);

/* Memory */

typedef struct lw_address {
    lw_access access;
    lw_value base, offset, only; /* see LW_BASE, LW_OFFSET and LW_ONLY */
} lw_address;

lw_value lw_ir_load(lw_builder *builder, const lw_address *address);
void lw_ir_store(lw_builder *builder, const lw_address *address, lw_value data);
/* `update` gives the opcode, type, mode, function, parameter, and sources a and b, which follow the
 * old value as its operands. Returns the old value. */
lw_value lw_ir_atomic(lw_builder *builder, const lw_address *address, const lw_op *update);

/* Control; at most one for each instruction */

void lw_ir_jump(lw_builder *builder, lw_value address);
/* Compares a and b as unsigned numbers of a's width. */
void lw_ir_branch(lw_builder *builder, uint64_t address, lw_condition condition, lw_value a,
                  lw_value b);
/* LW_BARRIER, LW_YIELD or LW_END. */
void lw_ir_control(lw_builder *builder, lw_opcode opcode);
/* Replaces everything else in the instruction; later calls for it are harmless. */
LW_PRINTF(3) void lw_ir_stop(lw_builder *builder, lw_stop reason, const char *format, ...);

#endif
