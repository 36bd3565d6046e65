/* HSA's packets, as the compute firmware runs them. */
#include "device/amd/protocol.h"
#include "vgpu/kfd.h"
#include "vgpu/pm4.h"

enum { PACKET_BYTES = 64, ARGUMENT_ALIGNMENT = 16 };

static void require_alignment(uint64_t address, unsigned alignment, const char *what) {
    if (address % alignment)
        vgpu_fail(LW_KERNEL_ERROR, "%s is at 0x%" PRIx64 ", which is not a multiple of %u", what,
                  address, alignment);
}

static lw_aql_signal *signal_at(uint64_t address) {
    require_alignment(address, sizeof(lw_aql_signal), "a signal");
    lw_aql_signal *signal = vgpu_writable(&vgpu_kfd_space, address, sizeof *signal, "a signal");
    if (signal->kind != LW_SIGNAL_USER)
        vgpu_fail(LW_KERNEL_ERROR, "the signal at 0x%" PRIx64 " is not a user signal", address);
    return signal;
}

static uint64_t description_address(const vgpu_queue *queue) {
    return queue->read_index_address - offsetof(lw_aql_queue, read_index);
}

static const lw_aql_queue *description_of(const vgpu_queue *queue) {
    const lw_aql_queue *description = vgpu_readable(&vgpu_kfd_space, description_address(queue),
                                                    sizeof *description, "a queue's description");
    if (description->read_index_offset != offsetof(lw_aql_queue, read_index))
        vgpu_fail(LW_KERNEL_ERROR, "the read index of an AQL queue is not in an amd_queue_t");
    return description;
}

/* Once the value changes, the program may free the signal. */
static void complete(const vgpu_queue *queue, uint64_t address, uint64_t start) {
    lw_aql_signal *signal = signal_at(address);
    uint64_t mailbox = signal->event_mailbox;
    uint32_t event = signal->event_id;
    if (description_of(queue)->properties & LW_QUEUE_PROFILING) {
        signal->start_time = start;
        signal->end_time = vgpu_ticks();
    }
    __atomic_fetch_sub(&signal->value, 1, __ATOMIC_ACQ_REL);
    if (mailbox) {
        vgpu_publish(&vgpu_kfd_space, mailbox, event, 8, "a signal's mailbox");
        vgpu_event_raise(event);
    }
}

static void shape_grid(const lw_aql_dispatch *packet, vgpu_launch *launch) {
    if (packet->dimensions < 1 || packet->dimensions > 3)
        vgpu_fail(LW_KERNEL_ERROR, "a dispatch packet has %u dimensions", packet->dimensions);
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t threads = packet->threads[axis], grid = packet->grid[axis];
        if (!threads || (axis >= packet->dimensions && (threads != 1 || grid != 1)))
            vgpu_fail(LW_KERNEL_ERROR,
                      "a dispatch packet of %u dimensions has %u threads along %c, in groups of %u",
                      packet->dimensions, grid, 'x' + axis, threads);
        launch->dispatch.threads[axis] = threads;
        launch->dispatch.groups[axis] = grid / threads + (grid % threads != 0);
        launch->last_threads[axis] = grid % threads;
    }
}

/* The emulator keeps scratch to itself. A card would ask the runtime for more through the queue's
 * inactive signal; a queue without one must have enough already. */
static void check_scratch(const lw_aql_queue *queue, const lw_dispatch *dispatch) {
    if (!dispatch->private_bytes || queue->inactive_signal)
        return;
    uint32_t given = lw_bit_field(queue->tmpring_size, LW_TMPRING_WAVESIZE) * LW_SCRATCH_GRANULE;
    uint64_t waves = lw_bit_field(queue->tmpring_size, LW_TMPRING_WAVES);
    if (!waves || given / dispatch->target.wave_size < dispatch->private_bytes)
        vgpu_fail(LW_KERNEL_ERROR, "a thread needs %u bytes of scratch, and the queue has too few",
                  dispatch->private_bytes);
    vgpu_writable(&vgpu_kfd_space, queue->scratch, waves * given, "the queue's scratch");
}

/* Returns a bit for each word that it sets. */
static uint32_t fill_user_words(const vgpu_queue *queue, const vgpu_launch *launch,
                                uint32_t words[LW_COMPUTE_USER_DATA_COUNT]) {
    const struct {
        unsigned words;
        uint64_t value;
    } offered[] = {{4, 0},
                   {2, launch->dispatch.packet},
                   {2, description_address(queue)},
                   {2, launch->dispatch.arguments},
                   {2, queue->next},
                   {2, 0},
                   {1, lw_align_up(launch->dispatch.private_bytes, 4)}};
    unsigned count = 0;
    for (unsigned i = 0; i < LW_COUNT(offered); i++) {
        if (!(launch->descriptor.properties >> i & 1))
            continue;
        memcpy(&words[count], &offered[i].value, LW_MIN(offered[i].words, 2U) * sizeof *words);
        count += offered[i].words;
    }
    return (uint32_t)lw_low_bits(count);
}

static void read_descriptor(const lw_aql_dispatch *packet, vgpu_launch *launch) {
    lw_hsa_descriptor *descriptor = &launch->descriptor;
    require_alignment(packet->descriptor, sizeof *descriptor, "a kernel's descriptor");
    memcpy(descriptor,
           vgpu_readable(launch->space, packet->descriptor, sizeof *descriptor,
                         "a kernel's descriptor"),
           sizeof *descriptor);
    launch->dispatch.entry = packet->descriptor + (uint64_t)descriptor->entry_offset;
    launch->dispatch.target.wave_size = descriptor->properties & LW_HSA_WAVE32 ? 32 : 64;
    require_alignment(launch->dispatch.entry, 1 << LW_COMPUTE_ADDRESS_SHIFT, "a kernel's code");
    require_alignment(packet->arguments, ARGUMENT_ALIGNMENT, "a kernel's argument block");
}

static void dispatch(const vgpu_queue *queue, uint64_t address, const lw_aql_dispatch *packet) {
    vgpu_trace("  KERNEL_DISPATCH header 0x%04x grid %u,%u,%u", packet->header, packet->grid[0],
               packet->grid[1], packet->grid[2]);
    uint32_t words[LW_COMPUTE_USER_DATA_COUNT] = {0};
    vgpu_launch launch = {.space = &vgpu_kfd_space,
                          .dispatch = {.descriptor_address = packet->descriptor,
                                       .arguments = packet->arguments,
                                       .packet = address,
                                       .shared_bytes = packet->shared_bytes,
                                       .private_bytes = packet->private_bytes,
                                       .user_words = words}};
    shape_grid(packet, &launch);
    read_descriptor(packet, &launch);
    check_scratch(description_of(queue), &launch.dispatch);
    launch.dispatch.given_words = fill_user_words(queue, &launch, words);
    vgpu_identify_kernel(&launch);
    /* A runtime's handler only tells the runtime of a trap, which the emulator words better. */
    if (!launch.program && vgpu_kfd_trap_handler.memory)
        launch.trap = vgpu_kfd_trap_handler;
    launch.cancelled = &queue->destroyed;
    vgpu_run(launch);
}

static bool barrier_is_open(const lw_aql_barrier *packet, bool needs_all) {
    unsigned given = 0, done = 0;
    for (size_t i = 0; i < LW_COUNT(packet->dependencies); i++) {
        if (!packet->dependencies[i])
            continue;
        given++;
        done += !__atomic_load_n(&signal_at(packet->dependencies[i])->value, __ATOMIC_ACQUIRE);
    }
    return done == given || (done && !needs_all);
}

/* AMD's own packets: a jump to PM4, and a wait for a signal's value. */
typedef union vendor_packet {
    struct {
        uint16_t header, format;
        uint32_t jump_header, address[2], size;
    } pm4;
    struct {
        uint16_t header, format;
        uint32_t reserved;
        uint64_t signal;
        int64_t value, mask;
        uint32_t condition;
    } wait;
} vendor_packet;

static bool run_vendor_packet(const vendor_packet *packet) {
    enum { PM4 = 1, BARRIER_VALUE };
    enum { EQUAL, NOT_EQUAL, LESS, AT_LEAST };
    unsigned format = packet->pm4.format & 0xff;
    if (format == PM4) {
        vgpu_processor cp = {.space = &vgpu_kfd_space};
        vgpu_pm4_run(&cp, lw_load64(packet->pm4.address), lw_bit_field(packet->pm4.size, 0, 20));
        return true;
    }
    if (format != BARRIER_VALUE || packet->wait.condition > AT_LEAST)
        vgpu_fail(LW_KERNEL_ERROR, "a vendor's AQL packet, of format %u, is malformed", format);
    if (!packet->wait.signal)
        return true;
    int64_t value = __atomic_load_n(&signal_at(packet->wait.signal)->value, __ATOMIC_ACQUIRE) &
                    packet->wait.mask;
    bool holds =
        packet->wait.condition < LESS ? value == packet->wait.value : value < packet->wait.value;
    return holds != (packet->wait.condition == NOT_EQUAL || packet->wait.condition == AT_LEAST);
}

static bool run_packet(const vgpu_queue *queue, uint64_t address, const void *packet,
                       unsigned type) {
    switch (type) {
    case LW_AQL_INVALID: return false; /* its writer has not finished */
    case LW_AQL_DISPATCH: dispatch(queue, address, packet); return true;
    case LW_AQL_BARRIER_AND:
    case LW_AQL_BARRIER_OR: return barrier_is_open(packet, type == LW_AQL_BARRIER_AND);
    case LW_AQL_VENDOR: return run_vendor_packet(packet);
    default:
        vgpu_fail(LW_KERNEL_ERROR, "AQL packet %" PRIu64 " has the type %u, which no GPU runs",
                  queue->next, type);
    }
}

bool vgpu_aql_step(vgpu_queue *queue) {
    uint64_t address = queue->ring + queue->next * PACKET_BYTES % queue->ring_bytes;
    lw_aql_dispatch *packet = vgpu_writable(&vgpu_kfd_space, address, PACKET_BYTES, "a packet");
    uint64_t start = vgpu_ticks();
    uint16_t header = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE);
    if (!run_packet(queue, address, packet, lw_bit_field(header, LW_AQL_TYPE)))
        return false;
    uint64_t signal = packet->signal;
    __atomic_store_n(&packet->header, LW_AQL_INVALID, __ATOMIC_RELEASE);
    vgpu_publish(&vgpu_kfd_space, queue->read_index_address, ++queue->next, 8, "a read index");
    if (signal)
        complete(queue, signal, start);
    return true;
}
