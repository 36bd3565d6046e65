/* One wave and one buffer, for running IR with no instruction set in between. */
#ifndef LW_TESTS_EMU_RIG_H
#define LW_TESTS_EMU_RIG_H

#include "support/support.h"

#include "emu/lower.h"
#include "emu/worker.h"

enum { RIG_REGISTERS = 8, RIG_BYTES = 1024, RIG_PRIVATE_BYTES = 64 };
#define RIG_ADDRESS UINT64_C(0x20fffffe00) /* the buffer crosses a 4 GB line */

typedef struct rig {
    lw_machine machine;
    lw_memory memory;
    lw_region region;
    lw_worker *worker;
    lw_group *group;
    lw_wave *wave;
    lw_arena arena;
    uint8_t buffer[RIG_BYTES];
} rig;

rig *rig_create(unsigned lanes);
void rig_destroy(rig *test);

/* A word from among those that find faults: edges of every format, and random ones. */
uint32_t awkward_word(uint64_t *seed);

/* Sets the first registers, the mask and all memory. The same seed gives the same state. */
void rig_scramble(rig *test, uint64_t seed);

/* With no path, every operation goes through lw_step_any. */
lw_exit rig_run(rig *test, const lw_path *path, const lw_instruction *instruction);

bool rigs_agree(const rig *a, const rig *b);

#endif
