/* A group's storage, which a worker makes once and starts many times. */
#include "emu/worker.h"

#include "base/bits.h"

enum { ALIGNMENT = 64 };

static size_t wave_bytes(const lw_machine *machine) {
    return sizeof(lw_wave) + lw_file_words(machine->dispatch.target.wave_size) * sizeof(uint32_t);
}

static size_t private_bytes(const lw_machine *machine) {
    return (size_t)machine->dispatch.private_bytes * machine->dispatch.target.wave_size;
}

size_t lw_group_footprint(const lw_machine *machine) {
    return machine->dispatch.shared_bytes +
           machine->group_waves * (wave_bytes(machine) + private_bytes(machine));
}

static void set_thread_ids(lw_wave *wave, const lw_machine *machine) {
    const uint32_t *shape = machine->dispatch.threads;
    for (uint32_t lane = 0; lane < wave->lanes; lane++) {
        uint32_t thread = wave->index * wave->lanes + lane;
        lw_wave_vector(wave, LW_SLOT_LANE)[lane] = lane;
        if (thread >= machine->group_threads)
            continue;
        lw_wave_vector(wave, LW_SLOT_THREAD)[lane] = thread % shape[0];
        lw_wave_vector(wave, LW_SLOT_THREAD + 1)[lane] = thread / shape[0] % shape[1];
        lw_wave_vector(wave, LW_SLOT_THREAD + 2)[lane] = thread / shape[0] / shape[1];
    }
}

/* With calloc, the host backs only the registers and scratch that the kernel touches. */
static lw_wave *create_wave(lw_worker *worker, lw_group *group, uint32_t index) {
    const lw_machine *machine = worker->machine;
    char *allocation = calloc(ALIGNMENT + wave_bytes(machine) + private_bytes(machine), 1);
    if (!allocation)
        return NULL;
    lw_wave *wave = (lw_wave *)(allocation + (0 - (uintptr_t)allocation) % ALIGNMENT);
    wave->allocation = allocation;
    wave->index = index;
    wave->lanes = machine->dispatch.target.wave_size;
    wave->private_memory = (uint8_t *)wave + wave_bytes(machine);
    wave->private_size = machine->dispatch.private_bytes;
    wave->group = group;
    wave->worker = worker;
    wave->file[LW_FILE_ONES] = UINT32_MAX;
    wave->file[LW_SLOT_WAVE] = index;
    set_thread_ids(wave, machine);
    return wave;
}

lw_group *lw_group_create(lw_worker *worker) {
    const lw_machine *machine = worker->machine;
    lw_group *group = lw_allocate(1, sizeof *group);
    group->shared_size = machine->dispatch.shared_bytes;
    group->shared = lw_allocate_aligned(ALIGNMENT, group->shared_size);
    for (; group->wave_count < machine->group_waves; group->wave_count++) {
        group->waves[group->wave_count] = create_wave(worker, group, group->wave_count);
        if (!group->waves[group->wave_count]) {
            lw_group_destroy(machine, group);
            return NULL;
        }
    }
    return group;
}

void lw_group_destroy(const lw_machine *machine, lw_group *group) {
    for (unsigned i = 0; i < machine->observer_count; i++)
        if (machine->observers[i]->release)
            machine->observers[i]->release(machine->observers[i], group);
    for (uint32_t i = 0; i < group->wave_count; i++)
        free(group->waves[i]->allocation);
    free(group->shared);
    free(group);
}

/* Whatever the last group left behind would make results depend on the number of workers. */
static void reset_wave(lw_wave *wave, const lw_machine *machine, unsigned vectors_written) {
    memset(wave->file, 0, LW_SLOT_GROUP * sizeof(uint32_t));
    memset(lw_wave_vector(wave, 0), 0, vectors_written * wave->lanes * sizeof(uint32_t));
    for (unsigned lane = 0; wave->private_used && lane < wave->lanes; lane++)
        memset(wave->private_memory + (size_t)lane * wave->private_size, 0, wave->private_used);
    wave->private_used = 0;

    uint32_t threads = machine->group_threads - wave->index * wave->lanes;
    lw_store64(&wave->file[LW_SLOT_EXEC], lw_low_bits(LW_MIN(threads, wave->lanes)));
    memcpy(&wave->file[LW_SLOT_GROUP], wave->group->id, sizeof wave->group->id);
    wave->pc = machine->dispatch.entry;
    wave->steps = 0;
    wave->state = LW_WAVE_READY;
    wave->next_block = NULL;
}

bool lw_group_start(const lw_machine *machine, lw_group *group, uint64_t number) {
    const uint32_t *shape = machine->dispatch.groups;
    uint64_t row = number / shape[0];
    group->number = number;
    group->id[0] = (uint32_t)(number % shape[0]);
    group->id[1] = (uint32_t)(row % shape[1]);
    group->id[2] = (uint32_t)(row / shape[1]);
    group->live_waves = group->wave_count;
    group->waiting_waves = group->current = group->turn_did = group->slice_did = 0;
    group->turn_start = group->slice_steps = 0;
    memset(group->shared, 0, group->shared_size);

    const lw_block *entry = lw_code_entry(machine->code);
    unsigned vectors_written = lw_code_vectors_written(machine->code);
    for (uint32_t i = 0; i < group->wave_count; i++)
        reset_wave(group->waves[i], machine, vectors_written);
    for (unsigned i = 0; i < machine->observer_count; i++)
        if (machine->observers[i]->group_starts)
            machine->observers[i]->group_starts(machine->observers[i], group);
    for (uint32_t i = 0; i < group->wave_count; i++) {
        lw_wave *wave = group->waves[i];
        if (wave->constant_count < entry->constant_count)
            lw_code_fill_constants(machine->code, entry, wave);
        if (entry->steps->run(entry->steps, wave) == LW_EXIT_FAULT)
            return false;
    }
    return true;
}
