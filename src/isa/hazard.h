/* Sequences of instructions that hardware gets wrong unless software separates them.
 *
 * A rule is a few steps, each of which one instruction takes, in order. The sequence keeps hold of
 * registers as it goes, and is over once anything overwrites one of them. */
#ifndef LW_ISA_HAZARD_H
#define LW_ISA_HAZARD_H

#include "lanewise.h"

/* What an instruction must do with the registers that the sequence holds. */
typedef enum lw_hazard_need {
    LW_NEEDS_NOTHING,
    LW_NEEDS_READ,
    LW_NEEDS_READ_OF_BOTH, /* as two operands */
    LW_NEEDS_SPECIAL_READ, /* as one of lw_instruction.special */
    LW_NEEDS_WRITE
} lw_hazard_need;

/* The registers that it holds after a step. */
typedef enum lw_hazard_hold {
    LW_HOLDS_SAME,
    LW_HOLDS_RESULT,
    LW_HOLDS_RESULT_TOO,
    LW_HOLDS_SPECIAL
} lw_hazard_hold;

enum { LW_HAZARD_STEPS = 4, LW_HAZARD_WINDOWS = 2 };

typedef struct lw_hazard_step {
    uint32_t traits; /* the instruction has one of these; 0 after the last step */
    lw_hazard_need needs;
    lw_hazard_hold holds;
    /* At most this many instructions with these traits lie between this step and the last one that
     * took hold of registers. */
    struct {
        uint32_t traits;
        uint8_t most;
    } windows[LW_HAZARD_WINDOWS];
    const char *text; /* the last step's is the finding's message, after the register's name */
} lw_hazard_step;

typedef struct lw_hazard_rule {
    lw_severity severity;
    uint32_t generations; /* a bit for each lw_chip.generation */
    uint32_t wave_size;   /* 0 for any */
    uint32_t separators;  /* an instruction with one of these traits ends the sequence */
    lw_hazard_step steps[LW_HAZARD_STEPS];
    const char *fix;
} lw_hazard_rule;

#endif
