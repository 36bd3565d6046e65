/* Memory accesses, lane by lane. Every access that a vector step declines comes here, so this is
 * also where faults are found. */
#ifndef LW_EMU_ACCESS_H
#define LW_EMU_ACCESS_H

#include "emu/worker.h"

/* Does the step's operation for the active ones among `lanes`. Returns false after a fault. */
bool lw_access_lanes(const lw_step *step, lw_wave *wave, uint64_t lanes);

/* Where a lane's access starts, and in which space; never a generic one. */
uint64_t lw_access_address(const lw_op *op, const lw_wave *wave, unsigned lane, lw_space *space);
/* What an atomic leaves in memory. */
uint64_t lw_atomic_update(const lw_op *op, uint64_t old, uint64_t data, uint64_t more);

static inline void lw_announce_touch(lw_wave *wave, const lw_touch *touch) {
    for (lw_observer *const *observer = wave->worker->touch_observers; *observer; observer++)
        if (!(*observer)->ignores_loads || touch->op->opcode != LW_LOAD)
            (*observer)->touch(*observer, wave, touch);
}

#endif
