/* Stepping a launch, forwards and backwards.
 *
 * A debugged launch follows one schedule on one thread, so a moment in it is just a number: the
 * wave instructions run so far. Going back restores a snapshot and replays from there. Buffers
 * always hold what they hold at the current moment. */
#ifndef LANEWISE_DEBUG_H
#define LANEWISE_DEBUG_H

#include "lanewise.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_debugger lw_debugger;

#define LW_DEFAULT_RECORDING_BYTES ((size_t)256 << 20)

typedef struct lw_debug_options {
    /* For snapshots, beyond one copy of what the kernel overwrites. When it is used up, old ones
     * are thinned out, and going far back takes longer. 0: LW_DEFAULT_RECORDING_BYTES. */
    size_t recording_bytes;
} lw_debug_options;

/* Stops before the first instruction. The launch's program, buffers and `allowed` must outlast the
 * debugger, and the device can run nothing else meanwhile. The launch's progress function can
 * interrupt any call below that runs the kernel. `options` may be NULL. */
LW_API lw_status lw_debug_start(lw_device *device, const lw_launch *launch,
                                const lw_debug_options *options, lw_report *report,
                                lw_debugger **debugger);
LW_API void lw_debug_end(lw_debugger *debugger);

/* Waves */

typedef struct lw_wave_info {
    lw_wave_id id;
    uint64_t pc;    /* the next instruction's address */
    uint64_t steps; /* instructions run */
    uint64_t active_lanes;
    uint32_t lanes;
    bool at_barrier, ended;
    bool runs_next;
} lw_wave_info;

/* The waves of the groups now running, by index; false after the last. */
LW_API bool lw_debug_wave_at(lw_debugger *debugger, size_t index, lw_wave_info *info);
/* False if its group has ended or not yet started. */
LW_API bool lw_debug_find_wave(lw_debugger *debugger, lw_wave_id wave, lw_wave_info *info);

/* Registers and memory */

typedef enum lw_storage {
    LW_IN_SCALAR,
    LW_IN_VECTOR,
    LW_IN_PC,
    LW_IN_GLOBAL,
    LW_IN_SHARED,
    LW_IN_PRIVATE
} lw_storage;

/* Some bytes. Registers have byte addresses too: four for each, in each lane. */
typedef struct lw_location {
    lw_storage storage;
    lw_wave_id wave; /* for all but global memory; shared memory goes by the group alone */
    uint32_t lane;   /* for vector registers and private memory */
    uint64_t address;
    uint32_t size;
} lw_location;

/* False if there are no such bytes now. */
LW_API bool lw_debug_read(lw_debugger *debugger, const lw_location *location, void *bytes);
/* The change becomes part of the run at this moment, and what came later is forgotten. */
LW_API bool lw_debug_write(lw_debugger *debugger, const lw_location *location, const void *bytes);

/* A register that a load has not yet been waited for. The emulator shows its value already. */
typedef struct lw_pending_load {
    lw_location destination; /* in every lane */
    uint64_t pc;
} lw_pending_load;

/* The list lasts until the next call. */
LW_API size_t lw_debug_pending_loads(lw_debugger *debugger, lw_wave_id wave,
                                     const lw_pending_load **loads);

/* Breakpoints and watchpoints */

#define LW_ANY_LANE UINT32_MAX

/* Give either addresses or a location. */
typedef struct lw_point {
    const uint64_t *addresses; /* a wave stops before the instruction at any of these */
    size_t address_count;
    /* If set, decides whether to stop. It may read state, but not move or write. It can be called
     * more than once for a moment, and for moments that are then not reached. */
    bool (*condition)(void *context, lw_debugger *debugger, lw_wave_id wave);
    void *context;

    /* Stops after the instruction that changes these bytes, at most 8; going back, before it. A
     * vector register's lane may be LW_ANY_LANE. */
    lw_location watched;
} lw_point;

/* Returns the point's number, counted from 1. */
LW_API unsigned lw_debug_add_point(lw_debugger *debugger, const lw_point *point);
/* Both are false if there is no such point. */
LW_API bool lw_debug_enable_point(lw_debugger *debugger, unsigned number, bool enabled);
LW_API bool lw_debug_remove_point(lw_debugger *debugger, unsigned number);

/* Moving */

/* One write, of at most 8 bytes. */
typedef struct lw_write {
    uint64_t moment; /* just before it */
    uint64_t pc;
    lw_wave_id wave;
    uint32_t lane;
    uint64_t old_value, new_value;
} lw_write;

typedef enum lw_halt_reason {
    LW_HALT_ARRIVED,
    LW_HALT_BREAKPOINT,
    LW_HALT_WATCHPOINT,
    LW_HALT_FINDING,    /* before the guilty instruction; the run can go on */
    LW_HALT_FAULT,      /* likewise, but it cannot until something is changed */
    LW_HALT_WAVE_ENDED, /* the wave that was stepped */
    LW_HALT_START,
    LW_HALT_END,
    LW_HALT_INTERRUPTED
} lw_halt_reason;

typedef struct lw_halt {
    lw_halt_reason reason;
    lw_wave_id wave; /* the one concerned, or else the one that runs next */
    unsigned point;
    lw_write write;   /* that a watchpoint saw */
    lw_status status; /* what the finding or fault would end a plain run with */
} lw_halt;

/* A step moves along the schedule until the wave stands at its next or previous instruction. Other
 * waves run meanwhile, and pass their breakpoints. A wave with no previous instruction steps back
 * to the moment before. Findings and faults that stop a move are added to the report. */
LW_API lw_halt lw_debug_step(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
LW_API lw_halt lw_debug_step_back(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
LW_API lw_halt lw_debug_continue(lw_debugger *debugger, lw_report *report);
LW_API lw_halt lw_debug_continue_back(lw_debugger *debugger, lw_report *report);

LW_API uint64_t lw_debug_moment(lw_debugger *debugger);
/* Passes all points and findings. Moment 0 starts the run again, with its breakpoints to come. */
LW_API lw_halt lw_debug_seek(lw_debugger *debugger, uint64_t moment, lw_report *report);

/* Asking the past. Both leave the moment as it is, and their lists last until their next call. */

/* Every write to at most 8 bytes, oldest first, up to the furthest moment reached so far. */
LW_API lw_status lw_debug_history(lw_debugger *debugger, const lw_location *location,
                                  lw_report *report, const lw_write **writes, size_t *count);

typedef enum lw_cause_kind {
    LW_CAUSE_INSTRUCTION,
    LW_CAUSE_INPUT,     /* memory as the launch found it, or a register as the wave started */
    LW_CAUSE_UNWRITTEN, /* nothing ever gave it a value */
    LW_CAUSE_EDIT,      /* lw_debug_write */
    LW_CAUSE_REPEATED,  /* explained at `same_as` */
    LW_CAUSE_CUT        /* not followed, for the limits given */
} lw_cause_kind;

/* A value, and what made it. Its operands are the nodes whose `parent` it is. */
typedef struct lw_cause {
    lw_cause_kind kind;
    size_t parent, same_as; /* indices; the first node is the root */
    unsigned depth;
    bool is_address; /* it only says where the parent loaded or stored */
    lw_location location;
    uint64_t value;
    uint64_t moment, pc; /* of the instruction */
    lw_wave_id wave;
    uint32_t lane;
} lw_cause;

typedef struct lw_why_limits {
    unsigned depth; /* 0: 64 */
    size_t nodes;   /* 0: 200; nearer causes are followed first */
    bool skip_addresses;
} lw_why_limits;

/* The tree of instructions that gave at most 8 bytes their present value, in the order to print it:
 * each node before its operands. `limits` may be NULL. */
LW_API lw_status lw_debug_why(lw_debugger *debugger, const lw_location *location,
                              const lw_why_limits *limits, lw_report *report,
                              const lw_cause **causes, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
