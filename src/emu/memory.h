/* The guest's global memory: regions at 64-bit addresses. Nothing else of the host is reachable. */
#ifndef LW_EMU_MEMORY_H
#define LW_EMU_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef enum lw_region_kind {
    LW_REGION_BUFFER,
    LW_REGION_CODE,
    LW_REGION_DATA,      /* another section of the program */
    LW_REGION_ARGUMENTS, /* longer than the arguments, since wide loads overshoot */
    LW_REGION_PACKET
} lw_region_kind;

typedef struct lw_region {
    uint64_t address, size;
    uint8_t *host;
    const char *name;
    lw_region_kind kind;
    bool writable;
} lw_region;

/* Changes only between launches. The regions belong to whoever mapped them. */
typedef struct lw_memory {
    LW_LIST(const lw_region *) regions; /* by address */
} lw_memory;

/* Where the emulator puts things of its own. Buffers come after these. */
#define LW_IMAGE_ADDRESS UINT64_C(0x400000000)
#define LW_ARGUMENTS_ADDRESS UINT64_C(0x800000000)
#define LW_PACKET_ADDRESS UINT64_C(0xc00000000)

/* A free address so far from any other region that no 32-bit index reaches across; 0 if none. */
uint64_t lw_memory_choose_address(const lw_memory *memory, uint64_t size);

/* False if it overlaps another. */
bool lw_memory_map(lw_memory *memory, const lw_region *region);
void lw_memory_unmap(lw_memory *memory, const lw_region *region);

/* The region that holds all of these bytes, or NULL. */
const lw_region *lw_memory_find(const lw_memory *memory, uint64_t address, uint64_t size);

/* The region that a stray address most likely aimed at, or NULL. */
const lw_region *lw_memory_nearest(const lw_memory *memory, uint64_t address);

static inline bool lw_region_holds(const lw_region *region, uint64_t address, uint64_t size) {
    return size <= region->size && address - region->address <= region->size - size;
}

#endif
