#include "debug/replay.h"

#include "base/bits.h"
#include "base/bytes.h"

typedef struct probe_site {
    lw_replay *replay;
    const lw_instruction *instruction;
    uint32_t instructions_after;
} probe_site;

static bool call_before(lw_wave *wave, void *data) {
    const probe_site *site = data;
    lw_probe *probe = site->replay->probe;
    if (probe && probe->before) {
        uint64_t moment = lw_worker_moment(wave, site->instructions_after);
        /* A breakpoint's condition sees the wave as it would stand if it stopped here. */
        wave->pc = site->instruction->address;
        wave->steps -= site->instructions_after + 1;
        probe->before(probe, wave, site->instruction, moment);
        wave->steps += site->instructions_after + 1;
    }
    return false;
}

static bool call_after(lw_wave *wave, void *data) {
    const probe_site *site = data;
    lw_probe *probe = site->replay->probe;
    if (probe && probe->after)
        probe->after(probe, wave, site->instruction,
                     lw_worker_moment(wave, site->instructions_after));
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    lw_replay *replay = LW_OWNER(observer, lw_replay, observer);
    lw_probe *probe = replay->probe;
    if (!probe || !probe->wants || (block->flags & LW_BLOCK_ENTRY))
        return;
    for (uint16_t i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        if (!probe->wants(probe, instruction))
            continue;
        probe_site site = {replay, instruction, block->instruction_count - i - 1};
        void *data = lw_arena_copy(hooks->arena, &site, sizeof site);
        uint16_t end = instruction->op_count;
        if (end && lw_is_control(instruction->ops[end - 1].opcode))
            end--;
        LW_PUSH(hooks->list, (lw_hook){i, 0, false, call_before, data});
        LW_PUSH(hooks->list, (lw_hook){i, end, false, call_after, data});
    }
}

static void save_pages(lw_recording *recording, const lw_touch *touch) {
    enum { NEAR = 2048 };
    uint64_t bytes = touch->op->access.bytes;
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    uint32_t ends = touch->shape == LW_SCATTERED ? touch->lanes : 0x80000001;
    for (uint32_t rest = ends; rest; rest &= rest - 1) {
        lowest = LW_MIN(lowest, touch->offsets[lw_first_bit(rest)]);
        highest = LW_MAX(highest, touch->offsets[lw_first_bit(rest)]);
    }
    if (highest - lowest < NEAR) {
        lw_recording_save(recording, touch->region, (uint64_t)touch->start + lowest,
                          highest - lowest + bytes);
        return;
    }
    for (uint32_t rest = touch->lanes; rest; rest &= rest - 1)
        lw_recording_save(recording, touch->region,
                          (uint64_t)touch->start + touch->offsets[lw_first_bit(rest)], bytes);
}

static void see_write(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    lw_replay *replay = LW_OWNER(observer, lw_replay, observer);
    if (touch->space == LW_GLOBAL)
        save_pages(&replay->recording, touch);
    if (replay->probe && replay->probe->touch)
        replay->probe->touch(replay->probe, wave, touch,
                             lw_worker_moment(wave, touch->instructions_after));
}

void lw_replay_set_probe(lw_replay *replay, lw_probe *probe) {
    bool had_hooks = replay->probe && replay->probe->wants;
    replay->probe = probe;
    if (had_hooks || (probe && probe->wants))
        lw_worker_forget_code(replay->worker);
}

bool lw_replay_interrupted(lw_replay *replay) {
    lw_progress progress = {replay->worker->groups_done, replay->machine->group_count,
                            lw_now(replay)};
    if (replay->interruptible && !replay->interrupted && replay->launch.progress)
        replay->interrupted = !replay->launch.progress(replay->launch.context, &progress);
    return replay->interruptible && replay->interrupted;
}

static uint64_t next_edit(const lw_replay *replay) {
    for (size_t i = 0; i < replay->edits.count; i++)
        if (replay->edits.items[i].moment > lw_now(replay))
            return replay->edits.items[i].moment;
    return UINT64_MAX;
}

lw_worker_state lw_replay_run(lw_replay *replay, uint64_t moment, bool one_turn) {
    lw_worker *worker = replay->worker;
    lw_worker_state state = lw_worker_run(worker, 0, true);
    while (state == LW_WORKER_PAUSED && lw_now(replay) < moment) {
        uint64_t edit = next_edit(replay);
        uint64_t due = lw_recording_due(&replay->recording);
        uint64_t until = LW_MIN(moment, LW_MIN(due, edit));
        worker->pauses_after_turn = one_turn;
        state = lw_worker_run(worker, until - lw_now(replay), true);
        if (lw_now(replay) == edit)
            lw_apply_edits(replay, worker, &replay->recording);
        if (lw_now(replay) < until)
            break;
        if (lw_now(replay) == due && state == LW_WORKER_PAUSED) {
            lw_recording_take(&replay->recording, worker);
            if (lw_replay_interrupted(replay))
                break;
        }
        if (one_turn)
            break;
    }
    return state;
}

void lw_replay_restore(lw_replay *replay, size_t snapshot) {
    lw_recording_restore(&replay->recording, snapshot, replay->worker);
    lw_apply_edits(replay, replay->worker, &replay->recording);
}

lw_worker_state lw_replay_seek(lw_replay *replay, uint64_t moment) {
    bool interruptible = replay->interruptible;
    lw_replay_set_probe(replay, NULL);
    if (moment < lw_now(replay) || replay->worker->fault.kind != LW_FAULT_NONE)
        lw_replay_restore(replay, lw_recording_find(&replay->recording, moment));
    replay->interruptible = false;
    lw_worker_state state = lw_replay_run(replay, moment, false);
    replay->interruptible = interruptible;
    return state;
}

void lw_replay_search_back(lw_replay *replay, uint64_t before, const lw_search *search) {
    if (lw_now(replay) < before)
        lw_replay_seek(replay, before);
    lw_replay_set_probe(replay, search->probe);
    while (before && !lw_replay_interrupted(replay)) {
        size_t index = lw_recording_find(&replay->recording, before - 1);
        uint64_t start = replay->recording.snapshots.items[index].moment;
        if (!search->skip || !search->skip(search->probe, replay, index)) {
            lw_replay_restore(replay, index);
            lw_replay_run(replay, before, false);
        }
        if (search->done(search->probe, replay, lw_recording_find(&replay->recording, start)))
            break;
        before = start;
    }
    lw_replay_set_probe(replay, NULL);
}

static void forget_edits_after(lw_replay *replay, uint64_t moment) {
    while (replay->edits.count && LW_LAST(replay->edits).moment > moment)
        free(replay->edits.items[--replay->edits.count].bytes);
}

static void end(lw_debugger *debugger) {
    lw_replay *replay = (lw_replay *)debugger;
    lw_scout_forget(replay);
    for (size_t i = 0; i < replay->edits.count; i++)
        free(replay->edits.items[i].bytes);
    LW_LIST_FREE(replay->edits);
    lw_recording_free(&replay->recording);
    lw_worker_destroy(replay->worker);
    lw_machine_destroy(replay->machine);
    lw_bytes_free(&replay->grid.arguments);
    free(replay);
}

static bool wave_at(lw_debugger *debugger, size_t index, lw_wave_info *info) {
    const lw_worker *worker = ((lw_replay *)debugger)->worker;
    size_t per_group = worker->machine->group_waves;
    if (index / per_group >= worker->resident)
        return false;
    const lw_wave *wave = worker->groups.items[index / per_group]->waves[index % per_group];
    *info = (lw_wave_info){.id = lw_wave_identify(wave),
                           .pc = wave->pc,
                           .steps = wave->steps,
                           .active_lanes = lw_wave_exec(wave),
                           .lanes = wave->lanes,
                           .at_barrier = wave->state == LW_WAVE_AT_BARRIER,
                           .ended = wave->state == LW_WAVE_ENDED,
                           .runs_next = wave == lw_worker_wave(worker)};
    return true;
}

static bool read_bytes(lw_debugger *debugger, const lw_location *location, void *bytes) {
    return lw_location_read(((lw_replay *)debugger)->worker, location, bytes);
}

static bool can_be_written(const lw_replay *replay, const lw_location *location) {
    uint64_t end_slot = (location->address + location->size + 3) / 4;
    if (location->storage == LW_IN_GLOBAL)
        return lw_memory_find(replay->machine->memory, location->address, location->size)->kind !=
               LW_REGION_CODE;
    return location->storage > LW_IN_VECTOR ||
           end_slot <= (location->storage == LW_IN_VECTOR ? LW_VECTOR_REGISTERS : LW_SLOT_GROUP);
}

static bool write_bytes(lw_debugger *debugger, const lw_location *location, const void *bytes) {
    lw_replay *replay = (lw_replay *)debugger;
    lw_edit edit = {lw_now(replay), *location, lw_allocate(location->size, 1)};
    if (!lw_location_read(replay->worker, location, edit.bytes) ||
        !can_be_written(replay, location)) {
        free(edit.bytes);
        return false;
    }
    memcpy(edit.bytes, bytes, location->size);
    forget_edits_after(replay, edit.moment);
    LW_PUSH(replay->edits, edit);
    lw_apply_edits(replay, replay->worker, &replay->recording);
    lw_scout_forget(replay);
    replay->spotless = false;
    replay->furthest = edit.moment;
    return true;
}

static uint64_t moment_now(lw_debugger *debugger) {
    return lw_now((lw_replay *)debugger);
}

static const lw_debug_target emulator = {
    .end = end,
    .wave_at = wave_at,
    .read = read_bytes,
    .write = write_bytes,
    .step = lw_replay_step,
    .resume = lw_replay_resume,
    .step_back = lw_replay_step_back,
    .resume_back = lw_replay_resume_back,
    .seek = lw_replay_go_to,
    .moment = moment_now,
    .pending_loads = lw_replay_pending_loads,
    .history = lw_replay_history,
    .why = lw_replay_why,
};

lw_status lw_replay_start(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                          size_t recording_bytes, lw_report *report, lw_debugger **debugger) {
    lw_machine *machine = NULL;
    lw_status status = lw_machine_create(memory, grid, launch, report, &machine);
    if (status != LW_OK)
        return status;
    lw_replay *replay = lw_allocate(1, sizeof *replay);
    *replay = (lw_replay){
        .debugger = {.target = &emulator},
        .observer = {.instrument = instrument, .touch = see_write, .ignores_loads = true},
        .grid = *grid,
        .launch = *launch,
        .machine = machine,
        .source = {.limit = machine->group_count, .batch = 1},
        .fresh = true};
    replay->grid.arguments = (lw_bytes){0};
    lw_bytes_append(&replay->grid.arguments, grid->arguments.data, grid->arguments.size);
    lw_machine_observe(machine, &replay->observer);
    replay->worker = lw_worker_create(machine, &replay->source, LW_REPLAY_RESIDENT_BYTES);
    lw_recording_init(&replay->recording, memory, recording_bytes);
    if (lw_worker_run(replay->worker, 0, true) == LW_WORKER_FAULTED) {
        status = lw_fault_report(machine, &replay->worker->fault, report);
        end(&replay->debugger);
        return status;
    }
    lw_recording_take(&replay->recording, replay->worker);
    *debugger = &replay->debugger;
    return LW_OK;
}
