/* Straight to the render node: buffer objects, GPU addresses, a PM4 stream and a fence. */
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/bits.h"
#include "device/amd/pm4.h"

#define FUNCTIONS(X) \
    X(drmGetVersion) \
    X(drmFreeVersion) \
    X(amdgpu_device_initialize) \
    X(amdgpu_device_deinitialize) \
    X(amdgpu_query_info) \
    X(amdgpu_cs_ctx_create) \
    X(amdgpu_cs_ctx_free) \
    X(amdgpu_bo_alloc) \
    X(amdgpu_bo_free) \
    X(amdgpu_bo_export) \
    X(amdgpu_bo_cpu_map) \
    X(amdgpu_bo_cpu_unmap) \
    X(amdgpu_va_range_alloc) \
    X(amdgpu_va_range_free) \
    X(amdgpu_bo_va_op) \
    X(amdgpu_cs_submit_raw2) \
    X(amdgpu_cs_query_fence_status)

enum { FIRST_NODE = 128, LAST_NODE = 191 };
enum { TIMES_OFFSET = 2048 }; /* in the page of commands */

typedef struct buffer_object {
    amdgpu_bo_handle object;
    amdgpu_va_handle range;
    uint32_t number; /* the kernel's name for it */
    bool mapped;
} buffer_object;

typedef struct drm_state {
    void *library;
    struct {
        FUNCTIONS(LW_FUNCTION_POINTER)
    } call;
    int file;
    amdgpu_device_handle device;
    amdgpu_context_handle context;
    uint32_t clock_khz;
    LW_LIST(buffer_object *) objects;
    lw_card_memory commands;
    lw_pm4_stream stream;
    uint64_t fence;
} drm_state;

/* libdrm returns a negated errno. */
static const char *failure(int result) {
    return result ? strerror(abs(result)) : NULL;
}

#define CALL(card, function, ...) \
    lw_card_called(card, failure(((drm_state *)(card)->state)->call.function(__VA_ARGS__)), \
                   #function)

static lw_status load_libdrm(lw_card *card) {
    static const char *const names[] = {FUNCTIONS(LW_FUNCTION_NAME) NULL};
    drm_state *drm = card->state;
    if (drm->library)
        return LW_OK;
    return lw_card_load_library(card, "libdrm_amdgpu.so.1", names, &drm->call, &drm->library);
}

static lw_status open_node(lw_card *card, bool *is_amdgpu) {
    drm_state *drm = card->state;
    lw_status status = lw_card_open_file(card, card->location, &drm->file);
    if (status == LW_OK)
        status = load_libdrm(card);
    if (status != LW_OK)
        return status;
    drmVersionPtr version = drm->call.drmGetVersion(drm->file);
    status = lw_card_called(card, version ? NULL : strerror(errno), "drmGetVersion");
    *is_amdgpu = version && version->name && strcmp(version->name, "amdgpu") == 0;
    drm->call.drmFreeVersion(version);
    return status;
}

static void name_chip(lw_card *card, const struct drm_amdgpu_info_device *info) {
    enum { RDNA3 = 145, RDNA3_APU = 148 };
    uint32_t revision = info->external_rev;
    if (info->family == RDNA3 || info->family == RDNA3_APU)
        snprintf(card->chip, sizeof card->chip, "gfx110%d",
                 info->family == RDNA3_APU ? 3
                 : revision < 0x10         ? 0
                 : revision < 0x20         ? 2
                                           : 1);
    else
        snprintf(card->chip, sizeof card->chip, "AMD family %u", info->family);
}

static lw_status identify(lw_card *card) {
    drm_state *drm = card->state;
    uint32_t major = 0, minor = 0;
    struct drm_amdgpu_info_device info = {0};
    lw_status status =
        CALL(card, amdgpu_device_initialize, drm->file, &major, &minor, &drm->device);
    if (status == LW_OK)
        status =
            CALL(card, amdgpu_query_info, drm->device, AMDGPU_INFO_DEV_INFO, sizeof info, &info);
    name_chip(card, &info);
    card->compute_units = info.cu_active_number;
    card->shader_engines = info.num_shader_engines;
    drm->clock_khz = LW_MAX(info.gpu_counter_freq, 1);
    return status;
}

static lw_status find(lw_card *card, unsigned index) {
    drm_state *drm = card->state = lw_allocate(1, sizeof *drm);
    drm->file = -1;
    unsigned count = 0;
    for (int node = FIRST_NODE; node <= LAST_NODE; node++) {
        snprintf(card->location, sizeof card->location, "/dev/dri/renderD%d", node);
        if (access(card->location, F_OK) != 0)
            continue;
        bool is_amdgpu = false;
        lw_status status = open_node(card, &is_amdgpu);
        if (status != LW_OK)
            return status;
        if (is_amdgpu && count++ == index)
            return identify(card);
        close(drm->file);
        drm->file = -1;
    }
    return lw_card_absent(card, count, "no render node in /dev/dri belongs to the amdgpu driver");
}

static lw_status start(lw_card *card) {
    drm_state *drm = card->state;
    lw_status status = CALL(card, amdgpu_cs_ctx_create, drm->device, &drm->context);
    drm->commands = (lw_card_memory){.name = "the commands", .size = LW_CARD_PAGE};
    return status == LW_OK ? lw_card_allocate(card, &drm->commands) : status;
}

static void close_card(lw_card *card) {
    drm_state *drm = card->state;
    lw_card_release(card, &drm->commands);
    if (drm->context)
        CALL(card, amdgpu_cs_ctx_free, drm->context);
    if (drm->device)
        CALL(card, amdgpu_device_deinitialize, drm->device);
    if (drm->file >= 0)
        close(drm->file);
    if (drm->library)
        dlclose(drm->library);
    LW_LIST_FREE(drm->objects);
    free(drm);
}

static lw_status give_address(lw_card *card, lw_card_memory *memory) {
    drm_state *drm = card->state;
    buffer_object *buffer = memory->handle;
    /* The page after it stays unmapped, so that an overrun faults and damages nothing. */
    lw_status status =
        CALL(card, amdgpu_va_range_alloc, drm->device, amdgpu_gpu_va_range_general,
             memory->size + LW_CARD_PAGE, LW_CARD_PAGE, 0, &memory->address, &buffer->range, 0);
    if (status != LW_OK)
        return status;
    int result = drm->call.amdgpu_bo_va_op(buffer->object, 0, memory->size, memory->address, 0,
                                           AMDGPU_VA_OP_MAP);
    buffer->mapped = result == 0;
    return lw_card_called(card, failure(result), "amdgpu_bo_va_op(MAP at 0x%" PRIx64 ")",
                          memory->address);
}

static lw_status allocate(lw_card *card, lw_card_memory *memory) {
    drm_state *drm = card->state;
    struct amdgpu_bo_alloc_request request = {
        .alloc_size = memory->size,
        .phys_alignment = LW_CARD_PAGE,
        .preferred_heap = memory->in_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT,
        .flags = memory->private ? AMDGPU_GEM_CREATE_NO_CPU_ACCESS
                                 : AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED};
    amdgpu_bo_handle object = NULL;
    lw_status status =
        lw_card_called(card, failure(drm->call.amdgpu_bo_alloc(drm->device, &request, &object)),
                       "amdgpu_bo_alloc(%" PRIu64 " bytes of %s for %s)", memory->size,
                       memory->in_vram ? "VRAM" : "GTT", memory->name);
    if (status != LW_OK)
        return status;
    buffer_object *buffer = memory->handle = lw_allocate(1, sizeof *buffer);
    buffer->object = object;
    LW_PUSH(drm->objects, buffer);
    status = CALL(card, amdgpu_bo_export, object, amdgpu_bo_handle_type_kms, &buffer->number);
    if (status == LW_OK)
        status = give_address(card, memory);
    if (status == LW_OK && !memory->private)
        status = CALL(card, amdgpu_bo_cpu_map, object, (void **)&memory->host);
    return status;
}

static void release(lw_card *card, lw_card_memory *memory) {
    drm_state *drm = card->state;
    buffer_object *buffer = memory->handle;
    if (memory->host)
        CALL(card, amdgpu_bo_cpu_unmap, buffer->object);
    if (buffer->mapped)
        lw_card_called(card,
                       failure(drm->call.amdgpu_bo_va_op(buffer->object, 0, memory->size,
                                                         memory->address, 0, AMDGPU_VA_OP_UNMAP)),
                       "amdgpu_bo_va_op(UNMAP %s)", memory->name);
    if (buffer->range)
        CALL(card, amdgpu_va_range_free, buffer->range);
    CALL(card, amdgpu_bo_free, buffer->object);
    size_t index = 0;
    while (drm->objects.items[index] != buffer)
        index++;
    drm->objects.items[index] = drm->objects.items[--drm->objects.count];
    free(buffer);
}

static lw_status begin(lw_card *card, const lw_job *job) {
    drm_state *drm = card->state;
    lw_pm4_dispatch(job, drm->commands.address + TIMES_OFFSET, &drm->stream);
    memcpy(drm->commands.host, drm->stream.items, drm->stream.count * sizeof(uint32_t));
    lw_pm4_trace(card, &drm->stream);
    return LW_OK;
}

/* Every buffer is listed, since a kernel may find a pointer to one inside another. */
static lw_status submit(lw_card *card) {
    drm_state *drm = card->state;
    struct drm_amdgpu_bo_list_entry *entries = lw_allocate(drm->objects.count, sizeof *entries);
    for (size_t i = 0; i < drm->objects.count; i++)
        entries[i].bo_handle = drm->objects.items[i]->number;
    struct drm_amdgpu_bo_list_in list = {.operation = UINT32_MAX,
                                         .list_handle = UINT32_MAX,
                                         .bo_number = (uint32_t)drm->objects.count,
                                         .bo_info_size = sizeof *entries,
                                         .bo_info_ptr = (uintptr_t)entries};
    struct drm_amdgpu_cs_chunk_ib commands = {.va_start = drm->commands.address,
                                              .ib_bytes =
                                                  (uint32_t)(drm->stream.count * sizeof(uint32_t)),
                                              .ip_type = AMDGPU_HW_IP_COMPUTE};
    struct drm_amdgpu_cs_chunk chunks[] = {
        {AMDGPU_CHUNK_ID_BO_HANDLES, sizeof list / 4, (uintptr_t)&list},
        {AMDGPU_CHUNK_ID_IB, sizeof commands / 4, (uintptr_t)&commands},
    };
    int result = drm->call.amdgpu_cs_submit_raw2(drm->device, drm->context, 0, LW_COUNT(chunks),
                                                 chunks, &drm->fence);
    free(entries);
    return lw_card_called(card, failure(result),
                          "amdgpu_cs_submit_raw2(%zu words and %zu buffers to the compute ring)",
                          drm->stream.count, drm->objects.count);
}

static lw_status poll_fence(lw_card *card, bool *done) {
    drm_state *drm = card->state;
    struct amdgpu_cs_fence fence = {
        .context = drm->context, .ip_type = AMDGPU_HW_IP_COMPUTE, .fence = drm->fence};
    uint32_t passed = 0;
    int result = drm->call.amdgpu_cs_query_fence_status(
        &fence, LW_POLL_MILLISECONDS * UINT64_C(1000000), 0, &passed);
    *done = passed;
    if (!result && !passed)
        return LW_OK;
    return lw_card_called(card, failure(result), "amdgpu_cs_query_fence_status(fence %" PRIu64 ")",
                          drm->fence);
}

static lw_status run(lw_card *card, const lw_job *job, uint64_t *nanoseconds) {
    drm_state *drm = card->state;
    uint8_t *times = drm->commands.host + TIMES_OFFSET;
    memset(times, 0, 2 * sizeof(uint64_t));
    lw_status status = submit(card);
    if (status == LW_OK)
        status = lw_card_wait(card, poll_fence);
    if (status != LW_OK)
        return status;
    /* A reset passes the fence too. */
    uint64_t started = lw_load64(times), ended = lw_load64(times + sizeof started);
    if (!ended)
        return lw_card_fail(card, "the driver stopped `%s` before its end; `dmesg` may say why",
                            job->grid->kernel->name);
    *nanoseconds = (ended - started) * 1000000 / drm->clock_khz;
    return LW_OK;
}

static void end(lw_card *card) {
    drm_state *drm = card->state;
    LW_LIST_FREE(drm->stream);
}

static const lw_card_driver driver = {.find = find,
                                      .start = start,
                                      .close = close_card,
                                      .allocate = allocate,
                                      .release = release,
                                      .begin = begin,
                                      .run = run,
                                      .end = end};

const lw_device_kind lw_drm_device = LW_CARD_DEVICE("drm", &driver);
