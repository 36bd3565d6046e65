/* What has happened to a byte of memory: a list of accesses, newest first. Lists never change, so
 * bytes with the same past share one, and each byte needs only a list's number. 0 is the empty one.
 */
#ifndef LW_CHECK_RACE_HISTORY_H
#define LW_CHECK_RACE_HISTORY_H

#include "check/race/clock.h"
#include "check/race/roles.h"

typedef struct lw_event {
    uint64_t wave; /* counted through the whole launch */
    const lw_instruction *instruction;
    uint32_t number; /* in the instruction's queue */
    uint32_t references;
    uint8_t role;   /* lw_role */
    bool is_signal; /* an atomic, or a store that another wave has waited for */
    bool scalar;
    /* What a wave learns by reading the value written: this clock, and for a store, this moment. */
    lw_clock *clock;
    lw_moment *before;
} lw_event;

typedef uint32_t lw_past;

typedef struct lw_past_entry {
    lw_event *event;
    lw_past older;
    uint32_t references;
} lw_past_entry;

typedef struct lw_history {
    lw_clocks clocks;
    LW_LIST(lw_past_entry) entries;
    lw_past spare;
} lw_history;

void lw_history_init(lw_history *history, uint64_t waves, size_t clock_bytes);
/* Also frees every list that is left. */
void lw_history_free(lw_history *history);

/* Returns a copy with one reference, which takes over `clock` and `before`. */
lw_event *lw_event_create(const lw_event *event);
void lw_event_drop(lw_history *history, lw_event *event);

static inline const lw_past_entry *lw_past_newest(const lw_history *history, lw_past past) {
    return &history->entries.items[past];
}

static inline lw_past lw_past_keep(lw_history *history, lw_past past, uint32_t times) {
    history->entries.items[past].references += times;
    return past;
}

/* Takes over one reference to `older`, and returns one to the longer list. */
lw_past lw_past_extend(lw_history *history, lw_past older, lw_event *event);
void lw_past_drop(lw_history *history, lw_past past, uint32_t times);

#endif
