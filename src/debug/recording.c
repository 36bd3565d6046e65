#include "debug/recording.h"

#include "base/bits.h"
#include "base/bytes.h"

/* Replaying this many instructions takes about half a millisecond. */
enum { PAGE = 4096, SHORTEST_INTERVAL = 1 << 17 };

void lw_recording_init(lw_recording *recording, const lw_memory *memory, size_t budget) {
    *recording = (lw_recording){.budget = budget};
    for (size_t i = 0; i < memory->regions.count; i++) {
        const lw_region *region = memory->regions.items[i];
        LW_PUSH(recording->regions,
                (lw_recorded_region){
                    region, lw_allocate((size_t)region->size / PAGE + 1, sizeof(uint64_t))});
    }
}

static void drop_pages(lw_recording *recording, lw_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->pages.count; i++)
        free(snapshot->pages.items[i].bytes);
    LW_LIST_FREE(snapshot->pages);
    recording->used -= snapshot->page_bytes;
    snapshot->page_bytes = 0;
}

static void drop_snapshot(lw_recording *recording, size_t index) {
    lw_snapshot *snapshot = &recording->snapshots.items[index];
    drop_pages(recording, snapshot);
    recording->used -= snapshot->worker.capacity;
    lw_bytes_free(&snapshot->worker);
    memmove(snapshot, snapshot + 1, (--recording->snapshots.count - index) * sizeof *snapshot);
}

void lw_recording_free(lw_recording *recording) {
    while (recording->snapshots.count)
        drop_snapshot(recording, recording->snapshots.count - 1);
    for (size_t i = 0; i < recording->regions.count; i++)
        free(recording->regions.items[i].stamps);
    LW_LIST_FREE(recording->snapshots);
    LW_LIST_FREE(recording->regions);
}

static size_t page_size(const lw_region *region, size_t index) {
    return (size_t)LW_MIN(region->size - (uint64_t)index * PAGE, PAGE);
}

static uint64_t *stamp_of(const lw_recording *recording, const lw_saved_page *page) {
    return &recording->regions.items[page->region].stamps[page->index];
}

static void add_page(lw_recording *recording, lw_snapshot *snapshot, lw_saved_page page) {
    size_t cost = sizeof page + (page.bytes ? PAGE : 0);
    LW_PUSH(snapshot->pages, page);
    snapshot->page_bytes += cost;
    recording->used += cost;
}

void lw_recording_save(lw_recording *recording, const lw_region *region, uint64_t offset,
                       uint64_t size) {
    static const uint8_t zeros[PAGE];
    lw_snapshot *latest = &LW_LAST(recording->snapshots);
    lw_saved_page page = {0};
    while (recording->regions.items[page.region].region != region)
        page.region++;
    for (page.index = (size_t)(offset / PAGE); page.index * PAGE < offset + size; page.index++) {
        if (*stamp_of(recording, &page) == latest->stamp)
            continue;
        *stamp_of(recording, &page) = latest->stamp;
        const uint8_t *host = region->host + page.index * PAGE;
        size_t length = page_size(region, page.index);
        page.bytes = memcmp(host, zeros, length) == 0
                         ? NULL
                         : memcpy(lw_reallocate(NULL, length, 1), host, length);
        add_page(recording, latest, page);
    }
}

/* The snapshot before this one takes over its pages. */
static void merge_into_previous(lw_recording *recording, size_t index) {
    lw_snapshot *later = &recording->snapshots.items[index];
    lw_snapshot *earlier = later - 1;
    uint64_t stamp = ++recording->stamps_made;
    for (size_t i = 0; i < earlier->pages.count; i++)
        *stamp_of(recording, &earlier->pages.items[i]) = stamp;
    for (size_t i = 0; i < later->pages.count; i++) {
        lw_saved_page *page = &later->pages.items[i];
        if (*stamp_of(recording, page) != stamp) {
            add_page(recording, earlier, *page);
            page->bytes = NULL;
        }
    }
    drop_snapshot(recording, index);
}

/* Gaps are let grow with age. What the first snapshot holds does not count: it cannot be dropped.
 */
static void thin_out(lw_recording *recording, uint64_t now) {
    while (recording->snapshots.count > 2 &&
           recording->used - recording->snapshots.items[0].page_bytes > recording->budget) {
        const lw_snapshot *snapshots = recording->snapshots.items;
        size_t best = 1;
        double least = 0;
        for (size_t i = 1; i + 1 < recording->snapshots.count; i++) {
            double gap = (double)(snapshots[i + 1].moment - snapshots[i - 1].moment);
            double loss = gap / (double)(now - snapshots[i].moment);
            if (i == 1 || loss < least) {
                best = i;
                least = loss;
            }
        }
        merge_into_previous(recording, best);
    }
}

/* Snapshots that copy much are taken less often, so that copying stays a small part of the run. */
uint64_t lw_recording_due(const lw_recording *recording) {
    const lw_snapshot *latest = &LW_LAST(recording->snapshots);
    size_t cost = latest->worker.size;
    if (recording->snapshots.count > 1)
        cost += latest[-1].page_bytes / 8;
    return latest->moment + LW_MAX(SHORTEST_INTERVAL, LW_MIN(cost, 16 * SHORTEST_INTERVAL));
}

void lw_recording_take(lw_recording *recording, const lw_worker *worker) {
    lw_snapshot snapshot = {.moment = worker->steps, .stamp = ++recording->stamps_made};
    lw_worker_save(worker, &snapshot.worker);
    recording->used += snapshot.worker.capacity;
    LW_PUSH(recording->snapshots, snapshot);
    thin_out(recording, snapshot.moment);
}

static void put_page(const lw_region *region, const lw_saved_page *page, uint8_t *memory) {
    if (page->bytes)
        memcpy(memory + page->index * PAGE, page->bytes, page_size(region, page->index));
    else
        memset(memory + page->index * PAGE, 0, page_size(region, page->index));
}

void lw_recording_restore(lw_recording *recording, size_t index, lw_worker *worker) {
    for (size_t i = recording->snapshots.count; i-- > index;) {
        const lw_snapshot *snapshot = &recording->snapshots.items[i];
        for (size_t k = 0; k < snapshot->pages.count; k++) {
            const lw_saved_page *page = &snapshot->pages.items[k];
            const lw_region *region = recording->regions.items[page->region].region;
            put_page(region, page, region->host);
        }
        if (i > index)
            drop_snapshot(recording, i);
    }
    lw_snapshot *snapshot = &recording->snapshots.items[index];
    drop_pages(recording, snapshot);
    snapshot->stamp = ++recording->stamps_made;
    lw_worker_restore(worker, &snapshot->worker);
}

size_t lw_recording_find(const lw_recording *recording, uint64_t moment) {
    size_t index = recording->snapshots.count - 1;
    while (recording->snapshots.items[index].moment > moment)
        index--;
    return index;
}

bool lw_recording_wrote(const lw_recording *recording, size_t index, uint64_t address,
                        uint64_t size) {
    const lw_snapshot *snapshot = &recording->snapshots.items[index];
    for (size_t i = 0; i < snapshot->pages.count; i++) {
        const lw_saved_page *page = &snapshot->pages.items[i];
        uint64_t start =
            recording->regions.items[page->region].region->address + page->index * PAGE;
        if (address < start + PAGE && start < address + size)
            return true;
    }
    return false;
}

void lw_recording_first_contents(const lw_recording *recording, const lw_region *region,
                                 uint8_t *out) {
    memcpy(out, region->host, (size_t)region->size);
    for (size_t i = recording->snapshots.count; i-- > 0;) {
        const lw_snapshot *snapshot = &recording->snapshots.items[i];
        for (size_t k = 0; k < snapshot->pages.count; k++)
            if (recording->regions.items[snapshot->pages.items[k].region].region == region)
                put_page(region, &snapshot->pages.items[k], out);
    }
}
