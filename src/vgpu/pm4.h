/* The command processor: it runs PM4 packets, one after another, each to its end. */
#ifndef LW_VGPU_PM4_H
#define LW_VGPU_PM4_H

#include "vgpu/memory.h"

enum { VGPU_SH_REGISTERS = 0x400 };

/* It starts from zeros for each submission, since another process may have run in between. */
typedef struct vgpu_processor {
    const vgpu_space *space;
    bool graphics; /* the ring also takes the graphics pipeline's settings */
    uint32_t registers[VGPU_SH_REGISTERS];
    bool is_set[VGPU_SH_REGISTERS];
    uint64_t indirect_base;
    unsigned depth;
} vgpu_processor;

void vgpu_pm4_run(vgpu_processor *cp, uint64_t address, uint32_t words);

/* pm4_dispatch.c: launches what the registers describe. */
void vgpu_pm4_dispatch(const vgpu_processor *cp, const uint32_t size[3], uint32_t initiator);
/* NULL if it is no compute register. */
const char *vgpu_register_name(uint32_t index);

/* Whether the word at an address, under the mask, compares with the reference as `function` says:
 * 0 always, then <, <=, ==, !=, >= and >. */
bool vgpu_word_compares(const vgpu_space *space, uint64_t address, unsigned function,
                        uint32_t reference, uint32_t mask);
/* A store that whoever polls sees after everything before it. */
void vgpu_publish(const vgpu_space *space, uint64_t address, uint64_t value, unsigned bytes,
                  const char *what);

#endif
