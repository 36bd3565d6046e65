/* The emulator as a device. */
#include "base/bits.h"
#include "base/report.h"
#include "check/checker.h"
#include "device/device.h"
#include "device/host.h"
#include "stats/stats.h"

enum { MOST_JOBS = 1024 };

static lw_status allocate(lw_buffer *buffer, lw_report *report) {
    lw_region *region = &buffer->region;
    if (buffer->imported) {
        region->address = (uintptr_t)region->host;
        return LW_OK;
    }
    region->address = lw_memory_choose_address(&buffer->device->memory, region->size);
    region->host = region->address ? lw_host_map((size_t)region->size) : NULL;
    if (!region->host)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "there is not enough memory for the %zu bytes of `%s`",
                              (size_t)region->size, region->name);
    return LW_OK;
}

static void release(lw_buffer *buffer) {
    if (!buffer->imported)
        lw_host_unmap(buffer->region.host, (size_t)buffer->region.size);
}

static lw_status launch_grid(lw_device *device, const lw_grid *grid, const lw_launch *launch,
                             lw_report *report, lw_progress *totals) {
    unsigned jobs = LW_MIN(launch->jobs ? launch->jobs : lw_host_processors(), MOST_JOBS);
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
