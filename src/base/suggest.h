/* "Did you mean": offer it every known name, then read `best`. */
#ifndef LW_BASE_SUGGEST_H
#define LW_BASE_SUGGEST_H

#include "base/span.h"

typedef struct lw_suggestion {
    lw_span typed;
    const char *best; /* NULL while nothing is close enough */
    size_t distance;
} lw_suggestion;

lw_suggestion lw_suggest(lw_span typed);
void lw_suggest_offer(lw_suggestion *suggestion, const char *candidate);

#endif
