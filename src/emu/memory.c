#include "emu/memory.h"

#include "base/bits.h"

#define GAP (UINT64_C(1) << 36)
#define ADDRESS_LIMIT (UINT64_C(1) << 48)

/* How many regions start at or below the address. */
static size_t count_up_to(const lw_memory *memory, uint64_t address) {
    size_t low = 0;
    size_t high = memory->regions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (memory->regions.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t lw_memory_choose_address(const lw_memory *memory, uint64_t size) {
    uint64_t address = 2 * GAP;
    for (size_t i = 0; i < memory->regions.count; i++) {
        const lw_region *region = memory->regions.items[i];
        if (region->address >= address + size + GAP / 2)
            break;
        address = LW_MAX(address, lw_align_up(region->address + region->size + GAP / 2, GAP));
    }
    return size < ADDRESS_LIMIT && address + size < ADDRESS_LIMIT ? address : 0;
}

bool lw_memory_map(lw_memory *memory, const lw_region *region) {
    size_t index = count_up_to(memory, region->address);
    size_t after = memory->regions.count - index;
    const lw_region *below = index ? memory->regions.items[index - 1] : NULL;
    if ((below && region->address - below->address < LW_MAX(below->size, 1)) ||
        (after && memory->regions.items[index]->address - region->address < region->size))
        return false;
    LW_PUSH(memory->regions, region);
    const lw_region **place = &memory->regions.items[index];
    memmove((void *)(place + 1), (const void *)place, after * sizeof *place);
    *place = region;
    return true;
}

void lw_memory_unmap(lw_memory *memory, const lw_region *region) {
    size_t next = count_up_to(memory, region->address);
    if (!next || memory->regions.items[next - 1] != region)
        return;
    const lw_region **place = &memory->regions.items[next - 1];
    memmove((void *)place, (const void *)(place + 1),
            (memory->regions.count-- - next) * sizeof *place);
}

const lw_region *lw_memory_find(const lw_memory *memory, uint64_t address, uint64_t size) {
    size_t next = count_up_to(memory, address);
    const lw_region *region = next ? memory->regions.items[next - 1] : NULL;
    return region && lw_region_holds(region, address, size) ? region : NULL;
}

const lw_region *lw_memory_nearest(const lw_memory *memory, uint64_t address) {
    size_t next = count_up_to(memory, address);
    const lw_region *nearest = NULL;
    uint64_t distance = GAP / 2;
    if (next) {
        const lw_region *below = memory->regions.items[next - 1];
        uint64_t past = address - LW_MIN(address, below->address + below->size);
        if (past < distance) {
            nearest = below;
            distance = past;
        }
    }
    if (next < memory->regions.count && memory->regions.items[next]->address - address < distance)
        nearest = memory->regions.items[next];
    /* Only buffers have room around them; near anything else, a far miss means nothing. */
    if (nearest && nearest->kind != LW_REGION_BUFFER &&
        address - nearest->address + (1 << 24) > nearest->size + (2 << 24))
        return NULL;
    return nearest;
}
