/* The copy engine's packets. */
#include "vgpu/kfd.h"
#include "vgpu/pm4.h"

enum { LONGEST_PACKET = 13 };

/* Each takes the packet from its header on, and returns false if it must wait. */
typedef bool packet_function(const uint32_t *words);

static uint64_t pair(const uint32_t *words, unsigned first) {
    return lw_load64(&words[first]);
}

static void move_bytes(uint64_t to, uint64_t from, uint64_t size) {
    memmove(vgpu_writable(&vgpu_kfd_space, to, size, "a copy's target"),
            vgpu_readable(&vgpu_kfd_space, from, size, "a copy's source"), size);
}

static bool copy(const uint32_t *words) {
    move_bytes(pair(words, 5), pair(words, 3), lw_bit_field(words[1], 0, 30) + 1ULL);
    return true;
}

/* A box is an address, a corner and two pitches, in elements. Pitches and sizes are less one. */
static uint64_t row_in(const uint32_t *box, uint64_t y, uint64_t z, unsigned element_shift) {
    y += lw_bit_field(box[2], 16, 14);
    z += lw_bit_field(box[3], 0, 11);
    uint64_t elements = lw_bit_field(box[2], 0, 14) + y * (lw_bit_field(box[3], 13, 19) + 1) +
                        z * (lw_bit_field(box[4], 0, 28) + 1);
    return pair(box, 0) + (elements << element_shift);
}

static bool copy_box(const uint32_t *words) {
    unsigned shift = words[0] >> 29;
    for (uint32_t z = 0; z <= lw_bit_field(words[12], 0, 11); z++)
        for (uint32_t y = 0; y <= lw_bit_field(words[11], 16, 14); y++)
            move_bytes(row_in(&words[6], y, z, shift), row_in(&words[1], y, z, shift),
                       (lw_bit_field(words[11], 0, 14) + 1ULL) << shift);
    return true;
}

static bool fill(const uint32_t *words) {
    uint32_t unit = 1U << (words[0] >> 30);
    uint64_t size = (lw_bit_field(words[4], 0, 30) / unit + 1ULL) * unit;
    uint8_t *to = vgpu_writable(&vgpu_kfd_space, pair(words, 1), size, "a fill's target");
    for (uint64_t i = 0; i < size; i++)
        to[i] = (uint8_t)(words[3] >> 8 * (i % unit % 4));
    return true;
}

static bool fence(const uint32_t *words) {
    vgpu_publish(&vgpu_kfd_space, pair(words, 1), words[3], 4, "a fence");
    return true;
}

static bool interrupt(const uint32_t *words) {
    vgpu_event_raise(lw_bit_field(words[1], 0, 28));
    return true;
}

/* A poll of registers is how a runtime flushes the host's writes, which need none here. */
static bool poll_word(const uint32_t *words) {
    return !(words[0] >> 31) ||
           vgpu_word_compares(&vgpu_kfd_space, pair(words, 1), lw_bit_field(words[0], 28, 3),
                              words[3], words[4]);
}

static bool add_atomically(const uint32_t *words) {
    enum { ADD_64 = 47 };
    if (words[0] >> 25 != ADD_64)
        vgpu_fail(LW_UNSUPPORTED, "SDMA's atomic operation %u is not supported", words[0] >> 25);
    uint64_t *target = vgpu_writable(&vgpu_kfd_space, pair(words, 1) & ~7ULL, 8, "an atomic");
    __atomic_fetch_add(target, pair(words, 3), __ATOMIC_ACQ_REL);
    return true;
}

static bool stamp_time(const uint32_t *words) {
    vgpu_publish(&vgpu_kfd_space, pair(words, 1), vgpu_ticks(), 8, "a timestamp");
    return true;
}

static const struct packet_kind {
    uint16_t code; /* the operation, and its variant above that */
    uint8_t words;
    const char *name;
    packet_function *run;
} kinds[] = {
    {0x0000, 1, "NOP", NULL},
    {0x0001, 7, "COPY_LINEAR", copy},
    {0x0401, LONGEST_PACKET, "COPY_LINEAR_RECT", copy_box},
    {0x0005, 4, "FENCE", fence},
    {0x0006, 2, "TRAP", interrupt},
    {0x0008, 6, "POLL_REGMEM", poll_word},
    {0x000a, 8, "ATOMIC", add_atomically},
    {0x000b, 5, "CONSTANT_FILL", fill},
    {0x020d, 3, "TIMESTAMP", stamp_time},
    {0x0011, 5, "GCR", NULL},
    {0x0111, 5, "GCR", NULL},
};

static uint32_t word_at(const vgpu_queue *queue, unsigned index) {
    uint64_t offset = (queue->next + 4ULL * index) % queue->ring_bytes;
    return lw_load32(vgpu_readable(&vgpu_kfd_space, queue->ring + offset, 4, "an SDMA packet"));
}

bool vgpu_sdma_step(vgpu_queue *queue) {
    uint32_t words[LONGEST_PACKET] = {word_at(queue, 0)};
    const struct packet_kind *kind = kinds;
    while (kind->code != (uint16_t)words[0])
        if (++kind == kinds + LW_COUNT(kinds))
            vgpu_fail(LW_UNSUPPORTED, "the SDMA packet 0x%08x is not supported", words[0]);
    uint64_t bytes = 4ULL * (kind->words + (kind->code ? 0 : lw_bit_field(words[0], 16, 14)));
    if (bytes > queue->end - queue->next)
        vgpu_fail(LW_KERNEL_ERROR, "SDMA's %s runs past its queue's write index", kind->name);
    for (unsigned i = 1; i < kind->words; i++)
        words[i] = word_at(queue, i);
    if (kind->run && !kind->run(words))
        return false;
    if (kind->code)
        vgpu_trace("  SDMA %s", kind->name);
    queue->next += bytes;
    vgpu_publish(&vgpu_kfd_space, queue->read_index_address, queue->next, 8, "a read index");
    return true;
}
