#include "vgpu/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* Programs round a doorbell's offset down to find its page, so offsets are well aligned. */
enum { SPACING = 1 << 16 };

static int backing = -1;
static uint64_t backing_size = SPACING, bytes_in_use;
static LW_LIST(vgpu_pages) live;

uint64_t vgpu_bytes_left(void) {
    return VGPU_VRAM_BYTES - bytes_in_use;
}

int vgpu_pages_create(uint64_t size, vgpu_pages *pages) {
    if (!size)
        return vgpu_refuse(EINVAL, "a buffer cannot be empty");
    if (size > vgpu_bytes_left())
        return ENOMEM;
    size = lw_align_up(size, VGPU_PAGE);
    if (backing < 0)
        backing = memfd_create("lanewise-vgpu", MFD_CLOEXEC);
    uint64_t end = lw_align_up(backing_size + size, SPACING);
    if (backing < 0 || ftruncate(backing, (off_t)end) != 0)
        return ENOMEM;
    void *host = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, backing, (off_t)backing_size);
    if (host == MAP_FAILED)
        return ENOMEM;
    *pages = (vgpu_pages){host, size, backing_size};
    LW_PUSH(live, *pages);
    backing_size = end;
    bytes_in_use += size;
    return 0;
}

int vgpu_pages_borrow(uint64_t address, uint64_t size, vgpu_pages *pages) {
    if (!size || (address | size) % VGPU_PAGE)
        return vgpu_refuse(EINVAL, "a program's own memory is lent in whole pages");
    *pages = (vgpu_pages){.host = vgpu_pointer(address), .size = size};
    return msync(pages->host, size, MS_ASYNC) == 0 ? 0 : EFAULT;
}

void vgpu_pages_destroy(const vgpu_pages *pages) {
    if (!pages->offset)
        return;
    munmap(pages->host, pages->size);
    fallocate(backing, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)pages->offset,
              (off_t)pages->size);
    bytes_in_use -= pages->size;
    for (size_t i = 0; i < live.count; i++)
        if (live.items[i].offset == pages->offset)
            live.items[i] = live.items[--live.count];
}

int vgpu_pages_share(uint64_t offset, uint64_t size, int *file) {
    *file = backing;
    for (size_t i = 0; i < live.count; i++)
        if (live.items[i].offset == offset && size <= live.items[i].size)
            return 0;
    return vgpu_refuse(
        EINVAL, "mmap asks for %" PRIu64 " bytes at offset 0x%" PRIx64 ", which is no buffer's",
        size, offset);
}

int vgpu_space_map(vgpu_space *space, vgpu_mapping mapping) {
    mapping.address = vgpu_address(mapping.address);
    if (!mapping.address || !mapping.size || (mapping.address | mapping.size) % VGPU_PAGE)
        return vgpu_refuse(EINVAL, "%" PRIu64 " bytes at 0x%" PRIx64 " are not whole, usable pages",
                           mapping.size, mapping.address);
    for (size_t i = 0; i < space->count; i++) {
        const vgpu_mapping *other = &space->items[i];
        if (mapping.address < other->address + other->size &&
            other->address < mapping.address + mapping.size)
            return vgpu_refuse(EINVAL, "buffer %u at 0x%" PRIx64 " would overlap buffer %u",
                               mapping.buffer, mapping.address, other->buffer);
    }
    LW_PUSH(*space, mapping);
    return 0;
}

void vgpu_space_unmap(vgpu_space *space, const vgpu_mapping *mapping) {
    space->items[mapping - space->items] = space->items[space->count - 1];
    space->count--;
}

void vgpu_space_unmap_buffer(vgpu_space *space, uint32_t buffer) {
    for (size_t i = space->count; i-- > 0;)
        if (space->items[i].buffer == buffer)
            vgpu_space_unmap(space, &space->items[i]);
}

static void keep_part(vgpu_space *space, vgpu_mapping mapping, uint64_t from, uint64_t to) {
    if (from >= to)
        return;
    mapping.host += from - mapping.address;
    mapping.address = from;
    mapping.size = to - from;
    LW_PUSH(*space, mapping);
}

void vgpu_space_clear(vgpu_space *space, uint64_t address, uint64_t size) {
    uint64_t start = vgpu_address(address), end = start + size;
    for (size_t i = space->count; i-- > 0;) {
        vgpu_mapping old = space->items[i];
        if (old.address >= end || old.address + old.size <= start)
            continue;
        vgpu_space_unmap(space, &space->items[i]);
        keep_part(space, old, old.address, start);
        keep_part(space, old, end, old.address + old.size);
    }
}

const vgpu_mapping *vgpu_space_find(const vgpu_space *space, uint64_t address) {
    for (size_t i = 0; i < space->count; i++)
        if (vgpu_address(address) - space->items[i].address < space->items[i].size)
            return &space->items[i];
    return NULL;
}

static void *reach(const vgpu_space *space, uint64_t address, uint64_t size, const char *what,
                   bool writing) {
    const vgpu_mapping *mapping = vgpu_space_find(space, address);
    if (!mapping)
        vgpu_fail(LW_KERNEL_ERROR, "%s is at 0x%" PRIx64 ", where nothing is mapped", what,
                  address);
    uint64_t offset = vgpu_address(address) - mapping->address;
    const char *problem = size > mapping->size - offset   ? "which ends too soon"
                          : mapping->evicted              ? "which the submission does not list"
                          : writing && !mapping->writable ? "which is read-only"
                                                          : NULL;
    if (problem)
        vgpu_fail(LW_KERNEL_ERROR, "%s, %" PRIu64 " bytes at 0x%" PRIx64 ", is in buffer %u, %s",
                  what, size, address, mapping->buffer, problem);
    return mapping->host + offset;
}

const void *vgpu_readable(const vgpu_space *space, uint64_t address, uint64_t size,
                          const char *what) {
    return reach(space, address, size, what, false);
}

void *vgpu_writable(const vgpu_space *space, uint64_t address, uint64_t size, const char *what) {
    return reach(space, address, size, what, true);
}
