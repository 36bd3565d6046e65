/* What the emulator and the checker need from an instruction set. */
#ifndef LW_ISA_MEANING_H
#define LW_ISA_MEANING_H

#include "isa/hazard.h"
#include "isa/isa.h"
#include "lane/builder.h"

enum { LW_PACKET_BYTES = 256 };

/* A launch as the hardware sees it. Addresses are the guest's. */
typedef struct lw_dispatch {
    lw_target target; /* with the kernel's wave size */
    const lw_kernel *kernel;
    const uint8_t *descriptor; /* its bytes, or NULL */
    uint64_t descriptor_address, entry;
    uint64_t image; /* where the program's address 0 is */
    uint64_t arguments;
    const uint8_t *argument_data; /* the host's copy of them; NULL where nothing runs */
    size_t argument_size;
    uint64_t packet; /* LW_PACKET_BYTES that kernels may read, for `describe` to fill */
    uint32_t groups[3], threads[3];
    uint32_t shared_bytes, private_bytes; /* in all, for a group and for a thread */
    uint32_t first_group[3];              /* added to the group ids that waves are given */
    /* If set, the first scalar registers, in place of those that the descriptor asks for. Only
     * those with a bit in `given_words` are written. */
    const uint32_t *user_words;
    uint32_t given_words;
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
    bool in_order;    /* among all in-order operations that hold up the same counter */
} lw_queue;

/* The hardware that a launch's groups run on. A core is what one group's waves must share. */
typedef struct lw_core {
    uint32_t simds, waves_per_simd;
    uint32_t most_groups;                        /* that have several waves, and so a barrier */
    uint32_t vector_registers, register_granule; /* of one SIMD, at the kernel's wave size */
    uint32_t shared_bytes, shared_granule;
    uint32_t banks;      /* of shared memory, each a word wide */
    uint32_t line_bytes; /* what one transaction with global memory carries */
    /* A group's vector accesses to global memory queue up at one cache, so that its waves see them
     * in order with no wait. */
    bool one_cache;
} lw_core;

/* An instruction, or some forms of one, and why it does not run; NULL if it does. */
typedef struct lw_coverage {
    const char *name, *refusal;
    bool in_part;
} lw_coverage;

typedef LW_LIST(lw_coverage) lw_coverage_list;

/* What the hardware gives a kernel's waves, going by its descriptor. */
typedef struct lw_grant {
    uint32_t vector_registers;
    bool private_memory;
    uint32_t other_wave_size_traits; /* of instructions that suit only another wave size */
} lw_grant;

/* A disagreement within a kernel's description. */
typedef struct lw_quarrel {
    lw_severity severity;
    const char *message, *fix;
} lw_quarrel;

typedef LW_LIST(lw_quarrel) lw_quarrels;

typedef struct lw_descriptor_rules {
    lw_grant (*grant)(const lw_dispatch *dispatch);
    void (*find_quarrels)(const lw_program *program, const lw_dispatch *dispatch, lw_arena *arena,
                          lw_quarrels *out);
    /* The size of the instruction at `code` if it is one that fills gaps between kernels, or 0. */
    size_t (*padding)(const uint8_t *code, size_t available, bool *ends_code);

    /* How to mend each lack in source. The first has %u for the count. */
    const char *more_registers, *more_shared, *more_private, *more_arguments;
    const char *other_wave_size, *end_program;
} lw_descriptor_rules;

typedef struct lw_isa_meaning {
    uint32_t max_threads, max_shared_bytes, max_private_bytes;

    /* Writes the launch's description in the vendor's layout. */
    void (*describe)(const lw_dispatch *dispatch, uint8_t packet[LW_PACKET_BYTES]);

    lw_core (*core)(const lw_dispatch *dispatch);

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
    uint8_t shared_counters; /* one bit for each that an access to shared memory can hold up */
    const lw_queue *queues;  /* the first stands for "none" */
    size_t queue_count;
    const lw_hazard_rule *hazards; /* up to a row of zeros */
    const lw_descriptor_rules *descriptor;
    /* Where the hardware nests masks: how to mend a wave that ends with lanes switched off. */
    const char *close_nesting;
} lw_isa_meaning;

#endif
