/* Why a wave cannot go on. */
#ifndef LW_EMU_FAULT_H
#define LW_EMU_FAULT_H

#include "emu/machine.h"

typedef enum lw_fault_kind {
    LW_FAULT_NONE,
    LW_FAULT_BOUNDS,
    LW_FAULT_READ_ONLY,
    LW_FAULT_MISALIGNED,
    LW_FAULT_REGISTER_INDEX,
    LW_FAULT_NO_CODE,
    LW_FAULT_STOP,
    LW_FAULT_STEP_LIMIT,
    LW_FAULT_HOST_MEMORY
} lw_fault_kind;

typedef struct lw_fault {
    lw_fault_kind kind;
    uint64_t group_number;
    lw_wave_id wave;
    uint64_t lanes;
    uint64_t pc;
    const lw_op *op;
    lw_space space;
    uint64_t address; /* the first lane's; or the register index, or the jump's target */
} lw_fault;

/* Notes the fault in the wave's worker, and sets the wave back to before the instruction. */
lw_exit lw_fault_at(lw_wave *wave, const lw_origin *origin, lw_fault fault);
/* For a wave that stands between instructions. */
lw_exit lw_fault_raise(lw_wave *wave, lw_fault fault);

/* Adds the finding, and returns the launch's status. */
lw_status lw_fault_report(const lw_machine *machine, const lw_fault *fault, lw_report *report);

#endif
