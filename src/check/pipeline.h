/* What earlier instructions have left unfinished in a wave. It depends on the path alone, so a run
 * follows it along the path taken, and `check` joins it over all paths. */
#ifndef LW_CHECK_PIPELINE_H
#define LW_CHECK_PIPELINE_H

#include "check/flight.h"
#include "check/mistake.h"

/* Registers that a load has yet to fill. */
typedef struct lw_load {
    lw_register_use reg;
    uint32_t place;
    uint8_t queue;
    uint8_t counters;               /* those that have not yet shown it to be complete */
    uint8_t later[LW_MAX_COUNTERS]; /* operations issued since, which must complete after it */
} lw_load;

/* The first steps of a hazard. */
typedef struct lw_sequence {
    lw_register_use held[2];
    uint32_t places[LW_HAZARD_STEPS - 1];
    uint8_t rule, steps_taken;
    uint8_t between[LW_HAZARD_WINDOWS];
} lw_sequence;

typedef LW_LIST(lw_load) lw_loads;
typedef LW_LIST(lw_sequence) lw_sequences;

/* Starts from zeros. */
typedef struct lw_pipeline {
    lw_loads loads;
    lw_sequences sequences;
} lw_pipeline;

/* Takes one instruction through every check that needs no values. */
void lw_pipeline_step(lw_pipeline *pipeline, const lw_subject *subject,
                      const lw_instruction *instruction, lw_mistakes *mistakes);

void lw_pipeline_copy(lw_pipeline *to, const lw_pipeline *from);
/* Adds what another path leaves unfinished, and returns whether that was news. */
bool lw_pipeline_join(lw_pipeline *to, const lw_pipeline *from);
/* Appends bytes that are the same only for equal pipelines. */
void lw_pipeline_key(const lw_pipeline *pipeline, lw_bytes *key);
void lw_pipeline_free(lw_pipeline *pipeline);

/* missing_wait.c */
void lw_step_loads(lw_loads *loads, const lw_subject *subject, const lw_instruction *instruction,
                   lw_mistakes *mistakes);
bool lw_add_load(lw_loads *loads, const lw_load *load);

/* hazard.c */
void lw_step_sequences(lw_sequences *sequences, const lw_subject *subject,
                       const lw_instruction *instruction, lw_mistakes *mistakes);
bool lw_add_sequence(lw_sequences *sequences, const lw_sequence *sequence);

#endif
