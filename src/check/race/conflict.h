/* Putting a conflict between two accesses into words. */
#ifndef LW_CHECK_RACE_CONFLICT_H
#define LW_CHECK_RACE_CONFLICT_H

#include "check/race/history.h"
#include "check/race/race.h"

typedef enum lw_conflict_kind {
    LW_CONFLICT_RACE,
    LW_CONFLICT_SAME_VALUE,
    LW_CONFLICT_IN_FLIGHT, /* ordered after the other's start, but not after its end */
    LW_CONFLICT_KINDS
} lw_conflict_kind;

typedef struct lw_conflict {
    uint64_t lanes;  /* 0 if there is none */
    uint64_t offset; /* the first byte at stake, in its buffer or in shared memory */
    lw_event other;
    /* LW_CONFLICT_IN_FLIGHT: where the other wave should have waited, or 0 if that was at no
     * barrier, and how many later accesses that wait can leave in flight. */
    uint64_t barrier;
    uint32_t later;
} lw_conflict;

void lw_conflict_report(lw_checker *checker, const lw_wave *wave, const lw_touch *touch,
                        lw_conflict_kind kind, const lw_conflict *conflict);

#endif
