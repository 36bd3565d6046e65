/* How many of a wave's operations may not have completed yet. */
#ifndef LW_CHECK_FLIGHT_H
#define LW_CHECK_FLIGHT_H

#include "isa/meaning.h"

enum { LW_MAX_QUEUES = 16, LW_ALL_IN_FLIGHT = UINT8_MAX };

/* Starts from zeros. A queue's operations may be held up by several counters at once. */
typedef struct lw_flight {
    uint8_t counts[LW_MAX_QUEUES][LW_MAX_COUNTERS];
} lw_flight;

/* Applies the instruction's waits, then issues it. */
void lw_flight_step(lw_flight *flight, const lw_isa_meaning *meaning,
                    const lw_instruction *instruction);

/* Of the instructions issued to the queue, this many of the latest may be in flight, and all before
 * them are complete. LW_ALL_IN_FLIGHT stands for every one since the count was last zero. */
unsigned lw_flight_count(const lw_flight *flight, unsigned queue);

/* As it is at the end of the block that the wave is in, and so exact at a barrier. */
struct lw_checker;
struct lw_wave;
const lw_flight *lw_wave_flight(const struct lw_checker *checker, const struct lw_wave *wave);

#endif
