/* As ROCm does it: a queue in our own memory, an AQL packet, a doorbell and a signal. */
#include <errno.h>
#include <inttypes.h>
#include <linux/kfd_ioctl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/report.h"
#include "device/amd/kfd_topology.h"

enum {
    RING_PACKETS = LW_CARD_PAGE / sizeof(lw_aql_dispatch),
    DOORBELL_BYTES = 2 * LW_CARD_PAGE,
    NANOSECONDS_PER_TICK = 10 /* RDNA3's clock for timestamps runs at 100 MHz */
};

typedef struct allocation {
    uint64_t handle;
    void *pages; /* an address is the same for the host and the card, so the host reserves it */
    bool allocated, mapped;
} allocation;

typedef struct control_page {
    lw_aql_queue queue;
    lw_aql_signal done;
} control_page;

typedef struct kfd_state {
    lw_kfd_node node;
    int file, render_file;
    bool has_event, has_queue;
    uint32_t fault_event, queue_id;
    lw_card_memory ring, control, end_of_pipe, save_area;
    uint8_t *doorbells;
    uint64_t *doorbell;
} kfd_state;

static const char *request(const lw_card *card, unsigned long code, void *arguments) {
    const kfd_state *kfd = card->state;
    enum { MOST_TRIES = 100 };
    for (int tries = 0; ioctl(kfd->file, code, arguments) != 0; tries++)
        if ((errno != EINTR && errno != EAGAIN) || tries == MOST_TRIES)
            return strerror(errno);
    return NULL;
}

#define REQUEST(card, code, arguments) lw_card_called(card, request(card, code, arguments), #code)

static lw_status find(lw_card *card, unsigned index) {
    kfd_state *kfd = card->state = lw_allocate(1, sizeof *kfd);
    kfd->file = kfd->render_file = -1;
    lw_status status = lw_kfd_find_node(card, index, &kfd->node);
    if (status == LW_OK)
        status = lw_card_open_file(card, "/dev/kfd", &kfd->file);
    char path[32];
    snprintf(path, sizeof path, "/dev/dri/renderD%u", kfd->node.render_minor);
    return status == LW_OK ? lw_card_open_file(card, path, &kfd->render_file) : status;
}

static lw_status start(lw_card *card) {
    kfd_state *kfd = card->state;
    struct kfd_ioctl_get_version_args version = {0};
    lw_status status = REQUEST(card, AMDKFD_IOC_GET_VERSION, &version);
    if (status == LW_OK && version.major_version != KFD_IOCTL_MAJOR_VERSION)
        return lw_report_fail(card->report, LW_UNSUPPORTED, NULL, "KFD %u.%u is not supported",
                              version.major_version, version.minor_version);
    struct kfd_ioctl_acquire_vm_args space = {(uint32_t)kfd->render_file, kfd->node.gpu_id};
    if (status == LW_OK)
        status = REQUEST(card, AMDKFD_IOC_ACQUIRE_VM, &space);
    struct kfd_ioctl_create_event_args event = {.event_type = KFD_IOC_EVENT_MEMORY};
    if (status == LW_OK)
        status = REQUEST(card, AMDKFD_IOC_CREATE_EVENT, &event);
    kfd->has_event = status == LW_OK;
    kfd->fault_event = event.event_id;
    return status;
}

static void close_card(lw_card *card) {
    kfd_state *kfd = card->state;
    struct kfd_ioctl_destroy_event_args event = {.event_id = kfd->fault_event};
    if (kfd->has_event)
        REQUEST(card, AMDKFD_IOC_DESTROY_EVENT, &event);
    if (kfd->file >= 0)
        close(kfd->file);
    if (kfd->render_file >= 0)
        close(kfd->render_file);
    free(kfd);
}

static uint32_t memory_flags(const lw_card_memory *memory) {
    const uint32_t writable = 1U << 31; /* the header's macro shifts into the sign bit */
    uint32_t flags =
        writable | KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE | KFD_IOC_ALLOC_MEM_FLAGS_NO_SUBSTITUTE;
    flags |= memory->in_vram ? KFD_IOC_ALLOC_MEM_FLAGS_VRAM : KFD_IOC_ALLOC_MEM_FLAGS_GTT;
    if (!memory->private)
        flags |= KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC;
    if (memory->uncached)
        flags |= KFD_IOC_ALLOC_MEM_FLAGS_COHERENT | KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED;
    return flags;
}

static lw_status map_memory(lw_card *card, lw_card_memory *memory, uint64_t file_offset) {
    kfd_state *kfd = card->state;
    allocation *held = memory->handle;
    struct kfd_ioctl_map_memory_to_gpu_args map = {held->handle, (uintptr_t)&kfd->node.gpu_id, 1,
                                                   0};
    lw_status status = REQUEST(card, AMDKFD_IOC_MAP_MEMORY_TO_GPU, &map);
    held->mapped = status == LW_OK;
    if (status != LW_OK || memory->private)
        return status;
    void *host = mmap(held->pages, (size_t)memory->size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_FIXED, kfd->render_file, (off_t)file_offset);
    memory->host = held->pages;
    return lw_card_called(card, host == MAP_FAILED ? strerror(errno) : NULL, "mmap(%s)",
                          memory->name);
}

static lw_status allocate(lw_card *card, lw_card_memory *memory) {
    kfd_state *kfd = card->state;
    /* The page after it stays unmapped, so that an overrun faults and damages nothing. */
    void *pages = mmap(NULL, (size_t)memory->size + LW_CARD_PAGE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return lw_card_fail(card, "there are no free addresses for %s", memory->name);
    allocation *held = memory->handle = lw_allocate(1, sizeof *held);
    held->pages = pages;
    memory->address = (uintptr_t)pages;
    struct kfd_ioctl_alloc_memory_of_gpu_args wanted = {.va_addr = memory->address,
                                                        .size = memory->size,
                                                        .gpu_id = kfd->node.gpu_id,
                                                        .flags = memory_flags(memory)};
    lw_status status = lw_card_called(
        card, request(card, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &wanted),
        "AMDKFD_IOC_ALLOC_MEMORY_OF_GPU(%" PRIu64 " bytes of %s at 0x%" PRIx64 " for %s)",
        memory->size, memory->in_vram ? "VRAM" : "GTT", memory->address, memory->name);
    held->allocated = status == LW_OK;
    held->handle = wanted.handle;
    return status == LW_OK ? map_memory(card, memory, wanted.mmap_offset) : status;
}

static void release(lw_card *card, lw_card_memory *memory) {
    kfd_state *kfd = card->state;
    allocation *held = memory->handle;
    struct kfd_ioctl_unmap_memory_from_gpu_args unmap = {held->handle, (uintptr_t)&kfd->node.gpu_id,
                                                         1, 0};
    struct kfd_ioctl_free_memory_of_gpu_args unwanted = {held->handle};
    if (held->mapped)
        REQUEST(card, AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, &unmap);
    if (held->allocated)
        REQUEST(card, AMDKFD_IOC_FREE_MEMORY_OF_GPU, &unwanted);
    munmap(held->pages, (size_t)memory->size + LW_CARD_PAGE);
    free(held);
}

static control_page *control_of(const kfd_state *kfd) {
    return (control_page *)kfd->control.host;
}

static lw_status allocate_queue_memory(lw_card *card) {
    kfd_state *kfd = card->state;
    kfd->ring = (lw_card_memory){.name = "the ring", .size = LW_CARD_PAGE, .uncached = true};
    kfd->control = (lw_card_memory){.name = "the queue", .size = LW_CARD_PAGE, .uncached = true};
    kfd->end_of_pipe = (lw_card_memory){
        .name = "end-of-pipe events", .size = LW_CARD_PAGE, .in_vram = true, .private = true};
    kfd->save_area =
        (lw_card_memory){.name = "saved waves",
                         .size = (uint64_t)kfd->node.save_bytes + kfd->node.debugger_bytes,
                         .in_vram = true,
                         .private = true};
    lw_card_memory *parts[] = {&kfd->ring, &kfd->control, &kfd->end_of_pipe, &kfd->save_area};
    lw_status status = LW_OK;
    for (size_t i = 0; i < LW_COUNT(parts) && status == LW_OK; i++)
        status = lw_card_allocate(card, parts[i]);
    return status;
}

static void describe_scratch(const lw_job *job, lw_aql_queue *queue) {
    /* Of a buffer resource: swizzled; 32-bit elements in order, offset by the lane's number. */
    enum { SWIZZLE = 1 << 30, ELEMENTS = 0xfac | 20 << 12 | 1 << 23 | 2 << 28 };
    queue->tmpring_size = job->tmpring_size;
    queue->scratch = job->scratch;
    queue->scratch_bytes = job->scratch_bytes;
    queue->scratch_lane_bytes = lw_job_wave_scratch_bytes(job) / 64;
    queue->scratch_resource[0] = (uint32_t)job->scratch;
    queue->scratch_resource[1] = lw_bit_field(job->scratch, 32, 16) | SWIZZLE;
    queue->scratch_resource[2] = (uint32_t)job->scratch_bytes;
    queue->scratch_resource[3] = ELEMENTS;
}

static void describe_queue(const lw_card *card, const lw_job *job) {
    enum { SINGLE_PRODUCER = 1, KERNEL_DISPATCH = 1, LAST_WAVE = 31 };
    const kfd_state *kfd = card->state;
    lw_aql_queue *queue = &control_of(kfd)->queue;
    *queue = (lw_aql_queue){.type = SINGLE_PRODUCER,
                            .features = KERNEL_DISPATCH,
                            .ring = kfd->ring.address,
                            .packet_count = RING_PACKETS,
                            .shared_aperture = LW_SHARED_APERTURE,
                            .private_aperture = LW_PRIVATE_APERTURE,
                            .last_compute_unit = card->compute_units - 1,
                            .last_wave = LAST_WAVE,
                            .read_index_offset = offsetof(lw_aql_queue, read_index),
                            .properties = LW_QUEUE_POINTERS_64 | LW_QUEUE_PROFILING};
    describe_scratch(job, queue);
    for (size_t i = 0; i < RING_PACKETS; i++)
        ((lw_aql_dispatch *)kfd->ring.host)[i].header = LW_AQL_INVALID;
}

static lw_status map_doorbell(lw_card *card, uint64_t offset) {
    kfd_state *kfd = card->state;
    uint64_t within = offset % DOORBELL_BYTES;
    void *pages = mmap(NULL, DOORBELL_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, kfd->file,
                       (off_t)(offset - within));
    if (pages != MAP_FAILED) {
        kfd->doorbells = pages;
        kfd->doorbell = (uint64_t *)(kfd->doorbells + within);
    }
    return lw_card_called(card, pages == MAP_FAILED ? strerror(errno) : NULL, "mmap(the doorbell)");
}

/* Each launch has a queue of its own, since the firmware may read its scratch only once. */
static lw_status begin(lw_card *card, const lw_job *job) {
    enum { NORMAL_PRIORITY = 7 };
    kfd_state *kfd = card->state;
    lw_status status = allocate_queue_memory(card);
    if (status != LW_OK)
        return status;
    describe_queue(card, job);
    struct kfd_ioctl_create_queue_args queue = {
        .ring_base_address = kfd->ring.address,
        .ring_size = (uint32_t)kfd->ring.size,
        .write_pointer_address = kfd->control.address + offsetof(lw_aql_queue, write_index),
        .read_pointer_address = kfd->control.address + offsetof(lw_aql_queue, read_index),
        .gpu_id = kfd->node.gpu_id,
        .queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE_AQL,
        .queue_percentage = KFD_MAX_QUEUE_PERCENTAGE,
        .queue_priority = NORMAL_PRIORITY,
        .eop_buffer_address = kfd->end_of_pipe.address,
        .eop_buffer_size = kfd->end_of_pipe.size,
        .ctx_save_restore_address = kfd->save_area.address,
        .ctx_save_restore_size = kfd->node.save_bytes,
        .ctl_stack_size = kfd->node.control_stack_bytes};
    status = REQUEST(card, AMDKFD_IOC_CREATE_QUEUE, &queue);
    kfd->has_queue = status == LW_OK;
    kfd->queue_id = queue.queue_id;
    return status == LW_OK ? map_doorbell(card, queue.doorbell_offset) : status;
}

static void trace_packet(const lw_card *card, const lw_aql_dispatch *packet) {
    lw_card_trace(card, "  %04x KERNEL_DISPATCH, with a barrier and system fences", packet->header);
    lw_card_trace(card, "       workgroup_size = %u,%u,%u", packet->threads[0], packet->threads[1],
                  packet->threads[2]);
    lw_card_trace(card, "       grid_size = %u,%u,%u", packet->grid[0], packet->grid[1],
                  packet->grid[2]);
    lw_card_trace(card, "       private_segment_size = %u", packet->private_bytes);
    lw_card_trace(card, "       group_segment_size = %u", packet->shared_bytes);
    lw_card_trace(card, "       kernel_object = 0x%" PRIx64, packet->descriptor);
    lw_card_trace(card, "       kernarg_address = 0x%" PRIx64, packet->arguments);
    lw_card_trace(card, "       completion_signal = 0x%" PRIx64, packet->signal);
}

/* The header goes last, since it hands the packet to the card. */
static void submit(const lw_card *card, const lw_job *job) {
    const kfd_state *kfd = card->state;
    control_page *control = control_of(kfd);
    uint8_t description[LW_PACKET_BYTES];
    lw_job_describe(job, description);
    lw_aql_dispatch packet;
    memcpy(&packet, description, sizeof packet);
    packet.signal = kfd->control.address + offsetof(control_page, done);
    control->done = (lw_aql_signal){.kind = LW_SIGNAL_USER, .value = 1};
    trace_packet(card, &packet);

    uint64_t index = control->queue.write_index;
    uint8_t *slot = kfd->ring.host + index % RING_PACKETS * sizeof packet;
    memcpy(slot + 4, (uint8_t *)&packet + 4, sizeof packet - 4);
    __atomic_store_n((uint32_t *)slot, lw_load32(&packet), __ATOMIC_SEQ_CST);
    __atomic_store_n(&control->queue.write_index, index + 1, __ATOMIC_SEQ_CST);
    lw_card_trace(card, "doorbell = %" PRIu64, index);
    __atomic_store_n(kfd->doorbell, index, __ATOMIC_SEQ_CST);
}

/* Waiting for a fault is also the pause between looks at the signal. */
static lw_status poll_signal(lw_card *card, bool *done) {
    kfd_state *kfd = card->state;
    *done = __atomic_load_n(&control_of(kfd)->done.value, __ATOMIC_ACQUIRE) == 0;
    struct kfd_event_data event = {.event_id = kfd->fault_event};
    struct kfd_ioctl_wait_events_args wait = {
        .events_ptr = (uintptr_t)&event, .num_events = 1, .timeout = *done ? 0 : 1};
    const char *failure = request(card, AMDKFD_IOC_WAIT_EVENTS, &wait);
    if (failure)
        return lw_card_called(card, failure, "AMDKFD_IOC_WAIT_EVENTS");
    if (wait.wait_result != KFD_IOC_WAIT_RESULT_COMPLETE)
        return LW_OK;
    lw_finding *fault = lw_report_add(card->report, LW_ERROR, "out-of-bounds", NULL,
                                      "the card faulted in the page at 0x%" PRIx64,
                                      (uint64_t)event.memory_exception_data.va);
    lw_report_fix(card->report, fault, "run it on the emulator, which names the instruction");
    return LW_KERNEL_ERROR;
}

static lw_status run(lw_card *card, const lw_job *job, uint64_t *nanoseconds) {
    const lw_aql_signal *done = &control_of(card->state)->done;
    submit(card, job);
    lw_status status = lw_card_wait(card, poll_signal);
    if (status != LW_OK)
        return status;
    lw_card_trace(card, "signal = 0");
    *nanoseconds = (done->end_time - done->start_time) * NANOSECONDS_PER_TICK;
    return LW_OK;
}

/* Destroying the queue also stops any waves that still run. */
static void end(lw_card *card) {
    kfd_state *kfd = card->state;
    struct kfd_ioctl_destroy_queue_args queue = {.queue_id = kfd->queue_id};
    if (kfd->has_queue)
        REQUEST(card, AMDKFD_IOC_DESTROY_QUEUE, &queue);
    if (kfd->doorbells)
        munmap(kfd->doorbells, DOORBELL_BYTES);
    kfd->has_queue = false;
    kfd->doorbells = NULL;
    lw_card_release(card, &kfd->save_area);
    lw_card_release(card, &kfd->end_of_pipe);
    lw_card_release(card, &kfd->control);
    lw_card_release(card, &kfd->ring);
}

static lw_status set_trap_handler(lw_card *card, uint64_t code, uint64_t memory) {
    const kfd_state *kfd = card->state;
    struct kfd_ioctl_set_trap_handler_args handler = {
        .tba_addr = code, .tma_addr = memory, .gpu_id = kfd->node.gpu_id};
    return REQUEST(card, AMDKFD_IOC_SET_TRAP_HANDLER, &handler);
}

static const lw_card_driver driver = {.find = find,
                                      .start = start,
                                      .close = close_card,
                                      .allocate = allocate,
                                      .release = release,
                                      .begin = begin,
                                      .run = run,
                                      .end = end,
                                      .set_trap_handler = set_trap_handler,
                                      .submit = submit,
                                      .poll = poll_signal};

const lw_device_kind lw_kfd_device = LW_CARD_DEVICE("kfd", &driver);
