/* Finding the bytes that an lw_location names. */
#include "debug/replay.h"

#include "base/bits.h"

uint64_t lw_group_number(const lw_machine *machine, lw_wave_id wave) {
    const uint32_t *shape = machine->dispatch.groups;
    return wave.group[0] + shape[0] * (wave.group[1] + (uint64_t)shape[1] * wave.group[2]);
}

lw_wave *lw_worker_find_wave(const lw_worker *worker, lw_wave_id wave) {
    for (size_t i = 0; i < worker->resident; i++) {
        const lw_group *group = worker->groups.items[i];
        if (memcmp(group->id, wave.group, sizeof group->id) == 0)
            return wave.wave < group->wave_count ? group->waves[wave.wave] : NULL;
    }
    return NULL;
}

/* Byte i is at `start[i / 4 * word_stride + i % 4]`, counting from the storage's first. */
typedef struct storage {
    uint8_t *start;
    uint64_t size;
    size_t word_stride;
    lw_wave *wave;
    const lw_region *region;
} storage;

static storage wave_storage(lw_wave *wave, const lw_location *location) {
    bool has_lane = location->lane < wave->lanes;
    switch (location->storage) {
    case LW_IN_SCALAR:
        return (storage){(uint8_t *)wave->file, 4 * LW_SCALAR_TEMPORARIES, 4, wave, NULL};
    case LW_IN_PC: return (storage){(uint8_t *)&wave->pc, sizeof wave->pc, 4, wave, NULL};
    case LW_IN_SHARED:
        return (storage){wave->group->shared, wave->group->shared_size, 4, wave, NULL};
    case LW_IN_VECTOR:
        return has_lane ? (storage){(uint8_t *)&lw_wave_vector(wave, 0)[location->lane],
                                    4 * LW_VECTOR_TEMPORARIES, 4 * wave->lanes, wave, NULL}
                        : (storage){0};
    default:
        return has_lane
                   ? (storage){wave->private_memory + (size_t)location->lane * wave->private_size,
                               wave->private_size, 4, wave, NULL}
                   : (storage){0};
    }
}

/* Sets `offset` to the location's within the storage. `start` is NULL if it is not all there. */
static storage find_storage(lw_worker *worker, const lw_location *location, uint64_t *offset) {
    storage found = {0};
    *offset = location->address;
    if (location->storage == LW_IN_GLOBAL) {
        const lw_region *region =
            lw_memory_find(worker->machine->memory, location->address, location->size);
        if (region) {
            found = (storage){region->host, region->size, 4, NULL, region};
            *offset -= region->address;
        }
    } else {
        lw_wave_id id = location->wave;
        id.wave = location->storage == LW_IN_SHARED ? 0 : id.wave;
        lw_wave *wave = lw_worker_find_wave(worker, id);
        found = wave ? wave_storage(wave, location) : found;
    }
    return location->size <= found.size && *offset <= found.size - location->size ? found
                                                                                  : (storage){0};
}

static uint8_t *byte_at(const storage *in, uint64_t offset) {
    return in->start + offset / 4 * in->word_stride + offset % 4;
}

bool lw_location_read(lw_worker *worker, const lw_location *location, void *bytes) {
    uint64_t offset = 0;
    storage in = find_storage(worker, location, &offset);
    for (uint32_t i = 0; in.start && i < location->size; i++)
        ((uint8_t *)bytes)[i] = *byte_at(&in, offset + i);
    return in.start;
}

uint64_t lw_location_value(lw_worker *worker, const lw_location *location) {
    uint64_t value = 0;
    lw_location_read(worker, location, &value);
    return value;
}

static void apply_edit(const lw_edit *edit, lw_worker *worker, lw_recording *recording) {
    const lw_location *location = &edit->location;
    uint64_t offset = 0;
    storage in = find_storage(worker, location, &offset);
    if (!in.start)
        return;
    uint32_t end = (uint32_t)(offset + location->size);
    if (in.region && recording)
        lw_recording_save(recording, in.region, offset, location->size);
    if (in.wave) {
        in.wave->next_block = NULL;
        if (location->storage == LW_IN_PRIVATE)
            in.wave->private_used = LW_MAX(in.wave->private_used, end);
    }
    if (location->storage == LW_IN_VECTOR)
        lw_code_note_vectors(worker->machine->code, (end + 3) / 4);
    for (uint32_t i = 0; i < location->size; i++)
        *byte_at(&in, offset + i) = edit->bytes[i];
}

uint64_t lw_apply_edits(const lw_replay *replay, lw_worker *worker, lw_recording *recording) {
    for (size_t i = 0; i < replay->edits.count; i++) {
        const lw_edit *edit = &replay->edits.items[i];
        if (edit->moment > worker->steps)
            return edit->moment;
        if (edit->moment == worker->steps)
            apply_edit(edit, worker, recording);
    }
    return UINT64_MAX;
}
