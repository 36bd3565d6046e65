/* The virtual GPU: a library that is preloaded into a program, and answers for the kernel's driver.
 * Unlike liblanewise it has global state, prints, and ends the process when something is wrong.
 * Everything but intercept.c runs under one lock. */
#ifndef LW_VGPU_VGPU_H
#define LW_VGPU_VGPU_H

#include "base/bits.h"
#include "base/bytes.h"
#include "vgpu/contract.h"

typedef struct vgpu_settings {
    const char *root; /* NULL: the library does nothing */
    const char *capture, *debug, *program;
    LW_LIST(const char *) allowed;
    bool check, trace, leaks;
    uint64_t fail_call, max_steps;
} vgpu_settings;

const vgpu_settings *vgpu_options(void);

void vgpu_lock(void);
void vgpu_unlock(void);
/* Gives up the lock until something is announced. False once the deadline has passed. */
bool vgpu_wait(uint64_t deadline);
void vgpu_announce(void);

uint64_t vgpu_now(void); /* CLOCK_MONOTONIC, in nanoseconds */
uint64_t vgpu_ticks(void);
#define VGPU_MILLISECOND UINT64_C(1000000)

LW_PRINTF(1) void vgpu_trace(const char *format, ...);
/* Makes `lanewise vgpu` exit with this status, whatever the program returns. */
void vgpu_record(lw_status status);
_Noreturn void vgpu_stop(lw_status status);
LW_PRINTF(2) _Noreturn void vgpu_fail(lw_status status, const char *format, ...);
/* Says why a call is refused, which the real driver keeps to its log, and returns `error`. */
LW_PRINTF(2) int vgpu_refuse(int error, const char *format, ...);

/* Objects that a program knows by number, from 1. Numbers are not used again. */
typedef struct vgpu_table {
    const char *noun;
    LW_LIST(void *) slots;
} vgpu_table;

uint32_t vgpu_table_add(vgpu_table *table, void *object);
/* Both return NULL if there is no such object. */
void *vgpu_table_get(const vgpu_table *table, uint64_t handle);
void *vgpu_table_take(vgpu_table *table, uint64_t handle);
int vgpu_table_miss(const vgpu_table *table, uint64_t handle);

/* One ioctl. It returns 0 or an errno. */
typedef struct vgpu_call {
    unsigned long request;
    const char *name;
    int (*answer)(void *arguments);
    /* Whether the call only frees something, so that no failure is injected. NULL: never. */
    bool (*frees)(const void *arguments);
} vgpu_call;

bool vgpu_always(const void *arguments);

typedef struct vgpu_driver {
    const char *name, *node;
    unsigned major, minor;
    const vgpu_call *const *calls; /* lists up to a NULL, each up to a row of zeros */
    const vgpu_table *const *tables;
} vgpu_driver;

extern const vgpu_driver vgpu_drm, vgpu_kfd;

/* These take the lock, and return 0 or an errno. */
int vgpu_answer_open(const vgpu_driver *driver);
int vgpu_answer_ioctl(const vgpu_driver *driver, unsigned long request, void *arguments);
/* Sets the file to map in place of the device. */
int vgpu_answer_mmap(const vgpu_driver *driver, uint64_t offset, uint64_t size, int *file);

/* The kernel's interfaces carry pointers as numbers. */
static inline void *vgpu_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
