#include "device/device.h"

#include "base/report.h"

lw_status lw_device_open(const char *name, lw_report *report, lw_device **device) {
    static const char *const planned[] = {"drm", "kfd", "vulkan", "cuda"};
    if (!name || strcmp(name, "emu") == 0 || strcmp(name, "emu:0") == 0) {
        *device = lw_allocate(1, sizeof **device);
        (*device)->kind = &lw_emulator_device;
        return LW_OK;
    }
    lw_span kind = {name, name + strcspn(name, ":")};
    for (size_t i = 0; i < LW_COUNT(planned); i++)
        if (lw_span_is(kind, planned[i]))
            return lw_report_fail(report, LW_UNSUPPORTED, NULL,
                                  "`%s` devices are not supported; only `emu` is", planned[i]);
    return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                          "there is no device `%s`; `lanewise devices` lists them", name);
}

void lw_device_close(lw_device *device) {
    if (!device)
        return;
    for (size_t i = device->buffers.count; i-- > 0;)
        lw_buffer_destroy(device->buffers.items[i]);
    LW_LIST_FREE(device->buffers);
    LW_LIST_FREE(device->memory.regions);
    free(device);
}

static lw_status add_buffer(lw_device *device, const char *name, void *imported, size_t size,
                            lw_report *report, lw_buffer **added) {
    name = name ? name : "buffer";
    lw_buffer *buffer = lw_allocate(1, sizeof *buffer + strlen(name) + 1);
    buffer->device = device;
    buffer->imported = imported;
    buffer->region = (lw_region){.size = size,
                                 .host = imported,
                                 .name = memcpy(buffer + 1, name, strlen(name) + 1),
                                 .writable = true};
    lw_status status = device->kind->allocate(buffer, report);
    if (status == LW_OK && !lw_memory_map(&device->memory, &buffer->region)) {
        device->kind->release(buffer);
        status = lw_report_fail(report, LW_USAGE_ERROR, NULL, "`%s` overlaps another buffer", name);
    }
    if (status != LW_OK) {
        free(buffer);
        return status;
    }
    LW_PUSH(device->buffers, buffer);
    *added = buffer;
    return LW_OK;
}

lw_status lw_buffer_create(lw_device *device, const char *name, size_t size, lw_report *report,
                           lw_buffer **buffer) {
    return add_buffer(device, name, NULL, size, report, buffer);
}

lw_status lw_buffer_import(lw_device *device, const char *name, void *data, size_t size,
                           lw_report *report, lw_buffer **buffer) {
    if (!data)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "a null pointer cannot be imported");
    return add_buffer(device, name, data, size, report, buffer);
}

void lw_buffer_destroy(lw_buffer *buffer) {
    if (!buffer)
        return;
    lw_device *device = buffer->device;
    size_t index = device->buffers.count - 1;
    while (device->buffers.items[index] != buffer)
        index--;
    device->buffers.items[index] = device->buffers.items[--device->buffers.count];
    lw_memory_unmap(&device->memory, &buffer->region);
    device->kind->release(buffer);
    free(buffer);
}

void *lw_buffer_data(lw_buffer *buffer) {
    return buffer->region.host;
}

size_t lw_buffer_size(const lw_buffer *buffer) {
    return (size_t)buffer->region.size;
}

uint64_t lw_buffer_address(const lw_buffer *buffer) {
    return buffer->region.address;
}

lw_status lw_device_launch(lw_device *device, const lw_launch *launch, lw_report *report,
                           lw_progress *totals) {
    lw_grid grid;
    if (totals)
        *totals = (lw_progress){0};
    lw_status status = lw_plan_grid(device, launch, report, &grid);
    if (status == LW_OK)
        status = device->kind->launch(device, &grid, launch, report, totals);
    lw_bytes_free(&grid.arguments);
    return status;
}
