#include "check/race/clock.h"

#include <string.h>

enum { DIGIT_BITS = 4, BRANCHES = 1 << DIGIT_BITS };

/* A node at height 0 is a moment. */
struct lw_clock {
    size_t references;
    union {
        lw_clock *branches[BRANCHES];
        lw_moment moment;
    };
};

static lw_clock *make_node(lw_clocks *clocks) {
    lw_clock *node = clocks->spare;
    if (node)
        clocks->spare = node->branches[0];
    else
        node = lw_arena_allocate(&clocks->arena, sizeof *node);
    memset(node, 0, sizeof *node);
    node->references = 1;
    clocks->live++;
    return node;
}

void lw_clocks_init(lw_clocks *clocks, uint64_t waves, size_t most_bytes) {
    *clocks = (lw_clocks){.most_live = most_bytes / sizeof(lw_clock)};
    for (uint64_t rest = waves - 1; rest; rest >>= DIGIT_BITS)
        clocks->depth++;
    clocks->everything = make_node(clocks);
    lw_moment *last = &clocks->everything->moment;
    last->time = UINT64_MAX;
    memset(last->issued, 0xff, sizeof last->issued);
}

void lw_clocks_free(lw_clocks *clocks) {
    lw_arena_free(&clocks->arena);
}

lw_clock *lw_clock_keep(lw_clock *clock) {
    if (clock)
        clock->references++;
    return clock;
}

static void drop(lw_clocks *clocks, lw_clock *node, unsigned height) {
    if (!node || --node->references)
        return;
    for (unsigned i = 0; height && i < BRANCHES; i++)
        drop(clocks, node->branches[i], height - 1);
    node->branches[0] = clocks->spare;
    clocks->spare = node;
    clocks->live--;
}

void lw_clock_drop(lw_clocks *clocks, lw_clock *clock) {
    drop(clocks, clock, clocks->depth);
}

/* Returns one of the two if it knows all that the other does. */
static lw_clock *joined(lw_clocks *clocks, lw_clock *a, lw_clock *b, unsigned height) {
    if (!a || !b || a == b)
        return lw_clock_keep(a ? a : b);
    if (!height)
        return lw_clock_keep(a->moment.time > b->moment.time ? a : b);
    lw_clock *both = make_node(clocks);
    for (unsigned i = 0; i < BRANCHES; i++)
        both->branches[i] = joined(clocks, a->branches[i], b->branches[i], height - 1);
    lw_clock *same = memcmp(both->branches, b->branches, sizeof b->branches) == 0   ? b
                     : memcmp(both->branches, a->branches, sizeof a->branches) == 0 ? a
                                                                                    : NULL;
    if (!same)
        return both;
    drop(clocks, both, height);
    return lw_clock_keep(same);
}

void lw_clock_join(lw_clocks *clocks, lw_clock **clock, lw_clock *other) {
    lw_clock *old = *clock;
    if (old == clocks->everything || other == clocks->everything ||
        (old && other && old != other && clocks->live > clocks->most_live))
        *clock = lw_clock_keep(clocks->everything);
    else
        *clock = joined(clocks, old, other, clocks->depth);
    lw_clock_drop(clocks, old);
}

static unsigned digit(uint64_t wave, unsigned height) {
    return (unsigned)(wave >> (height - 1) * DIGIT_BITS) % BRANCHES;
}

/* Makes the node the caller's alone to change. */
static lw_clock *own(lw_clocks *clocks, lw_clock **place, unsigned height) {
    lw_clock *shared = *place;
    if (shared && shared->references == 1)
        return shared;
    *place = make_node(clocks);
    for (unsigned i = 0; shared && height && i < BRANCHES; i++)
        (*place)->branches[i] = lw_clock_keep(shared->branches[i]);
    drop(clocks, shared, height);
    return *place;
}

void lw_clock_learn(lw_clocks *clocks, lw_clock **clock, uint64_t wave, const lw_moment *moment) {
    const lw_moment *known = lw_clock_find(clocks, *clock, wave);
    if (known && known->time >= moment->time)
        return;
    for (unsigned height = clocks->depth; height; height--)
        clock = &own(clocks, clock, height)->branches[digit(wave, height)];
    own(clocks, clock, 0)->moment = *moment;
}

const lw_moment *lw_clock_find(const lw_clocks *clocks, const lw_clock *clock, uint64_t wave) {
    if (clock == clocks->everything)
        return &clock->moment;
    for (unsigned height = clocks->depth; clock && height; height--)
        clock = clock->branches[digit(wave, height)];
    return clock ? &clock->moment : NULL;
}
