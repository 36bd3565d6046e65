/* The card's memory, and the addresses at which the GPU sees it. */
#ifndef LW_VGPU_MEMORY_H
#define LW_VGPU_MEMORY_H

#include "vgpu/vgpu.h"

enum { VGPU_PAGE = 4096 };

/* All pages lie in one sparse file. A program maps them by their offset in it, through a device. */
typedef struct vgpu_pages {
    uint8_t *host;
    uint64_t size;
    uint64_t offset; /* 0 for the program's own memory */
} vgpu_pages;

/* Each of these that returns an int returns 0 or an errno. */
int vgpu_pages_create(uint64_t size, vgpu_pages *pages);
int vgpu_pages_borrow(uint64_t address, uint64_t size, vgpu_pages *pages);
void vgpu_pages_destroy(const vgpu_pages *pages);
int vgpu_pages_share(uint64_t offset, uint64_t size, int *file);
uint64_t vgpu_bytes_left(void);

typedef struct vgpu_mapping {
    uint64_t address, size;
    uint8_t *host;
    uint32_t buffer; /* its handle */
    bool writable, executable;
    bool evicted; /* left out of the submission at hand */
} vgpu_mapping;

typedef LW_LIST(vgpu_mapping) vgpu_space;

/* The GPU looks at the low 48 bits of an address. */
static inline uint64_t vgpu_address(uint64_t address) {
    return address & lw_low_bits(48);
}

int vgpu_space_map(vgpu_space *space, vgpu_mapping mapping);
void vgpu_space_unmap(vgpu_space *space, const vgpu_mapping *mapping);
void vgpu_space_unmap_buffer(vgpu_space *space, uint32_t buffer);
void vgpu_space_clear(vgpu_space *space, uint64_t address, uint64_t size);
/* NULL if nothing is mapped there. */
const vgpu_mapping *vgpu_space_find(const vgpu_space *space, uint64_t address);

/* Both end the process unless the GPU can reach all the bytes. The message calls them `what`. */
const void *vgpu_readable(const vgpu_space *space, uint64_t address, uint64_t size,
                          const char *what);
void *vgpu_writable(const vgpu_space *space, uint64_t address, uint64_t size, const char *what);

#endif
