/* Each byte has a mark for each role: the OR of the codes of the waves that used it so. All codes
 * have four ones, so a mark holds another wave exactly if it has a one outside our own code, and
 * that can be tested for many bytes and many lanes at once.
 *
 * Reads are only noted down. Between most barriers nobody writes, and then they cost no more. */
#include "check/race/shared_screen.h"

#include "base/bits.h"

#define INLINE static inline __attribute__((always_inline))
#define EVERY_BYTE UINT64_C(0x0101010101010101)

enum { READS, WRITES, ATOMICS, PLANES };
enum { MOST_NOTED = 2048 };

/* Lane i covers `bytes` bytes from `start + offsets[i]`. */
typedef struct footprint {
    const uint32_t *offsets;
    uint32_t start, lanes, bytes;
} footprint;

typedef struct noted_read {
    uint32_t offsets[LW_PASS_LANES];
    uint32_t start, lanes, bytes, wave;
} noted_read;

typedef struct plane {
    uint8_t *marks;
    uint32_t low, high; /* all marks outside are zero */
} plane;

struct lw_shared_screen {
    plane planes[PLANES];
    LW_LIST(noted_read) reads;
    uint64_t codes[LW_MAX_GROUP_WAVES]; /* in every byte */
    bool conflict;
};

lw_shared_screen *lw_shared_screen_create(uint32_t size) {
    lw_shared_screen *screen = lw_allocate(1, sizeof *screen);
    for (unsigned i = 0; i < PLANES; i++)
        screen->planes[i] = (plane){lw_allocate(size, 1), UINT32_MAX, 0};
    for (unsigned code = 0, wave = 0; wave < LW_MAX_GROUP_WAVES; code++)
        if (__builtin_popcount(code) == 4)
            screen->codes[wave++] = code * EVERY_BYTE;
    return screen;
}

void lw_shared_screen_destroy(lw_shared_screen *screen) {
    if (!screen)
        return;
    for (unsigned i = 0; i < PLANES; i++)
        free(screen->planes[i].marks);
    LW_LIST_FREE(screen->reads);
    free(screen);
}

INLINE uint64_t visit_piece(uint8_t *marks, unsigned bytes, uint64_t code, bool marking) {
    uint64_t old = 0;
    memcpy(&old, marks, bytes);
    uint64_t marked = old | code;
    if (marking)
        memcpy(marks, &marked, bytes);
    return old;
}

INLINE uint64_t visit_span(uint8_t *marks, unsigned bytes, uint64_t code, bool marking) {
    uint64_t seen = 0;
    for (; bytes >= 8; bytes -= 8, marks += 8)
        seen |= visit_piece(marks, 8, code, marking);
    if (bytes == 4)
        return seen | visit_piece(marks, 4, code, marking);
    for (unsigned i = 0; i < bytes; i++)
        seen |= visit_piece(marks + i, 1, code, marking);
    return seen;
}

INLINE uint64_t visit_lanes(plane *to, footprint f, unsigned bytes, uint64_t code, bool marking) {
    uint8_t *marks = to->marks;
    uint64_t seen = 0;
    if (!marking && f.lanes == UINT32_MAX) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < LW_PASS_LANES; lane++)
            seen |= visit_span(marks + (f.start + f.offsets[lane]), bytes, 0, false);
        return seen;
    }
    uint32_t low = to->low;
    uint32_t high = to->high;
    for (uint32_t lanes = f.lanes; lanes; lanes &= lanes - 1) {
        uint32_t at = f.start + f.offsets[lw_first_bit(lanes)];
        seen |= visit_span(marks + at, bytes, code, marking);
        low = LW_MIN(low, at);
        high = LW_MAX(high, at + bytes);
    }
    if (marking) {
        to->low = low;
        to->high = high;
    }
    return seen;
}

/* Returns the OR of the marks that were there. */
INLINE uint64_t visit(plane *to, footprint f, uint64_t code, bool marking) {
    switch (f.bytes) {
    case 4: return visit_lanes(to, f, 4, code, marking);
    case 8: return visit_lanes(to, f, 8, code, marking);
    case 16: return visit_lanes(to, f, 16, code, marking);
    default: return visit_lanes(to, f, f.bytes, code, marking);
    }
}

static uint64_t look(plane *at, footprint f) {
    return visit(at, f, 0, false);
}

static uint64_t mark(plane *to, footprint f, uint64_t code) {
    return visit(to, f, code, true);
}

/* Looks in the planes of the other roles, and marks this role's if `lasting`. */
INLINE void compare(lw_shared_screen *screen, unsigned own, footprint f, unsigned wave,
                    bool lasting) {
    uint64_t code = screen->codes[wave];
    uint64_t seen = 0;
    for (unsigned i = 0; i < PLANES; i++)
        if (i != own && screen->planes[i].high)
            seen |= look(&screen->planes[i], f);
    uint64_t alike = lasting ? mark(&screen->planes[own], f, code) : 0;
    if (own == WRITES)
        seen |= alike;
    screen->conflict |= (seen & ~code) != 0;
}

static void compare_noted_reads(lw_shared_screen *screen, bool lasting) {
    for (size_t i = 0; i < screen->reads.count; i++) {
        const noted_read *read = &screen->reads.items[i];
        compare(screen, READS, (footprint){read->offsets, read->start, read->lanes, read->bytes},
                read->wave, lasting);
    }
    screen->reads.count = 0;
}

static void note_read(lw_shared_screen *screen, footprint f, unsigned wave) {
    if (screen->reads.count == MOST_NOTED)
        compare_noted_reads(screen, true);
    LW_RESERVE(screen->reads, screen->reads.count + 1);
    noted_read *read = &screen->reads.items[screen->reads.count++];
    if (f.lanes == 1)
        read->offsets[0] = f.offsets[0];
    else
        memcpy(read->offsets, f.offsets, sizeof read->offsets);
    read->start = f.start;
    read->lanes = f.lanes;
    read->bytes = f.bytes;
    read->wave = wave;
}

void lw_shared_screen_add(lw_shared_screen *screen, unsigned wave, lw_role role,
                          const lw_touch *touch) {
    footprint f = {touch->offsets, (uint32_t)touch->start, touch->lanes, touch->op->access.bytes};
    if (touch->shape != LW_SCATTERED)
        f.lanes = 1;
    if (touch->shape == LW_CONTIGUOUS)
        f.bytes *= LW_PASS_LANES;
    if (role == LW_ROLE_READ)
        note_read(screen, f, wave);
    else
        compare(screen, role == LW_ROLE_WRITE ? WRITES : ATOMICS, f, wave, true);
}

bool lw_shared_screen_settle(lw_shared_screen *screen) {
    if (screen->planes[WRITES].high || screen->planes[ATOMICS].high)
        compare_noted_reads(screen, false);
    screen->reads.count = 0;
    for (unsigned i = 0; i < PLANES; i++) {
        plane *used = &screen->planes[i];
        if (used->high)
            memset(used->marks + used->low, 0, used->high - used->low);
        used->low = UINT32_MAX;
        used->high = 0;
    }
    bool conflict = screen->conflict;
    screen->conflict = false;
    return conflict;
}
