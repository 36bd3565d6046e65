/* The emulator as a debugger's target: one worker on one schedule, with a recording.
 *
 * Nothing stops the interpreter in mid-block. A search runs a stretch of the schedule with a probe
 * that notes what it looks for, and then seeks to the moment noted. So going forwards and going
 * backwards are the same work. */
#ifndef LW_DEBUG_REPLAY_H
#define LW_DEBUG_REPLAY_H

#include "debug/recording.h"
#include "debug/target.h"

/* Every callback may be NULL. `moment` is the one just before the instruction. */
typedef struct lw_probe lw_probe;
struct lw_probe {
    bool (*wants)(lw_probe *probe, const lw_instruction *instruction);
    void (*before)(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                   uint64_t moment);
    void (*after)(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                  uint64_t moment);
    /* Before each write to memory. */
    void (*touch)(lw_probe *probe, lw_wave *wave, const lw_touch *touch, uint64_t moment);
};

typedef struct lw_edit {
    uint64_t moment;
    lw_location location;
    uint8_t *bytes;
} lw_edit;

typedef struct lw_replay {
    lw_debugger debugger;
    lw_observer observer;
    lw_grid grid;
    lw_launch launch;
    lw_machine *machine;
    lw_group_source source;
    lw_worker *worker;
    lw_recording recording;
    LW_LIST(lw_edit) edits; /* oldest first */
    struct lw_scout *scout; /* made when first needed */
    lw_probe *probe;
    uint64_t furthest;
    bool fresh;    /* whatever stops at this moment is still to come: at 0, or on an interrupt */
    bool spotless; /* the whole run is known to have no finding */
    bool interruptible, interrupted;
} lw_replay;

lw_status lw_replay_start(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                          size_t recording_bytes, lw_report *report, lw_debugger **debugger);

static inline uint64_t lw_now(const lw_replay *replay) {
    return replay->worker->steps;
}

/* The same for the debugged run and its scout, since it bears on the schedule. */
enum { LW_REPLAY_RESIDENT_BYTES = 32 << 20 };

void lw_replay_set_probe(lw_replay *replay, lw_probe *probe);
/* Asks the launch's progress function, if the work at hand may be interrupted. */
bool lw_replay_interrupted(lw_replay *replay);

/* Runs on to a moment. It falls short at the end, at a fault, when interrupted, and with `one_turn`
 * when a wave's turn ends. */
lw_worker_state lw_replay_run(lw_replay *replay, uint64_t moment, bool one_turn);
void lw_replay_restore(lw_replay *replay, size_t snapshot);
/* Goes to a moment in either direction, with no probe and no interruption. */
lw_worker_state lw_replay_seek(lw_replay *replay, uint64_t moment);

/* Probes the past, from `before` back to moment 0, one snapshot's stretch at a time, until `done`.
 * `skip` may rule a stretch out. The moment is left anywhere. */
typedef struct lw_search {
    lw_probe *probe;
    bool (*done)(lw_probe *probe, lw_replay *replay, size_t snapshot);
    bool (*skip)(lw_probe *probe, lw_replay *replay, size_t snapshot);
} lw_search;

void lw_replay_search_back(lw_replay *replay, uint64_t before, const lw_search *search);

/* locations.c */

uint64_t lw_group_number(const lw_machine *machine, lw_wave_id wave);
/* NULL unless its group is running. */
lw_wave *lw_worker_find_wave(const lw_worker *worker, lw_wave_id wave);
bool lw_location_read(lw_worker *worker, const lw_location *location, void *bytes);
/* For at most 8 bytes; 0 if there are none. */
uint64_t lw_location_value(lw_worker *worker, const lw_location *location);
/* Makes the edits of the worker's moment, saving pages first if there is a recording. Returns the
 * moment of the next edit, or UINT64_MAX. */
uint64_t lw_apply_edits(const lw_replay *replay, lw_worker *worker, lw_recording *recording);

/* writes.c: seeing writes to a location, from a probe's callbacks. */

typedef struct lw_write_watch {
    lw_location location;
    void (*seen)(struct lw_write_watch *watch, const lw_write *write,
                 const lw_instruction *instruction);
    uint64_t before[LW_MAX_LANES], exec;
} lw_write_watch;

bool lw_watch_wants(const lw_write_watch *watch, const lw_instruction *instruction);
void lw_watch_before(lw_write_watch *watch, lw_wave *wave);
void lw_watch_after(lw_write_watch *watch, lw_wave *wave, const lw_instruction *instruction,
                    uint64_t moment);
void lw_watch_touch(lw_write_watch *watch, lw_wave *wave, const lw_touch *touch, uint64_t moment);

/* A probe for one watch. */
typedef struct lw_write_probe {
    lw_write_watch watch;
    lw_probe probe;
} lw_write_probe;

void lw_write_probe_init(lw_write_probe *probe, const lw_location *location,
                         void (*seen)(lw_write_watch *, const lw_write *, const lw_instruction *));

/* scout.c: the checks cannot go backwards, so they watch a second run, which only goes forwards. */

typedef struct lw_sighting {
    uint64_t moment; /* just before the guilty instruction */
    const lw_finding *finding;
} lw_sighting;

/* The findings of all moments up to and including `moment`, and perhaps more, in no order. */
size_t lw_scout_findings(lw_replay *replay, uint64_t moment, const lw_sighting **sightings);
/* lw_replay_run, while the scout covers the same stretch on a thread of its own. */
lw_worker_state lw_run_beside_scout(lw_replay *replay, uint64_t moment);
void lw_scout_forget(lw_replay *replay);

/* first_pass.c: runs to the end or to an interruption, or else leaves the run where it was. */
void lw_try_first_pass(lw_replay *replay);

/* motion.c */

/* Restores the newest snapshot in which the wave had run at most this many instructions. */
void lw_rewind_before_step(lw_replay *replay, lw_wave_id wave, uint64_t steps);
lw_halt lw_replay_step(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
lw_halt lw_replay_step_back(lw_debugger *debugger, lw_wave_id wave, lw_report *report);
lw_halt lw_replay_resume(lw_debugger *debugger, lw_report *report);
lw_halt lw_replay_resume_back(lw_debugger *debugger, lw_report *report);
lw_halt lw_replay_go_to(lw_debugger *debugger, uint64_t moment, lw_report *report);

/* history.c and why.c */

void lw_replay_pending_loads(lw_debugger *debugger, lw_wave_id wave);
lw_status lw_replay_history(lw_debugger *debugger, const lw_location *location);
lw_status lw_replay_why(lw_debugger *debugger, const lw_location *location,
                        const lw_why_limits *limits);

#define LW_OWNER(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

/* The bytes of the register file that an instruction names. */
static inline unsigned lw_use_start(const lw_register_use *use) {
    return 4U * use->slot + (use->halves == LW_HIGH_HALF ? 2 : 0);
}

static inline unsigned lw_use_end(const lw_register_use *use) {
    return 4U * (use->slot + use->words) - (use->halves == LW_LOW_HALF ? 2 : 0);
}

#endif
