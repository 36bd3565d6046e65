/* A checked run of the same launch on a copy of memory, kept just ahead of the debugged one. Like
 * any checked launch it screens first, and starts again precisely once something looks wrong. */
#include "debug/replay.h"

#include "base/bits.h"
#include "check/checker.h"

enum { STINT = 1 << 16, FARTHEST_AHEAD = 1 << 22 };

typedef struct lw_scout {
    lw_memory memory;
    LW_LIST(lw_region) buffers;
    LW_LIST(uint8_t *) copies;
    lw_machine *machine;
    lw_checker *checker;
    lw_group_source source;
    lw_worker *worker;
    lw_worker_state state;
    uint64_t next_edit;
    /* A screen may notice a race only as its group ends. Moments before `cleared` are past that;
     * `trial` will be, once `trial_groups` have ended. */
    uint64_t cleared, trial, trial_groups;
    LW_LIST(lw_sighting) sightings;
} lw_scout;

void lw_scout_forget(lw_replay *replay) {
    lw_scout *scout = replay->scout;
    if (!scout)
        return;
    lw_worker_destroy(scout->worker);
    lw_checker_destroy(scout->checker);
    lw_machine_destroy(scout->machine);
    for (size_t i = 0; i < scout->copies.count; i++)
        free(scout->copies.items[i]);
    LW_LIST_FREE(scout->copies);
    LW_LIST_FREE(scout->buffers);
    LW_LIST_FREE(scout->memory.regions);
    LW_LIST_FREE(scout->sightings);
    free(scout);
    replay->scout = NULL;
}

static uint8_t *first_contents(lw_replay *replay, const lw_region *region) {
    uint8_t *copy = lw_allocate((size_t)region->size, 1);
    lw_recording_first_contents(&replay->recording, region, copy);
    LW_PUSH(replay->scout->copies, copy);
    return copy;
}

static void copy_memory(lw_replay *replay) {
    lw_scout *scout = replay->scout;
    const lw_memory *memory = replay->machine->memory;
    for (size_t i = 0; i < memory->regions.count; i++) {
        lw_region region = *memory->regions.items[i];
        if (region.kind != LW_REGION_BUFFER)
            continue;
        region.host = first_contents(replay, memory->regions.items[i]);
        LW_PUSH(scout->buffers, region);
    }
    for (size_t i = 0; i < scout->buffers.count; i++)
        lw_memory_map(&scout->memory, &scout->buffers.items[i]);

    /* This worked for the debugged run, and so cannot fail. */
    lw_report *unused = lw_report_create();
    lw_machine_create(&scout->memory, &replay->grid, &replay->launch, unused, &scout->machine);
    lw_report_destroy(unused);
    for (size_t i = 0; i < scout->machine->regions.count; i++)
        if (scout->machine->regions.items[i].kind == LW_REGION_DATA)
            scout->machine->regions.items[i].host =
                first_contents(replay, &replay->machine->regions.items[i]);
}

/* Checks may report a block's findings as it starts or ends, so count back from its end. */
static void see_finding(void *context, const lw_wave *wave, const lw_finding *finding,
                        uint64_t address) {
    lw_scout *scout = context;
    uint64_t moment = scout->worker->steps;
    const lw_block *block = scout->worker->running;
    if (block && wave == lw_worker_wave(scout->worker)) {
        uint32_t after = 0;
        for (uint32_t i = 0; i < block->instruction_count; i++)
            if (block->instructions[i].address == address)
                after = block->instruction_count - i - 1;
        moment = lw_worker_moment(wave, after);
    }
    LW_PUSH(scout->sightings, (lw_sighting){moment, finding});
}

static void start_scout(lw_replay *replay, bool screening) {
    lw_scout_forget(replay);
    lw_scout *scout = replay->scout = lw_allocate(1, sizeof *scout);
    copy_memory(replay);
    scout->checker = lw_checker_create(scout->machine, &replay->launch, screening, true);
    scout->checker->found = see_finding;
    scout->checker->found_context = scout;
    scout->source.limit = scout->machine->group_count;
    scout->source.batch = 1;
    scout->worker = lw_worker_create(scout->machine, &scout->source, LW_REPLAY_RESIDENT_BYTES);
    scout->state = lw_worker_run(scout->worker, 0, true);
    scout->next_edit = lw_apply_edits(replay, scout->worker, NULL);
}

/* Only an edit needs the run to stop on an exact instruction. */
static void run_stint(lw_replay *replay) {
    lw_scout *scout = replay->scout;
    uint64_t left = scout->next_edit - scout->worker->steps;
    bool edit_is_near = left <= 2 * STINT;
    scout->state = lw_worker_run(scout->worker, edit_is_near ? left : STINT, edit_is_near);
    scout->next_edit = lw_apply_edits(replay, scout->worker, NULL);

    const lw_worker *worker = scout->worker;
    if (!scout->checker->screening) {
        scout->cleared = worker->steps;
    } else if (worker->groups_done >= scout->trial_groups ||
               worker->steps - scout->trial > FARTHEST_AHEAD) {
        scout->cleared = scout->trial;
        scout->trial = worker->steps;
        scout->trial_groups = scout->source.next;
    }
}

typedef struct errand {
    lw_replay *replay;
    uint64_t moment;
} errand;

static bool must_start_again(const lw_scout *scout) {
    return scout->checker->screening && scout->checker->suspicious;
}

static bool is_behind(const lw_scout *scout, uint64_t moment) {
    return scout->state == LW_WORKER_PAUSED && scout->cleared <= moment;
}

/* A stint shares only the list of edits with the debugged run, and both just read it. */
static void *run_errand(void *context) {
    const errand *task = context;
    const lw_scout *scout = task->replay->scout;
    while (!must_start_again(scout) && is_behind(scout, task->moment))
        run_stint(task->replay);
    return NULL;
}

lw_worker_state lw_run_beside_scout(lw_replay *replay, uint64_t moment) {
    errand task = {replay, moment};
    pthread_t thread;
    /* A scout that is far behind catches up where it can be interrupted. */
    bool beside = replay->scout && moment - lw_now(replay) > STINT &&
                  replay->scout->worker->steps >= lw_now(replay) &&
                  is_behind(replay->scout, moment) &&
                  pthread_create(&thread, NULL, run_errand, &task) == 0;
    lw_worker_state state = lw_replay_run(replay, moment, false);
    if (beside)
        pthread_join(thread, NULL);
    return state;
}

size_t lw_scout_findings(lw_replay *replay, uint64_t moment, const lw_sighting **sightings) {
    if (replay->launch.fast || replay->spotless)
        return 0;
    if (!replay->scout)
        start_scout(replay, true);
    for (;;) {
        const lw_scout *scout = replay->scout;
        if (must_start_again(scout)) {
            start_scout(replay, false);
        } else if (is_behind(scout, moment) && !lw_replay_interrupted(replay)) {
            run_stint(replay);
        } else {
            *sightings = scout->sightings.items;
            return scout->sightings.count;
        }
    }
}
