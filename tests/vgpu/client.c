#include "vgpu/client.h"

#include <amdgpu_drm.h>
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/bytes.h"
#include "device/amd/protocol.h"
#include "vgpu/contract.h"

enum { PAGE = 4096, BUFFERS = 5, DOORBELL_PAGES = 2 * PAGE };

#define CALL(file, request, arguments) require(ioctl(file, request, arguments) == 0, #request)

static int render, kfd;
static uint8_t *pages[BUFFERS];

static void require(bool worked, const char *what) {
    if (!worked) {
        perror(what);
        _exit(2);
    }
}

static uint64_t address_of(unsigned buffer) {
    return (buffer + 1ULL) * CODE;
}

static void *host(uint32_t address) {
    return pages[address / CODE - 1] + address % CODE;
}

static uint8_t *map(int file, uint64_t offset, size_t size) {
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    require(mapped != MAP_FAILED, "mmap");
    return mapped;
}

static uint32_t load(const char *path, uint32_t address) {
    FILE *file = fopen(path, "rb");
    require(file, path);
    size_t size = fread(host(address), 1, PAGE, file);
    fclose(file);
    return (uint32_t)size;
}

/* Returns the size of the commands. */
static uint32_t fill_buffers(void) {
    for (uint32_t i = 0; i < PAGE / 4; i++)
        lw_store32(host(DATA + 4 * i), i);
    lw_store64(host(ARGUMENTS), DATA);
    load("code.bin", CODE);
    return load("commands.bin", COMMANDS);
}

static uint32_t create_drm_buffer(unsigned which) {
    union drm_amdgpu_gem_create made = {.in = {.bo_size = PAGE, .domains = AMDGPU_GEM_DOMAIN_GTT}};
    CALL(render, DRM_IOCTL_AMDGPU_GEM_CREATE, &made);
    struct drm_amdgpu_gem_va place = {
        .handle = made.out.handle,
        .operation = AMDGPU_VA_OP_MAP,
        .flags = AMDGPU_VM_PAGE_READABLE |
                 (address_of(which) == CODE ? AMDGPU_VM_PAGE_EXECUTABLE : AMDGPU_VM_PAGE_WRITEABLE),
        .va_address = address_of(which),
        .map_size = PAGE};
    CALL(render, DRM_IOCTL_AMDGPU_GEM_VA, &place);
    union drm_amdgpu_gem_mmap offset = {.in.handle = made.out.handle};
    CALL(render, DRM_IOCTL_AMDGPU_GEM_MMAP, &offset);
    pages[which] = map(render, offset.out.addr_ptr, PAGE);
    return made.out.handle;
}

static void print_data(void) {
    for (uint32_t i = 0; i < 8; i++)
        printf("%u%c", lw_load32(host(DATA + 4 * i)), i < 7 ? ' ' : '\n');
}

static void run_pm4(bool tidy) {
    struct drm_amdgpu_bo_list_entry buffers[BUFFERS] = {0};
    for (unsigned i = 0; i < BUFFERS; i++)
        buffers[i].bo_handle = create_drm_buffer(i);
    union drm_amdgpu_ctx context = {.in.op = AMDGPU_CTX_OP_ALLOC_CTX};
    CALL(render, DRM_IOCTL_AMDGPU_CTX, &context);
    uint32_t id = context.out.alloc.ctx_id;

    struct drm_amdgpu_bo_list_in list = {.bo_number = BUFFERS - 1,
                                         .bo_info_size = sizeof *buffers,
                                         .bo_info_ptr = (uintptr_t)buffers};
    struct drm_amdgpu_cs_chunk_ib commands = {
        .va_start = COMMANDS, .ib_bytes = fill_buffers(), .ip_type = AMDGPU_HW_IP_COMPUTE};
    struct drm_amdgpu_cs_chunk chunks[] = {
        {AMDGPU_CHUNK_ID_BO_HANDLES, sizeof list / 4, (uintptr_t)&list},
        {AMDGPU_CHUNK_ID_IB, sizeof commands / 4, (uintptr_t)&commands}};
    uint64_t pointers[] = {(uintptr_t)&chunks[0], (uintptr_t)&chunks[1]};
    union drm_amdgpu_cs job = {
        .in = {.ctx_id = id, .num_chunks = 2, .chunks = (uintptr_t)pointers}};
    CALL(render, DRM_IOCTL_AMDGPU_CS, &job);
    union drm_amdgpu_wait_cs wait = {
        .in = {.handle = job.out.handle, .ip_type = AMDGPU_HW_IP_COMPUTE, .ctx_id = id}};
    CALL(render, DRM_IOCTL_AMDGPU_WAIT_CS, &wait);
    print_data();

    context.in = (struct drm_amdgpu_ctx_in){.op = AMDGPU_CTX_OP_FREE_CTX, .ctx_id = id};
    CALL(render, DRM_IOCTL_AMDGPU_CTX, &context);
    for (unsigned i = 0; tidy && i < BUFFERS; i++)
        CALL(render, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){.handle = buffers[i].bo_handle});
}

static void create_kfd_buffer(unsigned which) {
    struct kfd_ioctl_alloc_memory_of_gpu_args made = {
        .va_addr = address_of(which),
        .size = PAGE,
        .gpu_id = VGPU_KFD_ID,
        .flags = KFD_IOC_ALLOC_MEM_FLAGS_GTT |
                 (address_of(which) == CODE ? KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE : 1U << 31)};
    CALL(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &made);
    struct kfd_ioctl_map_memory_to_gpu_args place = {made.handle, (uintptr_t)&made.gpu_id, 1, 0};
    CALL(kfd, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &place);
    pages[which] = map(render, made.mmap_offset, PAGE);
}

static uint64_t *create_queue(uint32_t type) {
    struct kfd_ioctl_create_queue_args queue = {
        .ring_base_address = COMMANDS,
        .ring_size = PAGE,
        .write_pointer_address = CONTROL + offsetof(lw_aql_queue, write_index),
        .read_pointer_address = CONTROL + offsetof(lw_aql_queue, read_index),
        .gpu_id = VGPU_KFD_ID,
        .queue_type = type,
        .queue_percentage = KFD_MAX_QUEUE_PERCENTAGE,
        .eop_buffer_address = UNLISTED,
        .ctx_save_restore_address = UNLISTED};
    CALL(kfd, AMDKFD_IOC_CREATE_QUEUE, &queue);
    uint64_t within = queue.doorbell_offset % DOORBELL_PAGES;
    return (uint64_t *)(map(kfd, queue.doorbell_offset - within, DOORBELL_PAGES) + within);
}

static void run_queue(bool copies) {
    kfd = open("/dev/kfd", O_RDWR);
    require(kfd >= 0, "/dev/kfd");
    struct kfd_ioctl_acquire_vm_args space = {(uint32_t)render, VGPU_KFD_ID};
    CALL(kfd, AMDKFD_IOC_ACQUIRE_VM, &space);
    for (unsigned i = 0; i < BUFFERS; i++)
        create_kfd_buffer(i);
    struct kfd_ioctl_create_event_args event = {.event_type = KFD_IOC_EVENT_SIGNAL};
    CALL(kfd, AMDKFD_IOC_CREATE_EVENT, &event);
    lw_aql_signal *signal = host(SIGNAL);
    *signal = (lw_aql_signal){
        .kind = LW_SIGNAL_USER, .value = 1, .event_mailbox = UNLISTED, .event_id = event.event_id};
    lw_aql_queue *queue = host(CONTROL);
    queue->read_index_offset = offsetof(lw_aql_queue, read_index);

    uint64_t *doorbell =
        create_queue(copies ? KFD_IOC_QUEUE_TYPE_SDMA : KFD_IOC_QUEUE_TYPE_COMPUTE_AQL);
    queue->write_index = fill_buffers() / (copies ? 1 : sizeof(lw_aql_dispatch));
    __atomic_store_n(doorbell, queue->write_index - !copies, __ATOMIC_RELEASE);
    struct kfd_event_data wanted = {.event_id = event.event_id};
    struct kfd_ioctl_wait_events_args wait = {
        .events_ptr = (uintptr_t)&wanted, .num_events = 1, .timeout = 60000};
    CALL(kfd, AMDKFD_IOC_WAIT_EVENTS, &wait);
    require(wait.wait_result == KFD_IOC_WAIT_RESULT_COMPLETE && signal->value == 0 &&
                queue->read_index == queue->write_index,
            "the signal");
    print_data();
}

int run_client(const char *way) {
    /* It must never reach a real card. */
    require(getenv(VGPU_ROOT), "not under vgpu");
    render = open(VGPU_RENDER_NODE, O_RDWR);
    require(render >= 0, VGPU_RENDER_NODE);
    if (strcmp(way, "aql") == 0 || strcmp(way, "sdma") == 0)
        run_queue(way[0] == 's');
    else
        run_pm4(strcmp(way, "leak") != 0);
    return 0;
}
