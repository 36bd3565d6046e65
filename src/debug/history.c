/* Questions that one replay answers: a location's writes, and a wave's loads in flight. */
#include "debug/replay.h"

#include "base/bits.h"
#include "check/flight.h"

typedef struct historian {
    lw_write_probe probe;
    lw_debugger *debugger;
} historian;

static void keep_write(lw_write_watch *watch, const lw_write *write,
                       const lw_instruction *instruction) {
    (void)instruction;
    LW_PUSH(((historian *)watch)->debugger->writes, *write);
}

/* The first snapshot after which the location can have been written. */
static size_t first_snapshot(const lw_replay *replay, const lw_location *location) {
    size_t index = 0;
    while (location->storage == LW_IN_GLOBAL && index + 1 < replay->recording.snapshots.count &&
           !lw_recording_wrote(&replay->recording, index, location->address, location->size))
        index++;
    return index;
}

lw_status lw_replay_history(lw_debugger *debugger, const lw_location *location) {
    lw_replay *replay = (lw_replay *)debugger;
    uint64_t now = lw_now(replay);
    uint64_t value = 0;
    if (location->storage == LW_IN_GLOBAL && !lw_location_read(replay->worker, location, &value))
        return LW_USAGE_ERROR;
    historian keeper = {.debugger = debugger};
    lw_write_probe_init(&keeper.probe, location, keep_write);
    lw_replay_restore(replay, first_snapshot(replay, location));
    lw_replay_set_probe(replay, &keeper.probe.probe);
    replay->interruptible = true;
    replay->interrupted = false;
    lw_replay_run(replay, replay->furthest, false);
    replay->interruptible = false;
    lw_replay_seek(replay, now);
    return replay->interrupted ? LW_INTERRUPTED : LW_OK;
}

/* No counter goes this high, and no wave waits so long to use a load. */
enum { MOST_IN_FLIGHT = 64, LOOK_BACK = 4096, MOST_WRITES = 2 };

typedef struct issued {
    uint64_t pc;
    lw_register_use writes[MOST_WRITES];
} issued;

typedef struct flight_recorder {
    lw_probe probe;
    lw_wave_id wave;
    const lw_isa_meaning *meaning;
    lw_flight flight;
    issued latest[LW_MAX_QUEUES][MOST_IN_FLIGHT];
    uint64_t counts[LW_MAX_QUEUES]; /* issued since the queue was last empty */
} flight_recorder;

static bool issues_or_waits(lw_probe *probe, const lw_instruction *instruction) {
    (void)probe;
    bool waits = false;
    for (unsigned i = 0; i < LW_MAX_COUNTERS; i++)
        waits |= instruction->waits[i] != LW_NO_WAIT;
    return waits || instruction->queue;
}

static void record_flight(lw_probe *probe, lw_wave *wave, const lw_instruction *instruction,
                          uint64_t moment) {
    (void)moment;
    flight_recorder *recorder = (flight_recorder *)probe;
    if (!lw_same_wave(recorder->wave, lw_wave_identify(wave)))
        return;
    lw_flight_step(&recorder->flight, recorder->meaning, instruction);
    for (unsigned queue = 1; queue < recorder->meaning->queue_count; queue++)
        if (!lw_flight_count(&recorder->flight, queue))
            recorder->counts[queue] = 0;
    if (!instruction->queue)
        return;
    issued entry = {.pc = instruction->address};
    for (unsigned i = 0; i < LW_MIN(instruction->write_count, MOST_WRITES); i++)
        entry.writes[i] = instruction->writes[i];
    recorder->latest[instruction->queue][recorder->counts[instruction->queue]++ % MOST_IN_FLIGHT] =
        entry;
}

static void list_pending(lw_debugger *debugger, const flight_recorder *recorder, unsigned queue) {
    uint64_t count = recorder->counts[queue];
    uint64_t flying = LW_MIN(lw_flight_count(&recorder->flight, queue), MOST_IN_FLIGHT);
    for (uint64_t i = count - LW_MIN(count, flying); i < count; i++) {
        const issued *entry = &recorder->latest[queue][i % MOST_IN_FLIGHT];
        for (unsigned k = 0; k < MOST_WRITES && entry->writes[k].words; k++) {
            const lw_register_use *use = &entry->writes[k];
            lw_location to = {.storage = use->kind == LW_VECTOR ? LW_IN_VECTOR : LW_IN_SCALAR,
                              .wave = recorder->wave,
                              .address = 4U * use->slot,
                              .size = 4U * use->words};
            LW_PUSH(debugger->pending, (lw_pending_load){to, entry->pc});
        }
    }
}

void lw_replay_pending_loads(lw_debugger *debugger, lw_wave_id wave) {
    lw_replay *replay = (lw_replay *)debugger;
    const lw_wave *asked = lw_worker_find_wave(replay->worker, wave);
    if (!asked || !asked->steps)
        return;
    uint64_t now = lw_now(replay);
    flight_recorder *recorder = lw_allocate(1, sizeof *recorder);
    recorder->probe = (lw_probe){.wants = issues_or_waits, .before = record_flight};
    recorder->wave = wave;
    recorder->meaning = replay->machine->meaning;
    lw_rewind_before_step(replay, wave, asked->steps - LW_MIN(asked->steps, LOOK_BACK));
    lw_replay_set_probe(replay, &recorder->probe);
    lw_replay_run(replay, now, false);
    lw_replay_set_probe(replay, NULL);
    for (unsigned queue = 1; queue < recorder->meaning->queue_count; queue++)
        list_pending(debugger, recorder, queue);
    free(recorder);
}
