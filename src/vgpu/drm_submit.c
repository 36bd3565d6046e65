/* Contexts, lists of buffers, and submissions. */
#include "vgpu/drm.h"
#include "vgpu/pm4.h"

typedef struct context {
    uint64_t submitted[AMDGPU_HW_IP_COMPUTE + 1][VGPU_COMPUTE_RINGS];
} context;

typedef struct buffer_list {
    uint32_t count, handles[];
} buffer_list;

vgpu_table vgpu_contexts = {.noun = "context"};
vgpu_table vgpu_buffer_lists = {.noun = "buffer list"};

static int manage_context(void *arguments) {
    union drm_amdgpu_ctx *call = arguments;
    struct drm_amdgpu_ctx_in in = call->in;
    memset(call, 0, sizeof *call);
    if (in.op == AMDGPU_CTX_OP_ALLOC_CTX)
        call->out.alloc.ctx_id = vgpu_table_add(&vgpu_contexts, lw_allocate(1, sizeof(context)));
    else if (!vgpu_table_get(&vgpu_contexts, in.ctx_id))
        return vgpu_table_miss(&vgpu_contexts, in.ctx_id);
    else if (in.op == AMDGPU_CTX_OP_FREE_CTX)
        free(vgpu_table_take(&vgpu_contexts, in.ctx_id));
    else if (in.op != AMDGPU_CTX_OP_QUERY_STATE && in.op != AMDGPU_CTX_OP_QUERY_STATE2)
        return vgpu_refuse(EINVAL, "context operation %u is not supported", in.op);
    return 0;
}

static bool frees_context(const void *arguments) {
    return ((const union drm_amdgpu_ctx *)arguments)->in.op == AMDGPU_CTX_OP_FREE_CTX;
}

static buffer_list *read_list(const struct drm_amdgpu_bo_list_in *in) {
    buffer_list *list = lw_allocate(1 + (size_t)in->bo_number, sizeof(uint32_t));
    for (; list->count < in->bo_number; list->count++)
        list->handles[list->count] =
            lw_load32(vgpu_pointer(in->bo_info_ptr + (uint64_t)list->count * in->bo_info_size));
    return list;
}

static int manage_list(void *arguments) {
    union drm_amdgpu_bo_list *call = arguments;
    uint32_t handle = call->in.list_handle;
    if (call->in.operation == AMDGPU_BO_LIST_OP_CREATE)
        handle = vgpu_table_add(&vgpu_buffer_lists, NULL);
    else if (!vgpu_table_get(&vgpu_buffer_lists, handle))
        return vgpu_table_miss(&vgpu_buffer_lists, handle);
    free(vgpu_table_take(&vgpu_buffer_lists, handle));
    if (call->in.operation != AMDGPU_BO_LIST_OP_DESTROY)
        vgpu_buffer_lists.slots.items[handle - 1] = read_list(&call->in);
    call->out.list_handle = handle;
    return 0;
}

static bool frees_list(const void *arguments) {
    return ((const union drm_amdgpu_bo_list *)arguments)->in.operation == AMDGPU_BO_LIST_OP_DESTROY;
}

/* The driver may move a buffer out of the GPU's reach unless the submission lists it. */
static void evict_buffers(vgpu_space *space) {
    for (size_t i = 0; i < space->count; i++) {
        const vgpu_gem *buffer = vgpu_table_get(&vgpu_gems, space->items[i].buffer);
        space->items[i].evicted = !(buffer->made.domain_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID);
    }
}

static int admit_buffers(vgpu_space *space, const buffer_list *list) {
    for (uint32_t k = 0; k < list->count; k++) {
        if (!vgpu_table_get(&vgpu_gems, list->handles[k]))
            return vgpu_table_miss(&vgpu_gems, list->handles[k]);
        for (size_t i = 0; i < space->count; i++)
            if (space->items[i].buffer == list->handles[k])
                space->items[i].evicted = false;
    }
    return 0;
}

/* NULL if there is no such context or ring. */
static uint64_t *ring_counter(uint32_t context_id, uint32_t type, uint32_t ring) {
    context *owner = vgpu_table_get(&vgpu_contexts, context_id);
    uint32_t rings = type == AMDGPU_HW_IP_COMPUTE ? VGPU_COMPUTE_RINGS : type == AMDGPU_HW_IP_GFX;
    if (owner && ring < rings)
        return &owner->submitted[type][ring];
    vgpu_refuse(EINVAL, "there is no context %u with a ring %u of type %u", context_id, ring, type);
    return NULL;
}

typedef struct submission {
    struct drm_amdgpu_cs_in in;
    vgpu_space space; /* a copy, since another thread may submit while this one waits */
    LW_LIST(struct drm_amdgpu_cs_chunk_ib) commands;
    LW_LIST(struct drm_amdgpu_cs_chunk_syncobj) signals;
    struct drm_amdgpu_cs_chunk_fence fence;
} submission;

static int read_commands(submission *s, const struct drm_amdgpu_cs_chunk_ib *commands) {
    if (commands->va_start % VGPU_COMMAND_ALIGNMENT || commands->ib_bytes % VGPU_COMMAND_ALIGNMENT)
        vgpu_fail(LW_KERNEL_ERROR,
                  "the command buffer of %u bytes at 0x%llx is not aligned and padded to %u",
                  commands->ib_bytes, commands->va_start, VGPU_COMMAND_ALIGNMENT);
    LW_PUSH(s->commands, *commands);
    return ring_counter(s->in.ctx_id, commands->ip_type, commands->ring) ? 0 : EINVAL;
}

static int read_fence(submission *s, const struct drm_amdgpu_cs_chunk_fence *fence) {
    const vgpu_gem *buffer = vgpu_table_get(&vgpu_gems, fence->handle);
    if (!buffer || fence->offset % 8 || fence->offset >= buffer->pages.size)
        return vgpu_refuse(EINVAL, "the fence is at no aligned place in a buffer");
    s->fence = *fence;
    return 0;
}

static int read_sync_points(submission *s, const struct drm_amdgpu_cs_chunk *chunk, bool timeline,
                            bool signals) {
    size_t size = timeline ? sizeof(struct drm_amdgpu_cs_chunk_syncobj) : sizeof(uint32_t);
    int error = 0;
    for (size_t at = 0; at + size <= chunk->length_dw * sizeof(uint32_t) && !error; at += size) {
        struct drm_amdgpu_cs_chunk_syncobj sync = {0};
        memcpy(&sync, vgpu_pointer(chunk->chunk_data + at), size);
        if (!vgpu_table_get(&vgpu_syncobjs, sync.handle))
            error = vgpu_table_miss(&vgpu_syncobjs, sync.handle);
        else if (signals)
            LW_PUSH(s->signals, sync);
        else
            error = vgpu_syncobj_await(sync.handle, sync.point,
                                       sync.flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT);
    }
    return error;
}

static int read_buffers(submission *s, const struct drm_amdgpu_bo_list_in *in) {
    buffer_list *list = read_list(in);
    int error = admit_buffers(&s->space, list);
    free(list);
    return error;
}

static int read_chunk(submission *s, const struct drm_amdgpu_cs_chunk *chunk) {
    const void *data = vgpu_pointer(chunk->chunk_data);
    switch (chunk->chunk_id) {
    case AMDGPU_CHUNK_ID_IB: return read_commands(s, data);
    case AMDGPU_CHUNK_ID_FENCE: return read_fence(s, data);
    case AMDGPU_CHUNK_ID_BO_HANDLES: return read_buffers(s, data);
    case AMDGPU_CHUNK_ID_SYNCOBJ_IN: return read_sync_points(s, chunk, false, false);
    case AMDGPU_CHUNK_ID_SYNCOBJ_OUT: return read_sync_points(s, chunk, false, true);
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT: return read_sync_points(s, chunk, true, false);
    case AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL: return read_sync_points(s, chunk, true, true);
    case AMDGPU_CHUNK_ID_DEPENDENCIES:
    case AMDGPU_CHUNK_ID_SCHEDULED_DEPENDENCIES: return 0;
    default: return vgpu_refuse(EINVAL, "a submission has the unknown chunk %u", chunk->chunk_id);
    }
}

static int read_submission(submission *s) {
    for (size_t i = 0; i < vgpu_drm_space.count; i++)
        LW_PUSH(s->space, vgpu_drm_space.items[i]);
    evict_buffers(&s->space);
    const buffer_list *list = vgpu_table_get(&vgpu_buffer_lists, s->in.bo_list_handle);
    if (s->in.bo_list_handle && !list)
        return vgpu_table_miss(&vgpu_buffer_lists, s->in.bo_list_handle);
    int error = list ? admit_buffers(&s->space, list) : 0;
    const uint64_t *chunks = vgpu_pointer(s->in.chunks);
    for (uint32_t i = 0; i < s->in.num_chunks && !error; i++)
        error = read_chunk(s, vgpu_pointer(chunks[i]));
    return error;
}

/* Returns its sequence number. */
static uint64_t run_submission(const submission *s) {
    const struct drm_amdgpu_cs_chunk_ib *last = &LW_LAST(s->commands);
    uint64_t number = ++*ring_counter(s->in.ctx_id, last->ip_type, last->ring);
    vgpu_processor cp = {.space = &s->space, .graphics = last->ip_type == AMDGPU_HW_IP_GFX};
    for (size_t i = 0; i < s->commands.count; i++)
        vgpu_pm4_run(&cp, s->commands.items[i].va_start, s->commands.items[i].ib_bytes / 4);
    const vgpu_gem *fence = vgpu_table_get(&vgpu_gems, s->fence.handle);
    if (fence)
        lw_store64(fence->pages.host + s->fence.offset, number);
    for (size_t i = 0; i < s->signals.count; i++)
        vgpu_syncobj_signal(s->signals.items[i].handle, s->signals.items[i].point);
    return number;
}

static int submit(void *arguments) {
    union drm_amdgpu_cs *call = arguments;
    submission s = {.in = call->in};
    int error = read_submission(&s);
    if (!error && s.commands.count)
        call->out.handle = run_submission(&s);
    else if (!error)
        error = vgpu_refuse(EINVAL, "a submission has no commands");
    LW_LIST_FREE(s.space);
    LW_LIST_FREE(s.commands);
    LW_LIST_FREE(s.signals);
    return error;
}

static int wait_for_submission(void *arguments) {
    union drm_amdgpu_wait_cs *call = arguments;
    const uint64_t *submitted = ring_counter(call->in.ctx_id, call->in.ip_type, call->in.ring);
    if (!submitted)
        return EINVAL;
    if (call->in.handle > *submitted && call->in.handle != UINT64_MAX)
        return vgpu_refuse(EINVAL, "there has been no submission %llu", call->in.handle);
    call->out.status = 0;
    return 0;
}

const vgpu_call vgpu_drm_submit_calls[] = {
    {DRM_IOCTL_AMDGPU_CTX, "CTX", manage_context, frees_context},
    {DRM_IOCTL_AMDGPU_BO_LIST, "BO_LIST", manage_list, frees_list},
    {DRM_IOCTL_AMDGPU_CS, "CS", submit, NULL},
    {DRM_IOCTL_AMDGPU_WAIT_CS, "WAIT_CS", wait_for_submission, NULL},
    {0},
};
