/* Buffers and their addresses. */
#include "vgpu/drm.h"

vgpu_space vgpu_drm_space;
vgpu_table vgpu_gems = {.noun = "buffer"};

static uint32_t add_buffer(vgpu_gem buffer) {
    vgpu_gem *copy = lw_allocate(1, sizeof *copy);
    *copy = buffer;
    return vgpu_table_add(&vgpu_gems, copy);
}

static int create_buffer(void *arguments) {
    union drm_amdgpu_gem_create *call = arguments;
    vgpu_gem buffer = {.made = call->in};
    if (buffer.made.domains & ~(uint64_t)AMDGPU_GEM_DOMAIN_MASK)
        return vgpu_refuse(EINVAL, "there is no memory domain 0x%llx", buffer.made.domains);
    int error = vgpu_pages_create(buffer.made.bo_size, &buffer.pages);
    if (!error)
        call->out = (struct drm_amdgpu_gem_create_out){.handle = add_buffer(buffer)};
    return error;
}

static int borrow_buffer(void *arguments) {
    struct drm_amdgpu_gem_userptr *call = arguments;
    vgpu_gem buffer = {.made = {.bo_size = call->size, .domains = AMDGPU_GEM_DOMAIN_GTT}};
    int error = vgpu_pages_borrow(call->addr, call->size, &buffer.pages);
    if (!error)
        call->handle = add_buffer(buffer);
    return error;
}

static int close_buffer(void *arguments) {
    const struct drm_gem_close *call = arguments;
    vgpu_gem *buffer = vgpu_table_take(&vgpu_gems, call->handle);
    if (!buffer)
        return vgpu_table_miss(&vgpu_gems, call->handle);
    vgpu_space_unmap_buffer(&vgpu_drm_space, call->handle);
    vgpu_pages_destroy(&buffer->pages);
    free(buffer);
    return 0;
}

static int find_mmap_offset(void *arguments) {
    union drm_amdgpu_gem_mmap *call = arguments;
    const vgpu_gem *buffer = vgpu_table_get(&vgpu_gems, call->in.handle);
    if (!buffer)
        return vgpu_table_miss(&vgpu_gems, call->in.handle);
    if (!buffer->pages.offset || buffer->made.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)
        return vgpu_refuse(EPERM, "buffer %u was not made for the host to map", call->in.handle);
    call->out.addr_ptr = buffer->pages.offset;
    return 0;
}

static int wait_for_buffer(void *arguments) {
    union drm_amdgpu_gem_wait_idle *call = arguments;
    if (!vgpu_table_get(&vgpu_gems, call->in.handle))
        return vgpu_table_miss(&vgpu_gems, call->in.handle);
    call->out = (struct drm_amdgpu_gem_wait_idle_out){0};
    return 0;
}

static int map_buffer(const struct drm_amdgpu_gem_va *call, const vgpu_gem *buffer) {
    if (call->offset_in_bo % VGPU_PAGE || call->offset_in_bo > buffer->pages.size ||
        call->map_size > buffer->pages.size - call->offset_in_bo)
        return vgpu_refuse(EINVAL, "buffer %u has no %llu bytes of pages at offset %llu",
                           call->handle, call->map_size, call->offset_in_bo);
    if ((call->va_address >> 47) % 0x1ffff)
        return vgpu_refuse(EINVAL, "0x%llx is in neither half of the addresses", call->va_address);
    return vgpu_space_map(&vgpu_drm_space,
                          (vgpu_mapping){.address = call->va_address,
                                         .size = call->map_size,
                                         .host = buffer->pages.host + call->offset_in_bo,
                                         .buffer = call->handle,
                                         .writable = call->flags & AMDGPU_VM_PAGE_WRITEABLE,
                                         .executable = call->flags & AMDGPU_VM_PAGE_EXECUTABLE});
}

static int change_address(void *arguments) {
    const struct drm_amdgpu_gem_va *call = arguments;
    if (call->operation < AMDGPU_VA_OP_MAP || call->operation > AMDGPU_VA_OP_REPLACE)
        return vgpu_refuse(EINVAL, "there is no address operation %u", call->operation);
    if (call->operation >= AMDGPU_VA_OP_CLEAR)
        vgpu_space_clear(&vgpu_drm_space, call->va_address, call->map_size);
    /* The holes of a sparse resource stay unmapped, so that touching one is a fault. */
    if (call->operation == AMDGPU_VA_OP_CLEAR || call->flags & AMDGPU_VM_PAGE_PRT)
        return 0;
    const vgpu_gem *buffer = vgpu_table_get(&vgpu_gems, call->handle);
    if (!buffer)
        return vgpu_table_miss(&vgpu_gems, call->handle);
    if (call->operation != AMDGPU_VA_OP_UNMAP)
        return map_buffer(call, buffer);
    const vgpu_mapping *mapping = vgpu_space_find(&vgpu_drm_space, call->va_address);
    if (!mapping || mapping->buffer != call->handle ||
        mapping->address != vgpu_address(call->va_address))
        return vgpu_refuse(ENOENT, "buffer %u is not mapped at 0x%llx", call->handle,
                           call->va_address);
    vgpu_space_unmap(&vgpu_drm_space, mapping);
    return 0;
}

static bool unmaps(const void *arguments) {
    return ((const struct drm_amdgpu_gem_va *)arguments)->operation == AMDGPU_VA_OP_UNMAP;
}

static const vgpu_call buffer_calls[] = {
    {DRM_IOCTL_AMDGPU_GEM_CREATE, "GEM_CREATE", create_buffer, NULL},
    {DRM_IOCTL_AMDGPU_GEM_USERPTR, "GEM_USERPTR", borrow_buffer, NULL},
    {DRM_IOCTL_GEM_CLOSE, "GEM_CLOSE", close_buffer, vgpu_always},
    {DRM_IOCTL_AMDGPU_GEM_MMAP, "GEM_MMAP", find_mmap_offset, NULL},
    {DRM_IOCTL_AMDGPU_GEM_WAIT_IDLE, "GEM_WAIT_IDLE", wait_for_buffer, NULL},
    {DRM_IOCTL_AMDGPU_GEM_VA, "GEM_VA", change_address, unmaps},
    {0},
};

const vgpu_driver vgpu_drm = {
    .name = "drm",
    .node = VGPU_RENDER_NODE,
    .major = 226,
    .minor = 128,
    .calls = (const vgpu_call *const[]){buffer_calls, vgpu_drm_info_calls, vgpu_drm_submit_calls,
                                        vgpu_drm_sync_calls, NULL},
    .tables = (const vgpu_table *const[]){&vgpu_gems, &vgpu_contexts, &vgpu_buffer_lists,
                                          &vgpu_syncobjs, NULL},
};
