/* Vector clocks: for each wave of a launch, the latest moment of it that is known to have passed.
 * A launch may have millions of waves, so a clock is a tree that shares what it can with others. */
#ifndef LW_CHECK_RACE_CLOCK_H
#define LW_CHECK_RACE_CLOCK_H

#include "check/flight.h"

/* How far a wave had come. Its accesses are numbered from 1 in each queue. */
typedef struct lw_moment {
    uint64_t time;    /* only grows */
    uint64_t barrier; /* the guest address of the one that it stood at, or 0 */
    uint32_t issued[LW_MAX_QUEUES];
    uint8_t in_flight[2][LW_MAX_QUEUES]; /* to global memory and to shared; see lw_flight_count */
} lw_moment;

static inline bool lw_moment_is_past(const lw_moment *moment, bool shared, unsigned queue,
                                     uint32_t number) {
    unsigned in_flight = moment->in_flight[shared][queue];
    return moment->issued[queue] - number >= in_flight;
}

/* Counts its references. NULL knows nothing. */
typedef struct lw_clock lw_clock;

typedef struct lw_clocks {
    unsigned depth;
    size_t live, most_live;
    lw_clock *spare;
    lw_clock *everything; /* stands in for clocks that there is no room for; it hides races */
    lw_arena arena;
} lw_clocks;

void lw_clocks_init(lw_clocks *clocks, uint64_t waves, size_t most_bytes);
void lw_clocks_free(lw_clocks *clocks);

lw_clock *lw_clock_keep(lw_clock *clock);
void lw_clock_drop(lw_clocks *clocks, lw_clock *clock);

/* Both replace `*clock` by one that knows this as well. */
void lw_clock_join(lw_clocks *clocks, lw_clock **clock, lw_clock *other);
void lw_clock_learn(lw_clocks *clocks, lw_clock **clock, uint64_t wave, const lw_moment *moment);

/* NULL if it knows nothing of that wave. */
const lw_moment *lw_clock_find(const lw_clocks *clocks, const lw_clock *clock, uint64_t wave);

#endif
