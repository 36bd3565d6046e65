/* `uninitialized`: junk that reaches a global store, an address or a branch.
 *
 * Following junk through every operation would be slow, and most code meets none. So a block is cut
 * into stretches, each with one mask and with no use of what it loads from memory that can hold
 * junk. One look at a stretch's inputs then shows whether it needs tracing. */
#ifndef LW_CHECK_UNINITIALIZED_H
#define LW_CHECK_UNINITIALIZED_H

#include "check/checker.h"
#include "check/junk.h"

typedef struct lw_junk_wave {
    bool tracing;
    lw_junk_registers registers;
    lw_junk_memory private_memory;
    uint32_t private_used;
} lw_junk_wave;

static inline lw_junk_wave *lw_junk_wave_of(const lw_check *check, const lw_wave *wave) {
    return wave->observed[check->observer.index];
}

/* An operation, for the hook that traces it. */
typedef struct lw_traced_op {
    lw_check *check;
    const lw_instruction *instruction;
    const lw_op *op;
} lw_traced_op;

bool lw_junk_trace_op(lw_wave *wave, void *traced_op);

/* junk_stretches.c */
void lw_junk_instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks);

#endif
