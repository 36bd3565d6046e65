/* Snapshots of a run up to now. Each has the worker's state, and the pages of global memory that
 * were written after it, as they were then. */
#ifndef LW_DEBUG_RECORDING_H
#define LW_DEBUG_RECORDING_H

#include "emu/worker.h"

typedef struct lw_saved_page {
    uint32_t region;
    size_t index;
    uint8_t *bytes; /* NULL for zeros */
} lw_saved_page;

typedef struct lw_snapshot {
    uint64_t moment;
    uint64_t stamp;
    lw_bytes worker;
    LW_LIST(lw_saved_page) pages;
    size_t page_bytes;
} lw_snapshot;

typedef struct lw_recorded_region {
    const lw_region *region;
    uint64_t *stamps; /* for each page, that of the last snapshot to save it */
} lw_recorded_region;

typedef struct lw_recording {
    LW_LIST(lw_snapshot) snapshots; /* oldest first; the first is of moment 0 */
    LW_LIST(lw_recorded_region) regions;
    size_t budget, used;
    uint64_t stamps_made;
} lw_recording;

void lw_recording_init(lw_recording *recording, const lw_memory *memory, size_t budget);
void lw_recording_free(lw_recording *recording);

/* The moment at which to take the next snapshot. */
uint64_t lw_recording_due(const lw_recording *recording);
void lw_recording_take(lw_recording *recording, const lw_worker *worker);
/* Goes back to a snapshot, and drops those after it. */
void lw_recording_restore(lw_recording *recording, size_t index, lw_worker *worker);
/* The last snapshot at or before the moment. */
size_t lw_recording_find(const lw_recording *recording, uint64_t moment);

/* Call before these bytes of a region are written. */
void lw_recording_save(lw_recording *recording, const lw_region *region, uint64_t offset,
                       uint64_t size);
/* Whether the bytes may have been written between a snapshot and the next. */
bool lw_recording_wrote(const lw_recording *recording, size_t index, uint64_t address,
                        uint64_t size);
/* Copies what the region held at moment 0. */
void lw_recording_first_contents(const lw_recording *recording, const lw_region *region,
                                 uint8_t *out);

#endif
