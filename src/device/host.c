#include "device/host.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bits.h"

enum { HUGE_PAGE = 2 << 20 };

/* Mapped pages come zeroed and aligned, and huge ones spare a large buffer most of its faults. */
uint8_t *lw_host_map(size_t size) {
    void *pages =
        mmap(NULL, LW_MAX(size, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (size >= 2 * HUGE_PAGE)
        madvise(pages, size, MADV_HUGEPAGE);
#endif
    return pages;
}

void lw_host_unmap(uint8_t *pages, size_t size) {
    munmap(pages, LW_MAX(size, 1));
}

unsigned lw_host_processors(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}
