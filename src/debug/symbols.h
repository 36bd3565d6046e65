/* What the files behind lanewise/symbols.h share. */
#ifndef LW_DEBUG_SYMBOLS_H
#define LW_DEBUG_SYMBOLS_H

#include "isa/meaning.h"
#include "lanewise/symbols.h"

typedef struct lw_source_lines {
    bool read;
    lw_bytes text; /* with a zero at the end of each line */
    LW_LIST(size_t) starts;
} lw_source_lines;

typedef LW_LIST(lw_named_location) lw_named_locations;

struct lw_symbols {
    const lw_program *program;
    const lw_isa *isa;
    lw_arena arena;
    lw_source_lines *sources;
    LW_LIST(lw_label) labels;
    LW_LIST(lw_label) functions; /* by address, and covering all the code */

    LW_LIST(uint64_t) addresses;
    lw_named_locations names, registers, blocks;
    const lw_kernel *registers_of;
};

/* The kernel that starts last before the address; failing that the first, or NULL. */
const lw_kernel *lw_symbols_kernel_at(lw_symbols *symbols, uint64_t address);
lw_target lw_symbols_target_at(lw_symbols *symbols, uint64_t address);

typedef void lw_instruction_visitor(void *context, const lw_instruction *instruction);
/* Lifts the instructions that start in [from, to), within one function. */
void lw_symbols_lift(lw_symbols *symbols, uint64_t from, uint64_t to, lw_instruction_visitor *visit,
                     void *context);

static inline const lw_op *lw_control_of(const lw_instruction *instruction) {
    const lw_op *last = instruction->op_count ? &instruction->ops[instruction->op_count - 1] : NULL;
    return last && lw_is_control(last->opcode) ? last : NULL;
}

#endif
