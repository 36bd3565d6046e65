/* The two checks for races: one screens, the other explains. See checker.h. */
#ifndef LW_CHECK_RACE_RACE_H
#define LW_CHECK_RACE_RACE_H

#include "base/bits.h"
#include "check/checker.h"

lw_check *lw_screen_races(lw_checker *checker);
lw_check *lw_trace_races(lw_checker *checker);

/* The counter to wait on for a queue's accesses to shared memory, or for those to global. */
static inline unsigned lw_counter_for(const lw_isa_meaning *meaning, unsigned queue, bool shared) {
    unsigned counters = meaning->queues[queue].counters;
    unsigned fitting = counters & (shared ? meaning->shared_counters : ~meaning->shared_counters);
    return counters ? lw_first_bit(fitting ? fitting : counters) : 0;
}

#endif
