/* Happens-before: what each wave of a serial run knows to be over, from barriers and atomics. */
#ifndef LW_CHECK_RACE_ORDER_H
#define LW_CHECK_RACE_ORDER_H

#include "check/race/history.h"

typedef struct lw_timeline {
    uint64_t wave; /* counted through the whole launch */
    lw_flight flight;
    lw_moment now;
    lw_clock *known;
} lw_timeline;

typedef struct lw_ordering {
    const lw_machine *machine;
    lw_history history;
    bool shares_cache;
} lw_ordering;

/* Before an instruction that waits, accesses memory or is a barrier. */
void lw_timeline_step(const lw_ordering *ordering, lw_timeline *line,
                      const lw_instruction *instruction);

/* `lines` has one for each of the group's waves. */
void lw_timelines_meet(lw_ordering *ordering, const lw_group *group, lw_timeline *lines);

/* The wave has read what this event wrote. With `awaited`, it was looking out for that. */
void lw_timeline_acquire(lw_ordering *ordering, lw_timeline *line, lw_event *source, bool awaited);

typedef enum lw_order { LW_UNRELATED, LW_STARTED_BEFORE, LW_ENDED_BEFORE } lw_order;

/* How an earlier access, to shared memory or to global, stands to what the wave does next. */
lw_order lw_timeline_order(const lw_ordering *ordering, const lw_timeline *line,
                           const lw_event *event, bool shared);

#endif
