#include "base/suggest.h"

#include <ctype.h>

#include "base/bits.h"

enum { LONGEST_NAME = 96 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t best = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = LW_MIN(best, LW_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = LW_MIN(best, two_above[j - 2] + 1);
            row[j] = best;
        }
    }
    return rows[a_length % 3][b_length];
}

lw_suggestion lw_suggest(lw_span typed) {
    size_t tolerated = LW_MIN(1 + lw_span_length(typed) / 4, 4);
    return (lw_suggestion){.typed = typed, .distance = tolerated + 1};
}

void lw_suggest_offer(lw_suggestion *suggestion, const char *candidate) {
    size_t typed_length = lw_span_length(suggestion->typed);
    size_t length = strlen(candidate);
    size_t longer = LW_MAX(length, typed_length);
    if (longer > LONGEST_NAME || longer - LW_MIN(length, typed_length) >= suggestion->distance)
        return;
    size_t distance = edit_distance(suggestion->typed.start, typed_length, candidate, length);
    if (distance < suggestion->distance && distance < longer) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}
