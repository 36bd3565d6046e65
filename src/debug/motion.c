/* Stepping and continuing, in both directions. */
#include "debug/replay.h"

#include "base/bits.h"
#include "base/report.h"

enum { FIRST_STRETCH = 256, LONGEST_STRETCH = 1 << 20 };

#define NEVER UINT64_MAX

/* Looks for the first stop in [from, to], or going backwards for the last. */
typedef struct lookout {
    lw_probe probe;
    lw_replay *replay;
    bool backwards;
    uint64_t from, to;
    uint64_t moment; /* of the stop found, or NEVER */
    lw_halt halt;
    LW_LIST(struct watchpoint) watches;
} lookout;

typedef struct watchpoint {
    lw_write_watch watch;
    lookout *owner;
    unsigned number;
} watchpoint;

static bool would_be_better(const lookout *look, uint64_t moment) {
    if (moment < look->from || moment > look->to)
        return false;
    return look->moment == NEVER ||
           (look->backwards ? moment > look->moment : moment < look->moment);
}

static void offer(lookout *look, uint64_t moment, lw_halt halt) {
    if (would_be_better(look, moment)) {
        look->moment = moment;
        look->halt = halt;
    }
}

static bool wants(lw_probe *probe, const lw_instruction *instruction) {
    const lookout *look = (lookout *)probe;
    const lw_debugger *debugger = &look->replay->debugger;
    bool wanted = false;
    for (size_t i = 0; i < debugger->points.count; i++)
        wanted |= lw_breaks_at(&debugger->points.items[i], instruction->address);
    for (size_t i = 0; i < look->watches.count; i++)
        wanted |= lw_watch_wants(&look->watches.items[i].watch, instruction);
    return wanted;
}

static void before(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                   uint64_t moment) {
    lookout *look = (lookout *)probe;
    lw_debugger *debugger = &look->replay->debugger;
    lw_wave_id id = lw_wave_identify(wave);
    for (size_t i = 0; i < debugger->points.count; i++) {
        const lw_set_point *set = &debugger->points.items[i];
        if (lw_breaks_at(set, instruction->address) && would_be_better(look, moment) &&
            (!set->point.condition || set->point.condition(set->point.context, debugger, id)))
            offer(look, moment,
                  (lw_halt){.reason = LW_HALT_BREAKPOINT, .wave = id, .point = set->number});
    }
    for (size_t i = 0; i < look->watches.count; i++)
        lw_watch_before(&look->watches.items[i].watch, wave);
}

static void after(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                  uint64_t moment) {
    lookout *look = (lookout *)probe;
    for (size_t i = 0; i < look->watches.count; i++)
        lw_watch_after(&look->watches.items[i].watch, wave, instruction, moment);
}

static void touch(lw_probe *probe, lw_wave *wave, const lw_touch *touched, uint64_t moment) {
    lookout *look = (lookout *)probe;
    for (size_t i = 0; i < look->watches.count; i++)
        lw_watch_touch(&look->watches.items[i].watch, wave, touched, moment);
}

static void see_write(lw_write_watch *watch, const lw_write *write,
                      const lw_instruction *instruction) {
    (void)instruction;
    const watchpoint *point = (watchpoint *)watch;
    if (write->old_value != write->new_value)
        offer(point->owner, write->moment + !point->owner->backwards,
              (lw_halt){.reason = LW_HALT_WATCHPOINT,
                        .wave = write->wave,
                        .point = point->number,
                        .write = *write});
}

static void start_looking(lookout *look, lw_replay *replay, bool backwards) {
    *look = (lookout){.probe = {wants, before, after, touch},
                      .replay = replay,
                      .backwards = backwards,
                      .from = backwards ? 0 : lw_now(replay) + !replay->fresh,
                      .to = backwards ? lw_now(replay) - 1 : NEVER,
                      .moment = NEVER};
    const lw_debugger *debugger = &replay->debugger;
    for (size_t i = 0; i < debugger->points.count; i++) {
        const lw_set_point *set = &debugger->points.items[i];
        if (set->enabled && set->point.watched.size)
            LW_PUSH(look->watches, (watchpoint){{.location = set->point.watched, .seen = see_write},
                                                look,
                                                set->number});
    }
    replay->interruptible = true;
    replay->interrupted = false;
}

/* A finding wins over a point at the same moment, since it is news. */
static void offer_findings(lookout *look, uint64_t up_to) {
    const lw_sighting *sightings = NULL;
    size_t count = lw_scout_findings(look->replay, up_to, &sightings);
    for (size_t i = 0; i < count; i++) {
        if (sightings[i].moment > up_to)
            continue;
        if (sightings[i].moment == look->moment)
            look->halt.reason = LW_HALT_FINDING;
        offer(look, sightings[i].moment,
              (lw_halt){.reason = LW_HALT_FINDING, .wave = sightings[i].finding->wave});
    }
}

static lw_status report_findings(lw_replay *replay, lw_report *report) {
    const lw_sighting *sightings = NULL;
    size_t count = lw_scout_findings(replay, lw_now(replay), &sightings);
    lw_status status = LW_OK;
    for (size_t i = 0; i < count; i++)
        if (sightings[i].moment == lw_now(replay) &&
            lw_report_copy(report, sightings[i].finding)->severity == LW_ERROR)
            status = LW_KERNEL_ERROR;
    return status;
}

/* Ends a move where the run now stands, unless the lookout found an earlier stop. */
static lw_halt finish(lookout *look, lw_worker_state state, lw_halt_reason reason,
                      lw_report *report) {
    lw_replay *replay = look->replay;
    lw_halt halt = {.reason = replay->interrupted ? LW_HALT_INTERRUPTED : reason};
    replay->interruptible = replay->fresh = false;
    lw_replay_set_probe(replay, NULL);
    if (look->moment != NEVER) {
        lw_replay_seek(replay, look->moment);
        halt = look->halt;
        if (halt.reason == LW_HALT_FINDING)
            halt.status = report_findings(replay, report);
    } else if (state == LW_WORKER_FAULTED) {
        lw_fault fault = replay->worker->fault;
        halt = (lw_halt){.reason = LW_HALT_FAULT,
                         .wave = fault.wave,
                         .status = lw_fault_report(replay->machine, &fault, report)};
        /* A jump is found to lead nowhere only once it has run. */
        bool jumped = fault.kind == LW_FAULT_NO_CODE && fault.pc != fault.address;
        lw_replay_seek(replay, lw_now(replay) - jumped);
    } else if (lw_worker_wave(replay->worker)) {
        halt.wave = lw_wave_identify(lw_worker_wave(replay->worker));
    } else {
        halt.reason = LW_HALT_END;
    }
    replay->furthest = LW_MAX(replay->furthest, lw_now(replay));
    LW_LIST_FREE(look->watches);
    return halt;
}

lw_halt lw_replay_resume(lw_debugger *debugger, lw_report *report) {
    lw_replay *replay = (lw_replay *)debugger;
    lookout look;
    start_looking(&look, replay, false);
    lw_try_first_pass(replay);
    lw_replay_set_probe(replay, debugger->points.count ? &look.probe : NULL);
    lw_worker_state state = LW_WORKER_PAUSED;
    uint64_t checked = lw_now(replay);
    for (uint64_t stretch = FIRST_STRETCH;
         state == LW_WORKER_PAUSED && look.moment == NEVER && !lw_replay_interrupted(replay);
         stretch = LW_MIN(2 * stretch, LONGEST_STRETCH)) {
        checked = lw_now(replay);
        state = lw_run_beside_scout(replay, checked + stretch);
        offer_findings(&look, lw_now(replay));
    }
    /* The scout may have been interrupted short of here, and its findings must not be passed. */
    if (replay->interrupted && look.moment == NEVER && !replay->launch.fast)
        state = lw_replay_seek(replay, checked);
    lw_halt halt = finish(&look, state, LW_HALT_END, report);
    replay->fresh = halt.reason == LW_HALT_INTERRUPTED && lw_now(replay) >= look.from;
    return halt;
}

static bool found_stop(lw_probe *probe, lw_replay *replay, size_t snapshot) {
    const lookout *look = (lookout *)probe;
    return look->moment != NEVER &&
           look->moment >= replay->recording.snapshots.items[snapshot].moment;
}

lw_halt lw_replay_resume_back(lw_debugger *debugger, lw_report *report) {
    lw_replay *replay = (lw_replay *)debugger;
    uint64_t now = lw_now(replay);
    lookout look;
    start_looking(&look, replay, true);
    if (now) {
        offer_findings(&look, now - 1);
        if (debugger->points.count)
            lw_replay_search_back(replay, now, &(lw_search){&look.probe, found_stop, NULL});
    }
    if (replay->interrupted)
        look.moment = NEVER;
    else if (look.moment == NEVER)
        lw_replay_seek(replay, 0);
    return finish(&look, LW_WORKER_PAUSED, LW_HALT_START, report);
}

static bool is_to_come(const lw_replay *replay, lw_wave_id id) {
    uint64_t number = lw_group_number(replay->machine, id);
    return number >= replay->source.next && number < replay->machine->group_count &&
           id.wave < replay->machine->group_waves;
}

/* Runs until the wave has run this many instructions and is next to run, or has ended. */
static lw_worker_state run_to_step(lw_replay *replay, lw_wave_id id, uint64_t steps) {
    lw_worker_state state = lw_replay_run(replay, lw_now(replay), false);
    while (state == LW_WORKER_PAUSED && !(replay->interruptible && replay->interrupted)) {
        const lw_wave *wave = lw_worker_find_wave(replay->worker, id);
        bool next = wave && wave == lw_worker_wave(replay->worker);
        if (wave ? wave->state == LW_WAVE_ENDED || (next && wave->steps >= steps)
                 : !is_to_come(replay, id))
            break;
        state = lw_replay_run(replay, next ? lw_now(replay) + (steps - wave->steps) : NEVER, true);
    }
    return state;
}

lw_halt lw_replay_step(lw_debugger *debugger, lw_wave_id wave, lw_report *report) {
    lw_replay *replay = (lw_replay *)debugger;
    lookout look;
    start_looking(&look, replay, false);
    const lw_wave *stepped = lw_worker_find_wave(replay->worker, wave);
    lw_worker_state state = run_to_step(replay, wave, stepped ? stepped->steps + 1 : 0);
    offer_findings(&look, lw_now(replay));
    stepped = lw_worker_find_wave(replay->worker, wave);
    bool lives = stepped && stepped->state != LW_WAVE_ENDED;
    return finish(&look, state, lives ? LW_HALT_ARRIVED : LW_HALT_WAVE_ENDED, report);
}

void lw_rewind_before_step(lw_replay *replay, lw_wave_id wave, uint64_t steps) {
    for (size_t index = replay->recording.snapshots.count - 1;; index--) {
        lw_replay_restore(replay, index);
        const lw_wave *then = lw_worker_find_wave(replay->worker, wave);
        if (!index || (then ? then->steps <= steps : is_to_come(replay, wave)))
            return;
    }
}

lw_halt lw_replay_step_back(lw_debugger *debugger, lw_wave_id wave, lw_report *report) {
    lw_replay *replay = (lw_replay *)debugger;
    uint64_t now = lw_now(replay);
    const lw_wave *stepped = lw_worker_find_wave(replay->worker, wave);
    if (stepped && stepped->steps) {
        uint64_t steps = stepped->steps - 1;
        lw_rewind_before_step(replay, wave, steps);
        run_to_step(replay, wave, steps);
    } else if (now) {
        lw_replay_seek(replay, now - 1);
    }
    replay->interrupted = false;
    lookout nothing = {.replay = replay, .moment = NEVER};
    return finish(&nothing, LW_WORKER_PAUSED, now ? LW_HALT_ARRIVED : LW_HALT_START, report);
}

lw_halt lw_replay_go_to(lw_debugger *debugger, uint64_t moment, lw_report *report) {
    lw_replay *replay = (lw_replay *)debugger;
    lw_replay_seek(replay, LW_MIN(moment, lw_now(replay)));
    lookout look;
    start_looking(&look, replay, false);
    lw_halt halt = finish(&look, lw_replay_run(replay, moment, false), LW_HALT_ARRIVED, report);
    replay->fresh = moment == 0;
    return halt;
}
