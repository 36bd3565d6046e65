/* Memory is tagged with who has used it, and how. A tag covers a line of 32 bytes until an access
 * takes only part of that line; then it is frozen, and each word has a tag that starts out as the
 * line's. Words split into bytes in the same way. So a tag changes by one compare-and-swap, and
 * most kernels need an eighth of their buffers' size. */
#include "check/race/global_screen.h"

#include "base/bits.h"

typedef uint32_t tag;
typedef _Atomic tag cell;

/* Uses by different waves conflict if together they make CONFLICT. */
enum { READ = 1, ATOMIC = 2, CONFLICT = READ | ATOMIC };

/* A tag's fields: uses in the whole launch, uses in the tag's epoch, then wave, epoch and group.
 * All ones as the wave or the group stands for several. */
enum { EVER = 3, LATELY_SHIFT = 2, LATELY = 3 << LATELY_SHIFT, SPLIT = 16, WAVE_SHIFT = 5 };

enum { LINES, WORDS, BYTES, LEVELS };
static const unsigned level_shifts[LEVELS] = {5, 2, 0};

enum { UNWRITTEN, WRITTEN, UNWATCHED };
enum { READS_WATCHED = 1 << 14 };

typedef struct shadow {
    const lw_region *region;
    atomic_uint state;
    atomic_uint reads; /* while unwritten; need not be exact */
    cell *_Atomic levels[LEVELS];
} shadow;

struct lw_global_screen {
    shadow *shadows; /* a hash table */
    size_t index_mask;
    bool thorough, too_many_groups;
    unsigned epoch_shift, group_shift;
    tag wave_field, epoch_field, group_field;
};

/* One access, as the tag that it would leave on untouched memory. */
typedef struct visitor {
    const lw_global_screen *screen;
    shadow *shadow;
    tag own;
} visitor;

static shadow *find_shadow(const lw_global_screen *screen, const lw_region *region) {
    size_t index = (size_t)(region->address * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    for (;; index++) {
        shadow *found = &screen->shadows[index & screen->index_mask];
        if (found->region == region || !found->region)
            return found;
    }
}

static unsigned bits_to_hold(uint64_t value) {
    return 64 - (unsigned)__builtin_clzll(value);
}

static void lay_out_tags(lw_global_screen *screen, const lw_machine *machine) {
    unsigned group_bits = bits_to_hold(machine->group_count);
    screen->epoch_shift = WAVE_SHIFT + bits_to_hold(machine->group_waves);
    screen->too_many_groups = screen->epoch_shift + group_bits > 32;
    screen->group_shift = screen->too_many_groups ? screen->epoch_shift : 32 - group_bits;
    screen->wave_field = (1U << screen->epoch_shift) - (1U << WAVE_SHIFT);
    screen->epoch_field = (1U << screen->group_shift) - (1U << screen->epoch_shift);
    screen->group_field = UINT32_MAX << screen->group_shift;
}

lw_global_screen *lw_global_screen_create(const lw_machine *machine, bool thorough) {
    lw_global_screen *screen = lw_allocate(1, sizeof *screen);
    size_t count = machine->memory->regions.count;
    screen->index_mask = (size_t)lw_low_bits(bits_to_hold(count) + 2);
    screen->shadows = lw_allocate(screen->index_mask + 1, sizeof(shadow));
    for (size_t i = 0; i < count; i++) {
        const lw_region *region = machine->memory->regions.items[i];
        find_shadow(screen, region)->region = region;
    }
    screen->thorough = thorough;
    lay_out_tags(screen, machine);
    return screen;
}

void lw_global_screen_destroy(lw_global_screen *screen) {
    for (size_t i = 0; i <= screen->index_mask; i++)
        for (unsigned level = 0; level < LEVELS; level++)
            free((void *)screen->shadows[i].levels[level]);
    free(screen->shadows);
    free(screen);
}

/* The host backs only the pages that are used. NULL if it has no room at all. */
static cell *level_cells(shadow *of, unsigned level) {
    cell *cells = atomic_load_explicit(&of->levels[level], memory_order_acquire);
    if (cells)
        return cells;
    cell *made = calloc((size_t)(of->region->size >> level_shifts[level]) + 1, sizeof *made);
    if (atomic_compare_exchange_strong(&of->levels[level], &cells, made))
        return made;
    free((void *)made);
    return cells;
}

/* The tag after this access, or 0 if the access may conflict. */
static inline tag advance(const visitor *v, tag old) {
    const lw_global_screen *screen = v->screen;
    tag differences = old ^ v->own;
    tag ever = (old | v->own) & EVER;
    if (!old)
        return v->own;
    if (differences & screen->group_field)
        return ever == CONFLICT ? 0 : screen->group_field | ever;
    if (differences & screen->epoch_field)
        return v->own | ever;
    tag both = old | (v->own & (EVER | LATELY));
    if (!(differences & screen->wave_field))
        return both;
    return (both & LATELY) == CONFLICT << LATELY_SHIFT ? 0 : both | screen->wave_field;
}

/* Tags the bytes from `low` up to `high`. Returns false if that may conflict. */
static bool claim(const visitor *v, unsigned level, tag inherited, uint64_t low, uint64_t high) {
    cell *cells = level_cells(v->shadow, level);
    unsigned shift = level_shifts[level];
    while (cells && low < high) {
        cell *place = &cells[low >> shift];
        uint64_t end = LW_MIN(high, ((low >> shift) + 1) << shift);
        bool whole = end - low == 1U << shift;
        tag stored = atomic_load_explicit(place, memory_order_relaxed);
        if (stored & SPLIT) {
            if (!claim(v, level + 1, stored & ~(tag)SPLIT, low, end))
                return false;
            low = end;
            continue;
        }
        tag old = stored ? stored : inherited;
        tag next = advance(v, old);
        if (!next)
            return false;
        if (next == old ||
            (atomic_compare_exchange_weak_explicit(place, &stored, whole ? next : old | SPLIT,
                                                   memory_order_relaxed, memory_order_relaxed) &&
             whole))
            low = end;
    }
    return cells != NULL;
}

/* Neighbouring lanes are taken together, so that they can cover whole lines. */
static bool claim_lanes(const visitor *v, const lw_touch *touch) {
    unsigned bytes = touch->op->access.bytes;
    uint64_t start = (uint64_t)touch->start;
    uint64_t low = start + touch->offsets[lw_first_bit(touch->lanes)];
    uint64_t high = low + (touch->shape == LW_CONTIGUOUS ? bytes * LW_PASS_LANES : bytes);
    uint32_t lanes = touch->shape == LW_SCATTERED ? touch->lanes & (touch->lanes - 1) : 0;
    for (; lanes; lanes &= lanes - 1) {
        uint64_t at = start + touch->offsets[lw_first_bit(lanes)];
        if (at < low || at > high) {
            if (!claim(v, LINES, 0, low, high))
                return false;
            low = high = at;
        }
        high = LW_MAX(high, at + bytes);
    }
    return claim(v, LINES, 0, low, high);
}

bool lw_global_screen_watches(const lw_global_screen *screen, const lw_touch *touch) {
    return touch->op->opcode != LW_LOAD ||
           (touch->region->writable &&
            atomic_load_explicit(&find_shadow(screen, touch->region)->state,
                                 memory_order_relaxed) != UNWATCHED);
}

/* Returns the buffer's state after this access. */
static unsigned note_use(const lw_global_screen *screen, shadow *of, lw_role role) {
    unsigned state = atomic_load_explicit(&of->state, memory_order_relaxed);
    if (state != UNWRITTEN || screen->thorough)
        return state;
    if (role == LW_ROLE_READ) {
        unsigned reads = atomic_load_explicit(&of->reads, memory_order_relaxed);
        atomic_store_explicit(&of->reads, reads + 1, memory_order_relaxed);
        if (reads < READS_WATCHED)
            return state;
    }
    unsigned next = role == LW_ROLE_READ ? UNWATCHED : WRITTEN;
    return atomic_compare_exchange_strong(&of->state, &state, next) ? next : state;
}

lw_screening lw_global_screen_add(lw_global_screen *screen, const lw_wave *wave, uint32_t epoch,
                                  lw_role role, const lw_touch *touch) {
    visitor v = {screen, find_shadow(screen, touch->region), 0};
    if (note_use(screen, v.shadow, role) == UNWATCHED)
        return role == LW_ROLE_READ ? LW_SCREEN_CLEAR : LW_SCREEN_TOO_LATE;
    tag use = role == LW_ROLE_READ ? READ : role == LW_ROLE_ATOMIC ? ATOMIC : CONFLICT;
    /* Once the epochs run out, further barriers order nothing. */
    epoch = LW_MIN(epoch, screen->epoch_field >> screen->epoch_shift);
    v.own = (tag)wave->group->number << screen->group_shift | epoch << screen->epoch_shift |
            wave->index << WAVE_SHIFT | use << LATELY_SHIFT | use;
    return !screen->too_many_groups && claim_lanes(&v, touch) ? LW_SCREEN_CLEAR : LW_SCREEN_SUSPECT;
}
