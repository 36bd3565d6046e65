/* The emulator as a device. */
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/report.h"
#include "check/checker.h"
#include "device/device.h"
#include "stats/stats.h"

enum { MOST_JOBS = 1024, HUGE_PAGE = 2 << 20 };

/* Mapped pages come zeroed and aligned, and huge ones spare a large buffer most of its faults. */
static uint8_t *map_pages(size_t size) {
    void *pages =
        mmap(NULL, LW_MAX(size, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (size >= 2 * HUGE_PAGE)
        madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

static lw_status allocate(lw_buffer *buffer, lw_report *report) {
    lw_region *region = &buffer->region;
    if (buffer->imported) {
        region->address = (uintptr_t)region->host;
        return LW_OK;
    }
    region->address = lw_memory_choose_address(&buffer->device->memory, region->size);
    region->host = region->address ? map_pages((size_t)region->size) : NULL;
    if (!region->host)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "there is not enough memory for the %zu bytes of `%s`",
                              (size_t)region->size, region->name);
    return LW_OK;
}

static void release(lw_buffer *buffer) {
    if (!buffer->imported)
        munmap(buffer->region.host, LW_MAX((size_t)buffer->region.size, 1));
}

static unsigned processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

static lw_status launch_grid(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                             lw_report *report, lw_progress *totals) {
    unsigned jobs = LW_MIN(launch->jobs ? launch->jobs : processor_count(), MOST_JOBS);
    if (!launch->fast)
        return lw_run_checked(&device->memory, grid, launch, jobs, report, totals);
    lw_machine *machine = NULL;
    lw_status status = lw_machine_create(&device->memory, grid, launch, report, &machine);
    if (status == LW_OK)
        status = lw_run_counted(machine, launch, jobs, report, totals);
    lw_machine_destroy(machine);
    return status;
}

const lw_device_kind lw_emulator_device = {
    .name = "emu", .allocate = allocate, .release = release, .launch = launch_grid};
