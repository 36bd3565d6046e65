/* What the emulator and the checker need from an instruction set. */
#ifndef LW_ISA_MEANING_H
#define LW_ISA_MEANING_H

#include "isa/isa.h"
#include "lane/builder.h"

enum { LW_PACKET_BYTES = 256 };

/* A launch as the hardware sees it. Addresses are the guest's. */
typedef struct lw_dispatch {
    lw_target target; /* with the kernel's wave size */
    const lw_kernel *kernel;
    const uint8_t *descriptor; /* its bytes, or NULL */
    uint64_t descriptor_address, entry;
    uint64_t arguments;
    uint64_t packet; /* LW_PACKET_BYTES that kernels may read, for `describe` to fill */
    uint32_t groups[3], threads[3];
    uint32_t shared_bytes, private_bytes; /* in all, for a group and for a thread */
} lw_dispatch;

/* A count of unfinished operations, which an instruction can wait on. */
typedef struct lw_counter {
    const char *name;
    const char *wait; /* the instruction that waits on it, with %u for the count */
    uint8_t largest;
} lw_counter;

/* Operations that complete later, and are alike in how. */
typedef struct lw_queue {
    const char *name; /* such as "scalar load" */
    uint8_t counters; /* one bit for each counter that they hold up */
    bool in_order;
} lw_queue;

/* An instruction, or some forms of one, and why it does not run; NULL if it does. */
typedef struct lw_coverage {
    const char *name, *refusal;
    bool in_part;
} lw_coverage;

typedef LW_LIST(lw_coverage) lw_coverage_list;

typedef struct lw_isa_meaning {
    uint32_t max_threads, max_shared_bytes, max_private_bytes;

    /* Writes the launch's description in the vendor's layout. */
    void (*describe)(const lw_dispatch *dispatch, uint8_t packet[LW_PACKET_BYTES]);

    /* Sets the registers that a wave starts with, as one instruction. LW_SLOT_EXEC and the
     * read-only slots are set already. */
    void (*lift_entry)(lw_builder *builder, const lw_dispatch *dispatch);

    /* Lifts the instruction at `code`, and sets its size. What cannot run becomes lw_ir_stop. */
    void (*lift)(lw_builder *builder, lw_target target, const uint8_t *code, size_t available);

    /* Appends the name that source gives to these slots. */
    void (*name_slots)(lw_target target, lw_value slots, lw_bytes *out);

    /* Appends every instruction of the target, then the forms that are refused of those that run.
     */
    void (*cover)(lw_target target, lw_coverage_list *out);

    const lw_counter *counters;
    size_t counter_count;
    const lw_queue *queues; /* the first stands for "none" */
    size_t queue_count;
} lw_isa_meaning;

#endif
