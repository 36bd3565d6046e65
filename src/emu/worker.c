#include "emu/worker.h"

#include "base/bits.h"

lw_worker *lw_worker_create(const lw_machine *machine, lw_group_source *source,
                            size_t memory_budget) {
    static const lw_region nowhere;
    lw_worker *worker = lw_allocate_aligned(128, sizeof *worker);
    worker->machine = machine;
    worker->touch_observers = machine->touch_observers[0] ? machine->touch_observers : NULL;
    for (lw_observer *const *observer = machine->touch_observers; *observer; observer++)
        worker->announces_loads |= !(*observer)->ignores_loads;
    worker->source = source;
    for (unsigned i = 0; i < LW_WINDOWS; i++)
        worker->windows[i] = &nowhere;
    worker->most_resident = LW_MAX(memory_budget / lw_group_footprint(machine), 1);
    return worker;
}

void lw_worker_destroy(lw_worker *worker) {
    if (!worker)
        return;
    for (size_t i = 0; i < worker->groups.count; i++)
        lw_group_destroy(worker->machine, worker->groups.items[i]);
    LW_LIST_FREE(worker->groups);
    free(worker);
}

lw_wave *lw_worker_wave(const lw_worker *worker) {
    if (!worker->resident)
        return NULL;
    const lw_group *group = worker->groups.items[worker->current];
    return group->waves[group->current];
}

void lw_worker_forget_code(lw_worker *worker) {
    lw_code_forget(worker->machine->code);
    memset((void *)worker->recent, 0, sizeof worker->recent);
    for (size_t i = 0; i < worker->groups.count; i++)
        for (uint32_t k = 0; k < worker->groups.items[i]->wave_count; k++)
            worker->groups.items[i]->waves[k]->next_block = NULL;
}

static bool claim_group(lw_worker *worker, uint64_t *number) {
    lw_group_source *source = worker->source;
    if (worker->next_group == worker->batch_end && source->next < source->limit) {
        worker->next_group = atomic_fetch_add(&source->next, source->batch);
        worker->batch_end = worker->next_group + source->batch;
    }
    if (worker->next_group == worker->batch_end || worker->next_group >= source->limit)
        return false;
    *number = worker->next_group++;
    return true;
}

/* Starts the next group, if there is one, and makes it the current one. */
static void admit_group(lw_worker *worker) {
    uint64_t number = 0;
    worker->wants_another = false;
    if (worker->resident == worker->most_resident || !claim_group(worker, &number))
        return;
    if (worker->resident == worker->groups.count) {
        lw_group *group = lw_group_create(worker);
        if (!group) {
            worker->fault = (lw_fault){.kind = LW_FAULT_HOST_MEMORY, .group_number = number};
            return;
        }
        LW_PUSH(worker->groups, group);
    }
    worker->current = worker->resident++;
    lw_group_start(worker->machine, worker->groups.items[worker->current], number);
}

/* Keeps the current group's storage for a later one. */
static void retire_group(lw_worker *worker) {
    lw_group **groups = worker->groups.items;
    lw_group *group = groups[worker->current];
    for (size_t i = worker->current + 1; i < worker->resident; i++)
        groups[i - 1] = groups[i];
    groups[--worker->resident] = group;
    if (worker->current == worker->resident)
        worker->current = 0;
}

static void finish_group(lw_worker *worker, lw_group *group) {
    const lw_machine *machine = worker->machine;
    for (unsigned i = 0; i < machine->observer_count; i++)
        if (machine->observers[i]->group_ends)
            machine->observers[i]->group_ends(machine->observers[i], group);
    worker->groups_done++;
    retire_group(worker);
}

static void open_barrier(const lw_machine *machine, lw_group *group) {
    for (unsigned i = 0; i < machine->observer_count; i++)
        if (machine->observers[i]->barrier_opens)
            machine->observers[i]->barrier_opens(machine->observers[i], group);
    for (uint32_t i = 0; i < group->wave_count; i++)
        if (group->waves[i]->state == LW_WAVE_AT_BARRIER)
            group->waves[i]->state = LW_WAVE_READY;
    group->waiting_waves = 0;
    group->current = group->wave_count - 1;
}

static void end_slice(lw_worker *worker, lw_group *group) {
    bool polls = group->slice_did & LW_BLOCK_POLLS;
    group->slice_steps = 0;
    group->slice_did = 0;
    /* Once a group has faulted, one that waits for it would never end. */
    if (polls && worker->source->limit < worker->machine->group_count) {
        retire_group(worker);
    } else if (polls && ++worker->current == worker->resident) {
        worker->current = 0;
        worker->wants_another = true;
    }
}

static void end_turn(lw_worker *worker, lw_wave *wave, lw_exit exit) {
    lw_group *group = wave->group;
    if (exit == LW_EXIT_END) {
        wave->state = LW_WAVE_ENDED;
        if (--group->live_waves == 0) {
            finish_group(worker, group);
            return;
        }
    } else if (exit == LW_EXIT_BARRIER) {
        wave->state = LW_WAVE_AT_BARRIER;
        group->waiting_waves++;
    }
    group->slice_steps += wave->steps - group->turn_start;
    group->slice_did |= group->turn_did;
    if (group->waiting_waves == group->live_waves)
        open_barrier(worker->machine, group);
    do
        group->current = group->current + 1 < group->wave_count ? group->current + 1 : 0;
    while (group->waves[group->current]->state != LW_WAVE_READY);
    group->turn_start = group->waves[group->current]->steps;
    group->turn_did = 0;
    if (group->slice_steps >= LW_SLICE)
        end_slice(worker, group);
}

lw_worker_state lw_worker_run(lw_worker *worker, uint64_t budget, bool exact) {
    uint64_t end = worker->steps + budget;
    bool one_turn = worker->pauses_after_turn;
    worker->pauses_after_turn = false;
    while (worker->resident && lw_worker_wave(worker)->group->number >= worker->source->limit)
        retire_group(worker);
    for (;;) {
        if (!worker->resident || worker->wants_another)
            admit_group(worker);
        if (worker->fault.kind != LW_FAULT_NONE)
            return LW_WORKER_FAULTED;
        lw_wave *wave = lw_worker_wave(worker);
        if (!wave)
            return LW_WORKER_DONE;
        if (worker->steps >= end)
            return LW_WORKER_PAUSED;
        uint64_t before = wave->steps;
        worker->others_steps = worker->steps - before;
        lw_exit exit = lw_interpret(wave, before + (end - worker->steps), exact);
        worker->steps += wave->steps - before;
        worker->running = NULL;
        if (exit == LW_EXIT_NEXT || exit == LW_EXIT_FAULT)
            continue;
        end_turn(worker, wave, exit);
        if (one_turn)
            end = worker->steps;
    }
}
