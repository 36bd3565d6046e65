/* The process, and its memory. */
#include "vgpu/kfd.h"

#include "lane/ir.h"

/* Version 1.13 has this call, and older headers lack it. */
typedef struct runtime_enable {
    uint64_t code_objects;
    uint32_t mode, capabilities;
} runtime_enable;

#define RUNTIME_ENABLE AMDKFD_IOWR(0x25, runtime_enable)
#define WRITABLE (1U << 31) /* the header shifts into the sign bit */
enum { MINOR_VERSION = 13 };

typedef struct allocation {
    vgpu_pages pages;
    uint64_t address;
    uint32_t flags;
    bool mapped;
} allocation;

vgpu_space vgpu_kfd_space;
static vgpu_table allocations = {.noun = "buffer"};
static bool has_address_space;
static struct {
    uint32_t handle;
    allocation *buffer;
} event_page;

int vgpu_kfd_check_gpu(uint32_t id) {
    if (id != VGPU_KFD_ID)
        return vgpu_refuse(EINVAL, "there is no GPU with the id %u", id);
    return has_address_space ? 0 : vgpu_refuse(ENODEV, "ACQUIRE_VM must come first");
}

static int get_version(void *arguments) {
    *(struct kfd_ioctl_get_version_args *)arguments =
        (struct kfd_ioctl_get_version_args){KFD_IOCTL_MAJOR_VERSION, MINOR_VERSION};
    return 0;
}

static int get_clocks(void *arguments) {
    struct kfd_ioctl_get_clock_counters_args *call = arguments;
    call->gpu_clock_counter = vgpu_ticks();
    call->cpu_clock_counter = call->system_clock_counter = vgpu_now();
    call->system_clock_freq = 1000 * VGPU_MILLISECOND;
    return 0;
}

static int get_apertures(void *arguments) {
    struct kfd_ioctl_get_process_apertures_new_args *call = arguments;
    uint64_t shared = (uint64_t)LW_SHARED_APERTURE << 32;
    uint64_t private = (uint64_t)LW_PRIVATE_APERTURE << 32;
    struct kfd_process_device_apertures apertures = {.lds_base = shared,
                                                     .lds_limit = shared + UINT32_MAX,
                                                     .scratch_base = private,
                                                     .scratch_limit = private + UINT32_MAX,
                                                     .gpuvm_base = 4 * (uint64_t)VGPU_PAGE,
                                                     .gpuvm_limit = lw_low_bits(47),
                                                     .gpu_id = VGPU_KFD_ID};
    if (call->num_of_nodes)
        memcpy(vgpu_pointer(call->kfd_process_device_apertures_ptr), &apertures, sizeof apertures);
    call->num_of_nodes = 1;
    return 0;
}

static int acquire_address_space(void *arguments) {
    has_address_space = true;
    return vgpu_kfd_check_gpu(((struct kfd_ioctl_acquire_vm_args *)arguments)->gpu_id);
}

/* A handle has the GPU's id above the buffer's number. */
static allocation *find_allocation(uint64_t handle) {
    uint32_t number = handle >> 32 == VGPU_KFD_ID ? (uint32_t)handle : 0;
    allocation *buffer =
        number == event_page.handle ? event_page.buffer : vgpu_table_get(&allocations, number);
    if (!buffer)
        vgpu_table_miss(&allocations, (uint32_t)handle);
    return buffer;
}

int vgpu_kfd_keep_event_page(uint64_t handle) {
    const allocation *buffer = find_allocation(handle);
    if (!buffer || event_page.buffer || buffer->pages.size < KFD_SIGNAL_EVENT_LIMIT * 8ULL)
        return vgpu_refuse(EINVAL, "a process has one event page, of 8 bytes for each event");
    event_page.handle = (uint32_t)handle;
    event_page.buffer = vgpu_table_take(&allocations, event_page.handle);
    return 0;
}

static int allocate(void *arguments) {
    struct kfd_ioctl_alloc_memory_of_gpu_args *call = arguments;
    const uint32_t kinds = KFD_IOC_ALLOC_MEM_FLAGS_VRAM | KFD_IOC_ALLOC_MEM_FLAGS_GTT |
                           KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL |
                           KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP;
    allocation made = {.address = call->va_addr, .flags = call->flags};
    int error = vgpu_kfd_check_gpu(call->gpu_id);
    if (!error && !(call->flags & kinds))
        error = vgpu_refuse(EINVAL, "the flags 0x%x name no kind of memory", call->flags);
    if (!error)
        error = call->flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR
                    ? vgpu_pages_borrow(call->mmap_offset, call->size, &made.pages)
                    : vgpu_pages_create(call->size, &made.pages);
    if (error)
        return error;
    allocation *buffer = lw_allocate(1, sizeof *buffer);
    *buffer = made;
    call->handle = (uint64_t)VGPU_KFD_ID << 32 | vgpu_table_add(&allocations, buffer);
    call->mmap_offset = made.pages.offset;
    return 0;
}

static int release(void *arguments) {
    const struct kfd_ioctl_free_memory_of_gpu_args *call = arguments;
    allocation *buffer = find_allocation(call->handle);
    if (!buffer)
        return EINVAL;
    if (buffer == event_page.buffer)
        return EPERM;
    if (buffer->mapped)
        return vgpu_refuse(EBUSY, "buffer %u is still mapped", (uint32_t)call->handle);
    vgpu_pages_destroy(&buffer->pages);
    free(vgpu_table_take(&allocations, (uint32_t)call->handle));
    return 0;
}

static int check_gpus(uint64_t ids, uint32_t count) {
    int error = count ? 0 : vgpu_refuse(EINVAL, "the call names no GPU");
    for (uint32_t i = 0; i < count && !error; i++)
        error = vgpu_kfd_check_gpu(((const uint32_t *)vgpu_pointer(ids))[i]);
    return error;
}

static int map(void *arguments) {
    struct kfd_ioctl_map_memory_to_gpu_args *call = arguments;
    allocation *buffer = find_allocation(call->handle);
    int error = buffer ? check_gpus(call->device_ids_array_ptr, call->n_devices) : EINVAL;
    if (!error && !buffer->mapped)
        error = vgpu_space_map(
            &vgpu_kfd_space,
            (vgpu_mapping){.address = buffer->address,
                           .size = buffer->pages.size,
                           .host = buffer->pages.host,
                           .buffer = (uint32_t)call->handle,
                           .writable = buffer->flags & WRITABLE,
                           .executable = buffer->flags & KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE});
    if (error)
        return error;
    buffer->mapped = true;
    call->n_success = call->n_devices;
    return 0;
}

static int unmap(void *arguments) {
    struct kfd_ioctl_unmap_memory_from_gpu_args *call = arguments;
    allocation *buffer = find_allocation(call->handle);
    int error = buffer ? check_gpus(call->device_ids_array_ptr, call->n_devices) : EINVAL;
    if (error)
        return error;
    vgpu_space_unmap_buffer(&vgpu_kfd_space, (uint32_t)call->handle);
    buffer->mapped = false;
    call->n_success = call->n_devices;
    return 0;
}

static int get_available_memory(void *arguments) {
    struct kfd_ioctl_get_available_memory_args *call = arguments;
    call->available = vgpu_bytes_left();
    return vgpu_kfd_check_gpu(call->gpu_id);
}

/* RDNA has no tables of tiling modes. */
static int get_tiling(void *arguments) {
    struct kfd_ioctl_get_tile_config_args *call = arguments;
    call->num_tile_configs = call->num_macro_tile_configs = call->num_banks = call->num_ranks = 0;
    call->gb_addr_config = VGPU_ADDRESS_CONFIG;
    return vgpu_kfd_check_gpu(call->gpu_id);
}

/* Memory is always coherent here, and the emulator has scratch of its own. */
static int set_memory_policy(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_set_memory_policy_args *)arguments)->gpu_id;
    return id == VGPU_KFD_ID ? 0 : vgpu_kfd_check_gpu(id);
}

static int set_scratch_base(void *arguments) {
    return vgpu_kfd_check_gpu(((struct kfd_ioctl_set_scratch_backing_va_args *)arguments)->gpu_id);
}

vgpu_trap_handler vgpu_kfd_trap_handler;

static int set_trap_handler(void *arguments) {
    const struct kfd_ioctl_set_trap_handler_args *call = arguments;
    int error = vgpu_kfd_check_gpu(call->gpu_id);
    if (!error)
        vgpu_kfd_trap_handler = (vgpu_trap_handler){call->tba_addr, call->tma_addr};
    return error;
}

static bool removes_trap_handler(const void *arguments) {
    return !((const struct kfd_ioctl_set_trap_handler_args *)arguments)->tba_addr;
}

/* RDNA3 cannot retry an access after a page fault. A negative mode only asks. */
static int set_retry_mode(void *arguments) {
    struct kfd_ioctl_set_xnack_mode_args *call = arguments;
    if (call->xnack_enabled > 0)
        return EPERM;
    call->xnack_enabled = 0;
    return 0;
}

static int enable_runtime(void *arguments) {
    runtime_enable *call = arguments;
    vgpu_watch_code_objects(call->mode & 1 ? call->code_objects : 0);
    call->capabilities = 0;
    return 0;
}

/* Runtimes try it, and then lend their pages with ALLOC_MEMORY_OF_GPU instead. */
static int share_all_memory(void *arguments) {
    (void)arguments;
    return EPERM;
}

static const vgpu_call process_calls[] = {
    {AMDKFD_IOC_GET_VERSION, "GET_VERSION", get_version, NULL},
    {AMDKFD_IOC_GET_CLOCK_COUNTERS, "GET_CLOCK_COUNTERS", get_clocks, NULL},
    {AMDKFD_IOC_GET_PROCESS_APERTURES_NEW, "GET_PROCESS_APERTURES_NEW", get_apertures, NULL},
    {AMDKFD_IOC_ACQUIRE_VM, "ACQUIRE_VM", acquire_address_space, NULL},
    {AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, "ALLOC_MEMORY_OF_GPU", allocate, NULL},
    {AMDKFD_IOC_FREE_MEMORY_OF_GPU, "FREE_MEMORY_OF_GPU", release, vgpu_always},
    {AMDKFD_IOC_MAP_MEMORY_TO_GPU, "MAP_MEMORY_TO_GPU", map, NULL},
    {AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, "UNMAP_MEMORY_FROM_GPU", unmap, vgpu_always},
    {AMDKFD_IOC_AVAILABLE_MEMORY, "AVAILABLE_MEMORY", get_available_memory, NULL},
    {AMDKFD_IOC_GET_TILE_CONFIG, "GET_TILE_CONFIG", get_tiling, NULL},
    {AMDKFD_IOC_SET_MEMORY_POLICY, "SET_MEMORY_POLICY", set_memory_policy, NULL},
    {AMDKFD_IOC_SET_SCRATCH_BACKING_VA, "SET_SCRATCH_BACKING_VA", set_scratch_base, NULL},
    {AMDKFD_IOC_SET_TRAP_HANDLER, "SET_TRAP_HANDLER", set_trap_handler, removes_trap_handler},
    {AMDKFD_IOC_SET_XNACK_MODE, "SET_XNACK_MODE", set_retry_mode, NULL},
    {AMDKFD_IOC_SVM, "SVM", share_all_memory, NULL},
    {RUNTIME_ENABLE, "RUNTIME_ENABLE", enable_runtime, NULL},
    {0},
};

const vgpu_driver vgpu_kfd = {
    .name = "kfd",
    .node = VGPU_KFD_NODE,
    .major = 235,
    .calls =
        (const vgpu_call *const[]){process_calls, vgpu_kfd_queue_calls, vgpu_kfd_event_calls, NULL},
    .tables = (const vgpu_table *const[]){&allocations, &vgpu_queues, &vgpu_events, NULL},
};
