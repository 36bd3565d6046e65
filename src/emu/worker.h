/* One host thread's share of a launch, and the schedule that it follows.
 *
 * The schedule depends only on the instructions run, never on time or on how the work is cut into
 * calls. A group's waves take turns in order. A turn ends at a barrier, a yield or the wave's end,
 * or at the first branch after LW_TURN instructions if the wave has read memory, since it may then
 * be waiting for another. Likewise a group that polls global memory for LW_SLICE instructions lets
 * other groups start and run. */
#ifndef LW_EMU_WORKER_H
#define LW_EMU_WORKER_H

#include "emu/fault.h"

enum { LW_TURN = 4096, LW_SLICE = 1 << 16, LW_WINDOWS = 256, LW_RECENT_BLOCKS = 256 };

/* Hands out group numbers in order. */
typedef struct lw_group_source {
    _Atomic uint64_t next;
    _Atomic uint64_t limit; /* lowered when a group faults: later ones no longer matter */
    uint64_t batch;
} lw_group_source;

typedef struct lw_worker {
    const lw_machine *machine;
    lw_observer *const *touch_observers; /* NULL if there are none */
    bool announces_loads;
    lw_group_source *source;
    uint64_t next_group, batch_end;

    LW_LIST(lw_group *) groups; /* the first `resident` are running, oldest first */
    size_t resident, most_resident, current;
    bool wants_another;

    uint64_t steps, groups_done;
    bool pauses_after_turn;  /* for one call of lw_worker_run */
    const lw_block *running; /* NULL between blocks */
    uint64_t others_steps;   /* `steps` less the running wave's own */
    lw_fault fault;

    const lw_region *windows[LW_WINDOWS]; /* the region that each access reached last */
    lw_block *recent[LW_RECENT_BLOCKS];   /* spares computed jumps the shared index's lock */
} lw_worker;

typedef enum lw_worker_state {
    LW_WORKER_PAUSED,
    LW_WORKER_DONE,
    LW_WORKER_FAULTED
} lw_worker_state;

/* `memory_budget` limits the groups that it keeps at once; one always fits. */
lw_worker *lw_worker_create(const lw_machine *machine, lw_group_source *source,
                            size_t memory_budget);
void lw_worker_destroy(lw_worker *worker);

/* Runs `budget` instructions: exactly that many with `exact`, else to the end of a block. After a
 * pause, lw_worker_wave is the wave that runs next. */
lw_worker_state lw_worker_run(lw_worker *worker, uint64_t budget, bool exact);
lw_wave *lw_worker_wave(const lw_worker *worker);

/* From a hook or a touch: how many instructions the worker ran before the one at hand. */
static inline uint64_t lw_worker_moment(const lw_wave *wave, uint32_t instructions_after) {
    return wave->worker->others_steps + wave->steps - instructions_after - 1;
}

/* For a machine's only worker: lifts all code anew, so that observers can ask for other hooks. */
void lw_worker_forget_code(lw_worker *worker);

/* worker_state.c: for a paused worker that has its source to itself. */
void lw_worker_save(const lw_worker *worker, lw_bytes *out);
void lw_worker_restore(lw_worker *worker, const lw_bytes *saved);

/* group.c */

/* NULL if the host has no memory for it. */
lw_group *lw_group_create(lw_worker *worker);
void lw_group_destroy(const lw_machine *machine, lw_group *group);
size_t lw_group_footprint(const lw_machine *machine);
/* False after a fault. */
bool lw_group_start(const lw_machine *machine, lw_group *group, uint64_t number);

/* interpret.c */

/* Runs the group's current wave to the end of its turn (LW_EXIT_YIELD or later), or until its step
 * count reaches `until` (LW_EXIT_NEXT). */
lw_exit lw_interpret(lw_wave *wave, uint64_t until, bool exact);

#endif
