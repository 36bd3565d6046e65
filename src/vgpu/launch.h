/* Running a dispatch, whichever packet asked for it. */
#ifndef LW_VGPU_LAUNCH_H
#define LW_VGPU_LAUNCH_H

#include "isa/meaning.h"
#include "object/hsa_descriptor.h"
#include "vgpu/memory.h"

typedef struct vgpu_trap_handler {
    uint64_t code, memory;
} vgpu_trap_handler;

typedef struct vgpu_launch {
    const vgpu_space *space;
    lw_hsa_descriptor descriptor;
    lw_dispatch dispatch;     /* without its chip and its descriptor's bytes */
    uint32_t last_threads[3]; /* in the last group along each axis; 0 if that one is whole */
    /* If the code object is known: this, and the dispatch's kernel and image. */
    const lw_program *program;
    unsigned number; /* among the program's own launches, from 1; set by vgpu_run */
    bool internal;   /* a runtime's own kernel, such as one that copies */
    vgpu_trap_handler trap;
    const bool *cancelled; /* with a handler: its queue is being destroyed */
} vgpu_launch;

/* Returns once every group has ended. A fault ends the process. */
void vgpu_run(vgpu_launch launch);

#endif
