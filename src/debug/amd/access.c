/* Finding the bytes that an lw_location names on a card. */
#include "debug/amd/group.h"

#include "base/bits.h"
#include "isa/amd/instruction.h"

static bool fits(uint64_t offset, uint64_t size, uint64_t room) {
    return size <= room && offset <= room - size;
}

static bool move(void *held, uint8_t *bytes, size_t size, bool write) {
    memcpy(write ? held : bytes, write ? bytes : held, size);
    return true;
}

const lw_section *lw_parked_section(const lw_parked_group *group, uint64_t address, uint64_t size) {
    const lw_program *program = group->grid.program;
    for (size_t i = 0; i < program->sections.count; i++) {
        const lw_section *section = &program->sections.items[i];
        if ((section->flags & LW_SECTION_LOADED) &&
            fits(address - LW_IMAGE_ADDRESS - section->address, size, section->bytes.size))
            return section;
    }
    return NULL;
}

/* What the mailbox lacks reads as the emulator has it, and cannot be written. */
static uint32_t scalar_value(const lw_parked_group *group, uint32_t wave, uint64_t slot,
                             uint32_t **home) {
    lw_mailbox *mailbox = lw_parked_mailbox(group, wave);
    *home = slot < LW_MAILBOX_SCALARS ? &mailbox->scalars[slot]
            : slot == LW_AMD_M0       ? &mailbox->m0
            : slot == LW_AMD_SCC      ? &mailbox->status
            : slot == LW_SLOT_MODE    ? &mailbox->mode
            : slot - LW_SLOT_EXEC < 2 ? &mailbox->exec[slot - LW_SLOT_EXEC]
                                      : NULL;
    if (*home)
        return slot == LW_AMD_SCC ? **home & 1 : **home;
    return slot - LW_SLOT_GROUP < 3 ? group->id[slot - LW_SLOT_GROUP]
           : slot == LW_SLOT_WAVE   ? wave
                                    : 0;
}

static uint32_t vector_value(const lw_parked_group *group, const lw_location *location,
                             uint64_t slot, uint32_t **home) {
    lw_mailbox *mailbox = lw_parked_mailbox(group, location->wave.wave);
    *home = slot < group->vector_count ? &mailbox->vectors[slot][location->lane] : NULL;
    if (*home)
        return **home;
    const uint32_t *shape = group->grid.threads;
    uint32_t thread = location->wave.wave * group->grid.kernel->wave_size + location->lane;
    uint32_t ids[] = {location->lane, thread % shape[0], thread / shape[0] % shape[1],
                      thread / shape[0] / shape[1]};
    return slot - LW_SLOT_LANE < LW_COUNT(ids) ? ids[slot - LW_SLOT_LANE] : 0;
}

static bool access_registers(const lw_parked_group *group, const lw_location *location,
                             uint8_t *bytes, bool write) {
    bool vector = location->storage == LW_IN_VECTOR;
    uint64_t slots = vector ? LW_VECTOR_TEMPORARIES : LW_SCALAR_TEMPORARIES;
    if (!fits(location->address, location->size, 4 * slots))
        return false;
    /* A write looks at every word before it changes any. */
    for (int pass = 0; pass <= write; pass++) {
        for (uint32_t i = 0; i < location->size; i++) {
            uint64_t at = location->address + i;
            uint32_t *home = NULL;
            uint32_t value = vector ? vector_value(group, location, at / 4, &home)
                                    : scalar_value(group, location->wave.wave, at / 4, &home);
            if (!write)
                bytes[i] = (uint8_t)(value >> at % 4 * 8);
            else if (!home)
                return false;
            else if (pass)
                ((uint8_t *)home)[at % 4] = bytes[i];
        }
    }
    return true;
}

static bool access_pc(const lw_parked_group *group, const lw_location *location, uint8_t *bytes,
                      bool write) {
    uint64_t pc = lw_parked_pc(group, location->wave.wave);
    if (!fits(location->address, location->size, sizeof pc))
        return false;
    move((uint8_t *)&pc + location->address, bytes, location->size, write);
    lw_parked_mailbox(group, location->wave.wave)->pc =
        pc - LW_IMAGE_ADDRESS + group->held.job.image;
    return true;
}

/* `room` is how many bytes there are from the location's first. */
static bool copy_ahead(lw_parked_group *group, lw_location flat, uint64_t room, uint8_t *bytes,
                       bool write) {
    if (write)
        group->read_ahead.size = 0;
    if (write || flat.size > LW_MAILBOX_CHUNK)
        return lw_parked_copy(group, &flat, bytes, write) == LW_OK;
    if (!fits(flat.address - group->read_ahead.address, flat.size, group->read_ahead.size)) {
        lw_location more = flat;
        more.size = (uint32_t)LW_MIN(room, (uint64_t)LW_MAILBOX_CHUNK);
        group->read_ahead.size = 0;
        if (lw_parked_copy(group, &more, group->read_ahead.bytes, false) != LW_OK)
            return false;
        group->read_ahead.address = more.address;
        group->read_ahead.size = more.size;
    }
    return move(group->read_ahead.bytes + (flat.address - group->read_ahead.address), bytes,
                flat.size, false);
}

/* While waves run, the card's caches may hold newer bytes than the host can see. */
static bool access_global(lw_parked_group *group, const lw_location *location, uint8_t *bytes,
                          bool write) {
    lw_location flat = {.address = location->address, .size = location->size};
    const lw_job *job = &group->held.job;
    const lw_region *buffer = lw_memory_find(&group->device->memory, flat.address, flat.size);
    uint64_t image_size = group->grid.program->image_size;
    uint8_t *host = NULL;
    if (!buffer && fits(flat.address - LW_IMAGE_ADDRESS, flat.size, image_size))
        flat.address += job->image - LW_IMAGE_ADDRESS;
    if (buffer) {
        host = buffer->host + (flat.address - buffer->address);
    } else if (fits(flat.address - job->image, flat.size, image_size)) {
        const lw_section *section =
            lw_parked_section(group, flat.address - job->image + LW_IMAGE_ADDRESS, 1);
        if (section && (section->flags & LW_SECTION_CODE))
            return !write &&
                   move(group->image + (flat.address - job->image), bytes, flat.size, false);
        host = group->image + (flat.address - job->image);
    } else if (group->open &&
               fits(flat.address - job->arguments, flat.size, group->grid.arguments.size)) {
        host = job->host_arguments + (flat.address - job->arguments);
    }
    if (!host)
        return false;
    uint64_t room = buffer ? buffer->address + buffer->size - flat.address : flat.size;
    return group->parked ? copy_ahead(group, flat, room, bytes, write)
                         : move(host, bytes, flat.size, write);
}

bool lw_parked_access(lw_parked_group *group, const lw_location *location, uint8_t *bytes,
                      bool write) {
    if (location->storage == LW_IN_GLOBAL)
        return access_global(group, location, bytes, write);
    lw_location place = *location;
    bool shared = place.storage == LW_IN_SHARED;
    if (shared)
        place.wave.wave = 0;
    if (place.storage != LW_IN_VECTOR && place.storage != LW_IN_PRIVATE)
        place.lane = 0;
    if (!group->parked || memcmp(place.wave.group, group->id, sizeof group->id) != 0 ||
        place.wave.wave >= group->wave_count || place.lane >= group->grid.kernel->wave_size)
        return false;
    if (place.storage == LW_IN_PC)
        return access_pc(group, &place, bytes, write);
    if (place.storage <= LW_IN_VECTOR)
        return access_registers(group, &place, bytes, write);
    if (!fits(place.address, place.size,
              shared ? group->grid.shared_bytes : group->grid.private_bytes))
        return false;
    const lw_mailbox *mailbox = lw_parked_mailbox(group, place.wave.wave);
    uint64_t room = group->grid.shared_bytes - place.address;
    place.address += (uint64_t)(shared ? mailbox->shared_base : mailbox->private_base) << 32;
    return shared ? copy_ahead(group, place, room, bytes, write)
                  : lw_parked_copy(group, &place, bytes, write) == LW_OK;
}
