/* Watching a run. An observer asks for hooks in each block as it is lifted, so that a run with no
 * observer pays nothing. Every callback may be NULL. Workers call them at the same time, each for
 * its own groups; only `instrument` runs under a lock. */
#ifndef LW_EMU_OBSERVER_H
#define LW_EMU_OBSERVER_H

#include "emu/wave.h"

typedef struct lw_block lw_block;

/* Returns true to have the rest of this block traced. */
typedef bool lw_hook_function(lw_wave *wave, void *data);

typedef struct lw_hook {
    /* It runs before this operation of this instruction; at `op_count`, after the last. Nothing
     * runs after a control operation. Hooks at one place run in the order of their observers. */
    uint16_t instruction, op;
    bool traced_only; /* for costly work that is seldom needed */
    lw_hook_function *function;
    void *data;
} lw_hook;

typedef struct lw_hooks {
    LW_LIST(lw_hook) list;
    lw_arena *arena; /* lasts as long as the block */
} lw_hooks;

typedef enum lw_shape {
    LW_SCATTERED,
    LW_CONTIGUOUS, /* all 32 lanes are active, and each starts where the last one ends */
    LW_BROADCAST   /* all 32 lanes are active, at one address */
} lw_shape;

/* Memory that up to 32 lanes are about to access, all within bounds and in one region. Lane
 * `first_lane + i` accesses byte `start + offsets[i]` of the region, of the
 * group's shared memory, or of the wave's private memory. `start` may be negative. An irregular
 * access comes one lane at a time, and a scalar one as lane 0. */
typedef struct lw_touch {
    const lw_op *op;
    const lw_instruction *instruction;
    uint32_t instructions_after; /* in its block */
    lw_space space;              /* never generic */
    const lw_region *region;     /* in global space */
    int64_t start;
    uint8_t *memory; /* byte 0 of the region or space */
    const uint32_t *offsets;
    uint32_t lanes, first_lane;
    lw_shape shape;
} lw_touch;

typedef struct lw_observer lw_observer;
struct lw_observer {
    /* Its index in the `observed` arrays, which start as NULL. Set by lw_machine_observe. */
    unsigned index;

    void (*instrument)(lw_observer *observer, const lw_block *block, lw_hooks *hooks);
    void (*touch)(lw_observer *observer, lw_wave *wave, const lw_touch *touch);
    bool ignores_loads; /* loads then cost nothing, unless another observer wants them */

    /* Before the waves' entry block. A worker uses the same lw_group for many groups. */
    void (*group_starts)(lw_observer *observer, lw_group *group);
    /* Every wave is at a barrier or has ended, and is about to go on. */
    void (*barrier_opens)(lw_observer *observer, lw_group *group);
    void (*group_ends)(lw_observer *observer, lw_group *group);
    /* Frees what `observed` points to, in the group and its waves. */
    void (*release)(lw_observer *observer, lw_group *group);
};

#endif
