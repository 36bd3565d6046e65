/* Sync objects. */
#include "vgpu/drm.h"

typedef struct syncobj {
    bool signalled;
    uint64_t point; /* the latest on its timeline */
} syncobj;

vgpu_table vgpu_syncobjs = {.noun = "sync object"};

int vgpu_syncobj_signal(uint32_t handle, uint64_t point) {
    syncobj *object = vgpu_table_get(&vgpu_syncobjs, handle);
    if (!object)
        return vgpu_table_miss(&vgpu_syncobjs, handle);
    *object = (syncobj){true, point ? LW_MAX(object->point, point) : 0};
    vgpu_announce();
    return 0;
}

/* ETIME if the point has not been reached. */
static int test(uint32_t handle, uint64_t point) {
    const syncobj *object = vgpu_table_get(&vgpu_syncobjs, handle);
    if (!object)
        return vgpu_table_miss(&vgpu_syncobjs, handle);
    return object->signalled && object->point >= point ? 0 : ETIME;
}

int vgpu_syncobj_await(uint32_t handle, uint64_t point, bool until_submitted) {
    uint64_t deadline = until_submitted ? vgpu_now() + 5000 * VGPU_MILLISECOND : 0;
    int error = test(handle, point);
    while (error == ETIME && vgpu_wait(deadline))
        error = test(handle, point);
    return error == ETIME && !until_submitted
               ? vgpu_refuse(EINVAL, "nothing has been submitted to signal sync object %u", handle)
               : error;
}

static int create(void *arguments) {
    struct drm_syncobj_create *call = arguments;
    syncobj *object = lw_allocate(1, sizeof *object);
    object->signalled = call->flags & DRM_SYNCOBJ_CREATE_SIGNALED;
    call->handle = vgpu_table_add(&vgpu_syncobjs, object);
    return 0;
}

static int destroy(void *arguments) {
    const struct drm_syncobj_destroy *call = arguments;
    syncobj *object = vgpu_table_take(&vgpu_syncobjs, call->handle);
    int error = object ? 0 : vgpu_table_miss(&vgpu_syncobjs, call->handle);
    free(object);
    return error;
}

static int test_many(struct drm_syncobj_timeline_wait *call) {
    const uint32_t *handles = vgpu_pointer(call->handles);
    const uint64_t *points = vgpu_pointer(call->points);
    uint32_t reached = 0;
    for (uint32_t i = 0; i < call->count_handles; i++) {
        int error = test(handles[i], points ? points[i] : 0);
        if (error == ETIME && !(call->flags & (DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT |
                                               DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE)))
            return EINVAL;
        if (error && error != ETIME)
            return error;
        if (!error && !reached++)
            call->first_signaled = i;
    }
    uint32_t needed = call->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL ? call->count_handles : 1;
    return reached >= needed ? 0 : ETIME;
}

static int wait_for_points(void *arguments) {
    struct drm_syncobj_timeline_wait *call = arguments;
    int error = call->count_handles ? test_many(call) : EINVAL;
    while (error == ETIME && vgpu_wait((uint64_t)LW_MAX(call->timeout_nsec, 0)))
        error = test_many(call);
    return error;
}

static int wait_for_signals(void *arguments) {
    struct drm_syncobj_wait *call = arguments;
    struct drm_syncobj_timeline_wait general = {.handles = call->handles,
                                                .timeout_nsec = call->timeout_nsec,
                                                .count_handles = call->count_handles,
                                                .flags = call->flags};
    int error = wait_for_points(&general);
    call->first_signaled = general.first_signaled;
    return error;
}

static int reset(void *arguments) {
    const struct drm_syncobj_array *call = arguments;
    const uint32_t *handles = vgpu_pointer(call->handles);
    for (uint32_t i = 0; i < call->count_handles; i++) {
        syncobj *object = vgpu_table_get(&vgpu_syncobjs, handles[i]);
        if (!object)
            return vgpu_table_miss(&vgpu_syncobjs, handles[i]);
        *object = (syncobj){0};
    }
    return 0;
}

static int signal_points(void *arguments) {
    const struct drm_syncobj_timeline_array *call = arguments;
    const uint32_t *handles = vgpu_pointer(call->handles);
    const uint64_t *points = vgpu_pointer(call->points);
    int error = 0;
    for (uint32_t i = 0; i < call->count_handles && !error; i++)
        error = vgpu_syncobj_signal(handles[i], points ? points[i] : 0);
    return error;
}

static int signal_all(void *arguments) {
    const struct drm_syncobj_array *call = arguments;
    return signal_points(&(struct drm_syncobj_timeline_array){
        .handles = call->handles, .count_handles = call->count_handles});
}

static int query(void *arguments) {
    const struct drm_syncobj_timeline_array *call = arguments;
    const uint32_t *handles = vgpu_pointer(call->handles);
    uint64_t *points = vgpu_pointer(call->points);
    for (uint32_t i = 0; i < call->count_handles; i++) {
        const syncobj *object = vgpu_table_get(&vgpu_syncobjs, handles[i]);
        if (!object)
            return vgpu_table_miss(&vgpu_syncobjs, handles[i]);
        points[i] = object->point;
    }
    return 0;
}

static int transfer(void *arguments) {
    const struct drm_syncobj_transfer *call = arguments;
    int error = vgpu_syncobj_await(call->src_handle, call->src_point,
                                   call->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT);
    return error ? error : vgpu_syncobj_signal(call->dst_handle, call->dst_point);
}

const vgpu_call vgpu_drm_sync_calls[] = {
    {DRM_IOCTL_SYNCOBJ_CREATE, "SYNCOBJ_CREATE", create, NULL},
    {DRM_IOCTL_SYNCOBJ_DESTROY, "SYNCOBJ_DESTROY", destroy, vgpu_always},
    {DRM_IOCTL_SYNCOBJ_WAIT, "SYNCOBJ_WAIT", wait_for_signals, NULL},
    {DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, "SYNCOBJ_TIMELINE_WAIT", wait_for_points, NULL},
    {DRM_IOCTL_SYNCOBJ_RESET, "SYNCOBJ_RESET", reset, NULL},
    {DRM_IOCTL_SYNCOBJ_SIGNAL, "SYNCOBJ_SIGNAL", signal_all, NULL},
    {DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, "SYNCOBJ_TIMELINE_SIGNAL", signal_points, NULL},
    {DRM_IOCTL_SYNCOBJ_QUERY, "SYNCOBJ_QUERY", query, NULL},
    {DRM_IOCTL_SYNCOBJ_TRANSFER, "SYNCOBJ_TRANSFER", transfer, NULL},
    {0},
};
