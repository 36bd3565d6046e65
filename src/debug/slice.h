/* Which operands of one instruction went into one lane of one result. */
#ifndef LW_DEBUG_SLICE_H
#define LW_DEBUG_SLICE_H

#include "debug/replay.h"

typedef struct lw_operand_use {
    lw_location location;
    bool is_address;
} lw_operand_use;

typedef LW_LIST(lw_operand_use) lw_operand_uses;

/* For the instruction that the wave is about to run, which writes `written` in `lane`. It leaves
 * the state as it is. */
void lw_slice_instruction(lw_wave *wave, const lw_location *written, unsigned lane,
                          lw_operand_uses *uses);

#endif
