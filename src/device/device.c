#include "device/device.h"

#include "base/report.h"

static const lw_device_kind *const kinds[] = {
    &lw_emulator_device,
#ifdef LW_WITH_DRM
    &lw_drm_device,
#endif
#ifdef LW_WITH_KFD
    &lw_kfd_device,
#endif
#ifdef LW_WITH_VULKAN
    &lw_vulkan_device,
#endif
};

static const char *const kind_names[] = {"emu", "drm", "kfd", "vulkan", "cuda"};

static const lw_device_kind *find_kind(lw_span name) {
    for (size_t i = 0; i < LW_COUNT(kinds); i++)
        if (lw_span_is(name, kinds[i]->name))
            return kinds[i];
    return NULL;
}

static lw_status parse_name(const char *name, lw_report *report, const lw_device_kind **kind,
                            unsigned *index) {
    lw_span prefix = {name, name + strcspn(name, ":")};
    const char *number = *prefix.end ? prefix.end + 1 : "0";
    size_t digits = strspn(number, "0123456789");
    *kind = find_kind(prefix);
    *index = (unsigned)strtoul(number, NULL, 10);
    if (*kind && digits && digits < 4 && !number[digits] && ((*kind)->open || !*index))
        return LW_OK;
    for (size_t i = 0; !*kind && i < LW_COUNT(kind_names); i++)
        if (lw_span_is(prefix, kind_names[i]))
            return lw_report_fail(report, LW_UNSUPPORTED, NULL, "`%s` devices are not supported",
                                  kind_names[i]);
    return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                          "there is no device `%s`; `lanewise devices` lists them", name);
}

static lw_status need_card(const char *what, lw_report *report) {
    lw_report_fail(report, LW_USAGE_ERROR, NULL, "%s needs a card, not the emulator", what);
    lw_report_fix(report, lw_report_last(report), "choose one with `--device`");
    return LW_USAGE_ERROR;
}

static lw_status refuse_card_options(const lw_device_options *options, lw_report *report) {
    const char *asked = options->trace                 ? "tracing"
                        : options->repeat              ? "timing repeated runs"
                        : options->force               ? "forcing a launch"
                        : options->timeout_seconds > 0 ? "a time-out"
                                                       : NULL;
    return asked ? need_card(asked, report) : LW_OK;
}

lw_status lw_device_open_with(const char *name, const lw_device_options *options, lw_report *report,
                              lw_device **opened) {
    static const lw_device_options defaults;
    options = options ? options : &defaults;
    const lw_device_kind *kind = NULL;
    unsigned index = 0;
    lw_status status = parse_name(name ? name : "emu", report, &kind, &index);
    if (status != LW_OK || !kind)
        return status;
    lw_device *device = lw_allocate(1, sizeof *device);
    device->kind = kind;
    status = kind->open ? kind->open(device, index, options, report)
                        : refuse_card_options(options, report);
    if (status == LW_OK)
        *opened = device;
    else
        lw_device_close(device);
    return status;
}

lw_status lw_device_open(const char *name, lw_report *report, lw_device **device) {
    return lw_device_open_with(name, NULL, report, device);
}

void lw_describe_cards(lw_bytes *out) {
    for (size_t i = 0; i < LW_COUNT(kind_names); i++) {
        const lw_device_kind *kind = find_kind(lw_span_of(kind_names[i]));
        if (!kind)
            lw_bytes_printf(out, "%-9s not supported\n", kind_names[i]);
        else if (kind->describe)
            kind->describe(kind, out);
    }
}

const char *lw_device_target(const lw_device *device) {
    return device->chip ? device->chip->name : NULL;
}

lw_timing lw_device_timing(const lw_device *device) {
    return device->timing;
}

void lw_device_close(lw_device *device) {
    if (!device)
        return;
    for (size_t i = device->buffers.count; i-- > 0;)
        lw_buffer_destroy(device->buffers.items[i]);
    if (device->kind->close)
        device->kind->close(device);
    LW_LIST_FREE(device->buffers);
    LW_LIST_FREE(device->memory.regions);
    free(device);
}

static lw_status add_buffer(lw_device *device, lw_placement placement, const char *name,
                            void *imported, size_t size, lw_report *report, lw_buffer **added) {
    name = name ? name : "buffer";
    lw_buffer *buffer = lw_allocate(1, sizeof *buffer + strlen(name) + 1);
    buffer->device = device;
    buffer->imported = imported;
    buffer->placement = placement;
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
    return add_buffer(device, LW_PLACE_DEFAULT, name, NULL, size, report, buffer);
}

lw_status lw_buffer_create_in(lw_device *device, lw_placement placement, const char *name,
                              size_t size, lw_report *report, lw_buffer **buffer) {
    if (placement != LW_PLACE_DEFAULT && !device->card)
        return need_card("placing a buffer", report);
    return add_buffer(device, placement, name, NULL, size, report, buffer);
}

lw_status lw_buffer_import(lw_device *device, const char *name, void *data, size_t size,
                           lw_report *report, lw_buffer **buffer) {
    if (!data)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL, "a null pointer cannot be imported");
    return add_buffer(device, LW_PLACE_DEFAULT, name, data, size, report, buffer);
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

lw_status lw_write_pipeline_cache(lw_device *device, const lw_launch *launch, lw_report *report,
                                  lw_bytes *placeholder, lw_bytes *cache) {
    if (strcmp(device->kind->name, "vulkan") != 0)
        return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                              "a pipeline cache comes from a `vulkan` device, not from `%s`",
                              device->kind->name);
    lw_grid grid;
    lw_status status = lw_plan_grid(NULL, launch, report, &grid);
    if (status != LW_OK)
        return status;
    return device->kind->write_cache(device, &grid, launch, report, placeholder, cache);
}
