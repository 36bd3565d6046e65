/* Guest code, lifted on first use into blocks that all workers share. */
#ifndef LW_EMU_CODE_H
#define LW_EMU_CODE_H

#include <stdatomic.h>

#include "emu/observer.h"
#include "emu/step.h"

enum {
    LW_BLOCK_LOADS = 1,     /* so it might be waiting for another wave */
    LW_BLOCK_POLLS = 2,     /* so it might be waiting for another group */
    LW_BLOCK_BRANCHES = 4,  /* it ends in a jump or branch, where a turn may end */
    LW_BLOCK_SETS_MODE = 8, /* so its links cannot be trusted */
    LW_BLOCK_ENTRY = 16     /* sets a wave's first registers, and is no instruction of the kernel */
};

/* Instructions that run straight through. */
struct lw_block {
    const lw_step *steps;
    uint32_t instruction_count;
    uint32_t flags;
    uint32_t constant_count;    /* a wave's file must hold this many */
    lw_block *_Atomic links[2]; /* by LW_EXIT_NEXT and LW_EXIT_TAKEN */
    uint64_t address, successors[2];
    uint32_t mode;
    const lw_instruction *instructions;
};

typedef struct lw_code lw_code;
struct lw_machine;

lw_code *lw_code_create(const struct lw_machine *machine);
void lw_code_destroy(lw_code *code);

/* NULL if the address is not in the program's code. With `single`, a block of one instruction. */
lw_block *lw_code_find(lw_code *code, uint64_t address, uint32_t mode, bool single);
const lw_block *lw_code_entry(lw_code *code);

/* Brings the wave's constants up to what the block needs. */
void lw_code_fill_constants(const lw_code *code, const lw_block *block, lw_wave *wave);

/* No lifted instruction writes a vector register from this one on. */
unsigned lw_code_vectors_written(const lw_code *code);

/* Counts the vector registers before `end` as written too. */
void lw_code_note_vectors(lw_code *code, unsigned end);

/* Drops every block. Nothing may be running, or keep a pointer to one. */
void lw_code_forget(lw_code *code);

#endif
