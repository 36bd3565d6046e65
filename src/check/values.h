/* What is known of a wave's registers on every path to a place, with no inputs. */
#ifndef LW_CHECK_VALUES_H
#define LW_CHECK_VALUES_H

#include "check/mistake.h"

/* How much of a word is sure to come from a register that was never written. */
typedef enum lw_unset { LW_SET, LW_PARTLY_UNSET, LW_UNSET } lw_unset;

typedef struct lw_word_facts {
    /* A scalar's value if it is `known`; if it is unset, the slot that this began in. */
    uint32_t value;
    uint8_t unset; /* lw_unset */
    bool known;
} lw_word_facts;

/* Zeros mean that nothing is known. Scalar slots come first. */
typedef struct lw_values {
    lw_word_facts words[LW_SCALAR_SLOTS + LW_VECTOR_SLOTS];
} lw_values;

/* As a wave starts, before the instruction set's entry. */
void lw_values_start(lw_values *values);

/* Adds the mistakes that the values show: `uninitialized`, and `descriptor` for known addresses. */
void lw_values_step(lw_values *values, const lw_subject *subject, const lw_instruction *instruction,
                    lw_mistakes *mistakes);

/* Whether a uniform operand is known. */
bool lw_values_read(const lw_values *values, lw_value operand, uint64_t *number);

/* Keeps what holds on both paths, and returns whether anything was lost. */
bool lw_values_join(lw_values *to, const lw_values *from);
void lw_values_forget_unset(lw_values *values);

#endif
