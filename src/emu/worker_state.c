/* A worker's state between instructions, as bytes. Observers' state is not part of it. */
#include "base/bytes.h"
#include "emu/worker.h"

typedef struct saved_worker {
    uint64_t next_group, batch_end, source_next, steps, groups_done;
    size_t resident, current;
    unsigned vectors;
} saved_worker;

typedef struct saved_wave {
    uint64_t pc, steps;
    lw_wave_state state;
    uint32_t private_used;
} saved_wave;

enum {
    SCALAR_BYTES = LW_SCALAR_TEMPORARIES * sizeof(uint32_t),
    GROUP_BYTES = offsetof(lw_group, shared)
};

static size_t vector_bytes(const lw_wave *wave, unsigned vectors) {
    return (size_t)vectors * wave->lanes * sizeof(uint32_t);
}

static uint8_t *private_of(const lw_wave *wave, unsigned lane) {
    return wave->private_memory + (size_t)lane * wave->private_size;
}

void lw_worker_save(const lw_worker *worker, lw_bytes *out) {
    saved_worker head = {worker->next_group,   worker->batch_end,
                         worker->source->next, worker->steps,
                         worker->groups_done,  worker->resident,
                         worker->current,      lw_code_vectors_written(worker->machine->code)};
    lw_bytes_append(out, &head, sizeof head);
    for (size_t i = 0; i < worker->resident; i++) {
        const lw_group *group = worker->groups.items[i];
        lw_bytes_append(out, group, GROUP_BYTES);
        lw_bytes_append(out, group->shared, group->shared_size);
        for (uint32_t k = 0; k < group->wave_count; k++) {
            lw_wave *wave = group->waves[k];
            saved_wave saved = {wave->pc, wave->steps, wave->state, wave->private_used};
            lw_bytes_append(out, &saved, sizeof saved);
            lw_bytes_append(out, wave->file, SCALAR_BYTES);
            lw_bytes_append(out, lw_wave_vector(wave, 0), vector_bytes(wave, head.vectors));
            for (unsigned lane = 0; lane < wave->lanes; lane++)
                lw_bytes_append(out, private_of(wave, lane), wave->private_used);
        }
    }
}

static void take(const uint8_t **from, void *to, size_t size) {
    memcpy(to, *from, size);
    *from += size;
}

static void restore_wave(lw_wave *wave, const uint8_t **from, unsigned vectors) {
    saved_wave saved;
    take(from, &saved, sizeof saved);
    take(from, wave->file, SCALAR_BYTES);
    unsigned written = lw_code_vectors_written(wave->worker->machine->code);
    memset(lw_wave_vector(wave, vectors), 0, vector_bytes(wave, written - vectors));
    take(from, lw_wave_vector(wave, 0), vector_bytes(wave, vectors));
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        memset(private_of(wave, lane), 0, wave->private_used);
        take(from, private_of(wave, lane), saved.private_used);
    }
    wave->pc = saved.pc;
    wave->steps = saved.steps;
    wave->state = saved.state;
    wave->private_used = saved.private_used;
    wave->next_block = NULL;
}

void lw_worker_restore(lw_worker *worker, const lw_bytes *saved) {
    const uint8_t *from = saved->data;
    saved_worker head;
    take(&from, &head, sizeof head);
    worker->next_group = head.next_group;
    worker->batch_end = head.batch_end;
    worker->source->next = head.source_next;
    worker->steps = head.steps;
    worker->groups_done = head.groups_done;
    worker->resident = head.resident;
    worker->current = head.current;
    worker->wants_another = false;
    worker->fault = (lw_fault){0};
    for (size_t i = 0; i < worker->resident; i++) {
        lw_group *group = worker->groups.items[i];
        take(&from, group, GROUP_BYTES);
        take(&from, group->shared, group->shared_size);
        for (uint32_t k = 0; k < group->wave_count; k++)
            restore_wave(group->waves[k], &from, head.vectors);
    }
}
