/* Runs a few instructions on many operands, through the public API. */
#ifndef LW_TESTS_FLOAT_KERNEL_H
#define LW_TESTS_FLOAT_KERNEL_H

#include "float/judge.h"

/* Values of the MODE register. */
enum {
    KEEP_SUBNORMALS = 0xf0,
    DX10_CLAMP = 1 << 8,
    IEEE = 1 << 9,
    FP16_OVFL = 1 << 23,
    USUAL_MODE = KEEP_SUBNORMALS | DX10_CLAMP | IEEE
};

/* What a MODE says for one type, as the judge's mode. */
unsigned mode_for(uint32_t mode, lw_ir_type type);

/* One thread's registers. */
typedef struct thread {
    union {
        struct {
            uint64_t x[3];   /* v[2:3], v[4:5] and v[6:7] */
            uint64_t result; /* v[8:9] */
        };
        uint32_t v[32]; /* from v2 */
    };
} thread;

/* `count` is a multiple of 64. */
void run_instructions(const char *text, unsigned wave_size, uint32_t mode, thread *threads,
                      unsigned count);

#endif
