#include "check/junk.h"

#include "base/bits.h"
#include "emu/observer.h"

void lw_junk_memory_init(lw_junk_memory *memory, size_t size) {
    *memory = (lw_junk_memory){.size = size, .known = lw_allocate(size + sizeof(uint64_t), 1)};
}

void lw_junk_memory_free(lw_junk_memory *memory) {
    free(memory->known);
    free(memory->origins);
}

void lw_junk_memory_reset(lw_junk_memory *memory, size_t stride, size_t length) {
    for (size_t at = 0; length && at < memory->size; at += stride) {
        memset(memory->known + at, 0, length);
        if (memory->has_origins)
            memset(&memory->origins[at / 4], 0, (length + 3) / 4 * sizeof *memory->origins);
    }
    memory->known_below = 0;
    memory->has_origins = false;
}

bool lw_junk_memory_all_known(lw_junk_memory *memory) {
    size_t at = memory->known_below;
    while (lw_load64(memory->known + at) == UINT64_MAX)
        at += sizeof(uint64_t);
    memory->known_below = at;
    return at + lw_first_bit(~lw_load64(memory->known + at)) / 8 >= memory->size;
}

static inline bool has_junk(const uint8_t *known, unsigned bytes) {
    uint32_t all = lw_load32(known) | (bytes < 4 ? UINT32_MAX << (8 * bytes) : 0);
    for (unsigned at = 4; at < bytes; at += 4)
        all &= lw_load32(known + at);
    return all != UINT32_MAX;
}

uint32_t lw_junk_memory_lanes(const lw_junk_memory *memory, const lw_touch *touch) {
    const uint8_t *known = memory->known + touch->start;
    unsigned bytes = touch->op->access.bytes;
    if (touch->shape != LW_SCATTERED) {
        unsigned span = touch->shape == LW_CONTIGUOUS ? bytes * LW_PASS_LANES : bytes;
        if (!has_junk(known + touch->offsets[0], span))
            return 0;
    } else if (bytes == 4 && touch->lanes == UINT32_MAX) {
        uint32_t all = UINT32_MAX;
        for (unsigned lane = 0; lane < LW_PASS_LANES; lane++)
            all &= lw_load32(known + touch->offsets[lane]);
        if (all == UINT32_MAX)
            return 0;
    }
    uint32_t found = 0;
    for (uint32_t rest = touch->lanes; rest; rest &= rest - 1)
        if (has_junk(known + touch->offsets[lw_first_bit(rest)], bytes))
            found |= rest & (0 - rest);
    return found;
}

void lw_junk_memory_define(lw_junk_memory *memory, const lw_touch *touch) {
    uint8_t *known = memory->known + touch->start;
    unsigned bytes = touch->op->access.bytes;
    if (touch->shape == LW_CONTIGUOUS) {
        memset(known + touch->offsets[0], 0xff, bytes * LW_PASS_LANES);
        return;
    }
    for (uint32_t rest = touch->lanes; rest; rest &= rest - 1) {
        uint8_t *own = known + touch->offsets[lw_first_bit(rest)];
        if (bytes == 4)
            lw_store32(own, UINT32_MAX);
        else
            memset(own, 0xff, bytes);
    }
}

lw_junk lw_junk_memory_get(const lw_junk_memory *memory, size_t at, unsigned bytes) {
    lw_junk junk = {.bits = ~lw_load32(memory->known + at) & lw_low_bits(8 * bytes)};
    if (junk.bits && memory->has_origins)
        junk.origin = memory->origins[(at + lw_first_bit(junk.bits) / 8) / 4];
    return junk;
}

void lw_junk_memory_set(lw_junk_memory *memory, size_t at, unsigned bytes, lw_junk junk) {
    uint32_t known = ~(uint32_t)junk.bits;
    memcpy(memory->known + at, &known, bytes);
    if (!(junk.bits & lw_low_bits(8 * bytes)))
        return;
    if (!memory->origins)
        memory->origins = lw_allocate(memory->size / 4 + 2, sizeof *memory->origins);
    memory->origins[at / 4] = memory->origins[(at + bytes - 1) / 4] = junk.origin;
    memory->has_origins = true;
    memory->known_below = LW_MIN(memory->known_below, at);
}
