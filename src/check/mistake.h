/* What the checks that run both with and without inputs share: the kernel that they look at, and a
 * finding before it has been put into words. */
#ifndef LW_CHECK_MISTAKE_H
#define LW_CHECK_MISTAKE_H

#include "check/findings.h"
#include "emu/memory.h"
#include "isa/meaning.h"

typedef struct lw_subject {
    const lw_program *program;
    const lw_isa_meaning *meaning;
    const lw_dispatch *dispatch;
    lw_grant grant;
    const lw_map *entries; /* from lw_map_entries */
} lw_subject;

lw_subject lw_subject_of(const lw_program *program, const lw_dispatch *dispatch,
                         const lw_map *entries);

/* From each kernel's address in the image, as a uint64_t, to its index. */
void lw_map_entries(const lw_program *program, lw_map *entries);

typedef struct lw_mistake lw_mistake;
typedef void lw_wording(const lw_mistake *mistake, const lw_subject *subject, lw_findings *findings,
                        lw_finding *finding);

struct lw_mistake {
    lw_site site;
    lw_wording *word;
    /* The rest is for `word`. */
    lw_register_use registers[2];
    uint32_t places[LW_HAZARD_STEPS - 1]; /* other instructions, by address in the image */
    uint8_t waits[LW_MAX_COUNTERS];
    uint32_t kind;
    uint64_t number;
    const char *text;
};

typedef LW_LIST(lw_mistake) lw_mistakes;

/* An image is smaller than 4 GB. */
static inline uint32_t lw_instruction_place(const lw_instruction *instruction) {
    return (uint32_t)(instruction->address - LW_IMAGE_ADDRESS);
}

static inline bool lw_uses_overlap(lw_register_use a, lw_register_use b) {
    return a.kind == b.kind && (a.halves & b.halves) && a.slot < b.slot + b.words &&
           b.slot < a.slot + a.words;
}

/* The first of the uses that overlaps `reg`, or NULL. */
static inline const lw_register_use *lw_find_overlap(const lw_register_use *uses, size_t count,
                                                     lw_register_use reg) {
    for (size_t i = 0; i < count; i++)
        if (lw_uses_overlap(uses[i], reg))
            return &uses[i];
    return NULL;
}

/* The registers that two uses have in common. */
lw_register_use lw_common_registers(lw_register_use a, lw_register_use b);

/* Names `mistake->registers[index]` as the source does at the mistake's place. */
const char *lw_mistake_register(const lw_mistake *mistake, size_t index, const lw_subject *subject,
                                lw_findings *findings);

/* Counts the mistake, and words it the first time. For checks that have no wave. */
void lw_report_mistake(const lw_mistake *mistake, const lw_subject *subject, lw_findings *findings);

#endif
