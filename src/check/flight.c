#include "check/flight.h"

#include "base/bits.h"

static void apply_wait(lw_flight *flight, const lw_isa_meaning *meaning, unsigned counter,
                       uint8_t most) {
    for (size_t queue = 1; queue < meaning->queue_count; queue++) {
        uint8_t *count = &flight->counts[queue][counter];
        if (*count > most && (!most || meaning->queues[queue].in_order))
            *count = most;
    }
}

void lw_flight_step(lw_flight *flight, const lw_isa_meaning *meaning,
                    const lw_instruction *instruction) {
    const lw_queue *queue = &meaning->queues[instruction->queue];
    for (unsigned counter = 0; counter < meaning->counter_count; counter++) {
        if (instruction->waits[counter] != LW_NO_WAIT)
            apply_wait(flight, meaning, counter, instruction->waits[counter]);
        /* A full counter stalls the wave until the oldest operation completes. */
        unsigned most = queue->in_order ? meaning->counters[counter].largest : LW_ALL_IN_FLIGHT;
        uint8_t *count = &flight->counts[instruction->queue][counter];
        if ((queue->counters >> counter & 1) && *count < most)
            ++*count;
    }
}

unsigned lw_flight_count(const lw_flight *flight, unsigned queue) {
    uint8_t most = 0;
    for (unsigned counter = 0; counter < LW_MAX_COUNTERS; counter++)
        most = LW_MAX(most, flight->counts[queue][counter]);
    return most;
}
