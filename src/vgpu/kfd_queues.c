/* User queues, their doorbells, and the thread that serves them in turn. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>

#include "vgpu/kfd.h"

enum { DOORBELLS = 1024, SMALLEST_RING = 1024, RING_ALIGNMENT = 256 };
enum { SHORTEST_NAP = 20000, LONGEST_NAP = 2000000 }; /* nanoseconds */

vgpu_table vgpu_queues = {.noun = "queue"};
static vgpu_pages doorbells;
static bool doorbell_taken[DOORBELLS];
static unsigned live_queues;
static bool serving;

/* Threads may ring out of order, so the write index says how far the work goes. */
static void answer_doorbell(vgpu_queue *queue) {
    uint64_t rung = __atomic_load_n(queue->doorbell, __ATOMIC_ACQUIRE);
    if (rung == queue->last_rung)
        return;
    const uint64_t *index =
        vgpu_readable(&vgpu_kfd_space, queue->write_index_address, 8, "a queue's write index");
    queue->last_rung = rung;
    queue->end = __atomic_load_n(index, __ATOMIC_ACQUIRE);
    if (rung > queue->end)
        vgpu_fail(LW_KERNEL_ERROR,
                  "a doorbell was rung with %" PRIu64 ", past its queue's write index of %" PRIu64,
                  rung, queue->end);
}

static bool serve_queue(vgpu_queue *queue) {
    if (!queue || !queue->active)
        return false;
    answer_doorbell(queue);
    queue->busy = true;
    bool worked =
        queue->next < queue->end && (queue->copies ? vgpu_sdma_step : vgpu_aql_step)(queue);
    queue->busy = false;
    return worked;
}

static void *serve(void *unused) {
    vgpu_lock();
    for (uint64_t nap = SHORTEST_NAP; live_queues;) {
        bool worked = false;
        for (size_t id = 1; id <= vgpu_queues.slots.count; id++)
            worked |= serve_queue(vgpu_table_get(&vgpu_queues, id));
        nap = worked ? SHORTEST_NAP : LW_MIN(nap + nap / 8, LONGEST_NAP);
        if (!worked)
            vgpu_wait(vgpu_now() + nap);
        /* The program's own calls get their turn. */
        vgpu_unlock();
        sched_yield();
        vgpu_lock();
    }
    serving = false;
    vgpu_unlock();
    return unused;
}

/* The thread takes none of the program's signals. */
static int start_serving(void) {
    if (serving)
        return 0;
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    serving = !error;
    return error ? error : pthread_detach(thread);
}

static int check_mapped(uint64_t address, uint64_t size, uint64_t alignment, const char *what) {
    const vgpu_mapping *mapping = vgpu_space_find(&vgpu_kfd_space, address);
    if (mapping && size <= mapping->address + mapping->size - address && address % alignment == 0)
        return 0;
    return vgpu_refuse(EINVAL, "a queue's %s, at 0x%" PRIx64 ", is not mapped or not aligned", what,
                       address);
}

static int check_ring(uint64_t address, uint32_t size) {
    if (size < SMALLEST_RING || size & (size - 1))
        return vgpu_refuse(EINVAL, "a ring of %u bytes is no power of two from %u", size,
                           SMALLEST_RING);
    return check_mapped(address, size, RING_ALIGNMENT, "ring");
}

static int check_queue(const struct kfd_ioctl_create_queue_args *call) {
    bool computes = call->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
    if (!computes && call->queue_type != KFD_IOC_QUEUE_TYPE_SDMA)
        return vgpu_refuse(EINVAL, "queues of type %u are not supported", call->queue_type);
    int error = vgpu_kfd_check_gpu(call->gpu_id);
    if (!error)
        error = check_ring(call->ring_base_address, call->ring_size);
    if (!error)
        error = check_mapped(call->read_pointer_address, 8, 8, "read index");
    if (!error)
        error = check_mapped(call->write_pointer_address, 8, 8, "write index");
    if (!error && computes)
        error = check_mapped(call->eop_buffer_address, call->eop_buffer_size, 1, "EOP buffer");
    if (!error && computes)
        error = check_mapped(call->ctx_save_restore_address, call->ctx_save_restore_size, 1,
                             "area for saving waves");
    return error;
}

static int create(void *arguments) {
    struct kfd_ioctl_create_queue_args *call = arguments;
    size_t bell = 0;
    while (bell < DOORBELLS && doorbell_taken[bell])
        bell++;
    int error = bell < DOORBELLS ? check_queue(call) : ENOSPC;
    if (!error && !doorbells.host)
        error = vgpu_pages_create(DOORBELLS * sizeof(uint64_t), &doorbells);
    if (!error)
        error = start_serving();
    if (error)
        return error;
    vgpu_queue *queue = lw_allocate(1, sizeof *queue);
    *queue = (vgpu_queue){.ring = call->ring_base_address,
                          .ring_bytes = call->ring_size,
                          .read_index_address = call->read_pointer_address,
                          .write_index_address = call->write_pointer_address,
                          .doorbell = (uint64_t *)doorbells.host + bell,
                          .last_rung = UINT64_MAX,
                          .copies = call->queue_type == KFD_IOC_QUEUE_TYPE_SDMA,
                          .active = call->queue_percentage};
    *queue->doorbell = queue->last_rung;
    doorbell_taken[bell] = true;
    live_queues++;
    call->queue_id = vgpu_table_add(&vgpu_queues, queue);
    call->doorbell_offset = doorbells.offset + bell * sizeof(uint64_t);
    return 0;
}

static int destroy(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_destroy_queue_args *)arguments)->queue_id;
    vgpu_queue *queue = vgpu_table_take(&vgpu_queues, id);
    if (!queue)
        return vgpu_table_miss(&vgpu_queues, id);
    queue->destroyed = true;
    while (queue->busy)
        vgpu_wait(vgpu_now() + VGPU_MILLISECOND);
    doorbell_taken[queue->doorbell - (uint64_t *)doorbells.host] = false;
    live_queues--;
    free(queue);
    return 0;
}

static int update(void *arguments) {
    const struct kfd_ioctl_update_queue_args *call = arguments;
    vgpu_queue *queue = vgpu_table_get(&vgpu_queues, call->queue_id);
    if (!queue)
        return vgpu_table_miss(&vgpu_queues, call->queue_id);
    bool active = call->queue_percentage && call->ring_base_address;
    int error = active ? check_ring(call->ring_base_address, call->ring_size) : 0;
    if (error)
        return error;
    queue->active = active;
    queue->ring = call->ring_base_address;
    queue->ring_bytes = call->ring_size;
    return 0;
}

/* Which compute units run a kernel changes only its speed. */
static int choose_units(void *arguments) {
    uint32_t id = ((struct kfd_ioctl_set_cu_mask_args *)arguments)->queue_id;
    return vgpu_table_get(&vgpu_queues, id) ? 0 : vgpu_table_miss(&vgpu_queues, id);
}

const vgpu_call vgpu_kfd_queue_calls[] = {
    {AMDKFD_IOC_CREATE_QUEUE, "CREATE_QUEUE", create, NULL},
    {AMDKFD_IOC_DESTROY_QUEUE, "DESTROY_QUEUE", destroy, vgpu_always},
    {AMDKFD_IOC_UPDATE_QUEUE, "UPDATE_QUEUE", update, NULL},
    {AMDKFD_IOC_SET_CU_MASK, "SET_CU_MASK", choose_units, NULL},
    {0},
};
