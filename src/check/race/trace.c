/* The precise check, for a serial run: compares each access with the past of each of its bytes. */
#include "base/bits.h"
#include "check/race/conflict.h"
#include "check/race/order.h"

/* A past keeps this many unordered accesses of one role. After a while it keeps fewer, which bounds
 * time and memory. That is still enough to find a race unless atomics order just the ones kept. */
enum { MOST_ALIKE = 64, FEWEST_ALIKE = 3, GENEROUS_CHANGES = 1 << 18 };
enum { LONGEST_PAST = MOST_ALIKE * LW_ROLE_PEEK, CLOCK_BYTES = 40 << 20 };

typedef struct tracer {
    lw_check check;
    lw_roles roles;
    lw_ordering ordering;
    lw_map region_index;
    LW_LIST(lw_past *) region_pasts; /* NULL where the host had no room */
    uint64_t changes;
} tracer;

typedef struct traced_group {
    lw_past *shared;
    lw_timeline lines[LW_MAX_GROUP_WAVES];
} traced_group;

/* What an access makes of one past. Neighbouring bytes mostly have the same. */
typedef struct outcome {
    bool valid;
    lw_past before, after;
    const lw_event *racing, *overwritten, *in_flight; /* or NULL */
} outcome;

typedef struct visit {
    tracer *tracer;
    lw_wave *wave;
    lw_timeline *line;
    const lw_touch *touch;
    lw_event *event;
    outcome last;
    lw_conflict conflicts[LW_CONFLICT_KINDS];
} visit;

static bool roles_conflict(lw_role a, lw_role b) {
    lw_role low = LW_MIN(a, b);
    lw_role high = LW_MAX(a, b);
    return low == LW_ROLE_READ ? high != LW_ROLE_READ
                               : low == LW_ROLE_WRITE && high != LW_ROLE_LOCK;
}

/* Whether whatever conflicts with the older access will also conflict with the visit's. */
static bool supersedes(const visit *v, const lw_event *older, lw_order order) {
    const lw_event *event = v->event;
    unsigned queue = older->instruction->queue;
    if (event->role != older->role && event->role != LW_ROLE_WRITE)
        return false;
    if (older->wave != event->wave)
        return order == LW_ENDED_BEFORE;
    return queue == event->instruction->queue ||
           lw_moment_is_past(&v->line->now, v->touch->space == LW_SHARED, queue, older->number);
}

/* A wave that reads back its own write loses nothing to a write of the same value, and a write of
 * another value is reported as a race with its write. */
static bool reads_own_write(const visit *v, lw_past past, const lw_event *read) {
    const lw_history *history = &v->tracer->ordering.history;
    for (; past; past = lw_past_newest(history, past)->older) {
        const lw_event *write = lw_past_newest(history, past)->event;
        if (write->wave != read->wave || write->role != LW_ROLE_WRITE)
            continue;
        if (read != v->event)
            return lw_timeline_order(&v->tracer->ordering, v->line, write,
                                     v->touch->space == LW_SHARED) == LW_UNRELATED;
        return true;
    }
    return false;
}

static void note_race(visit *v, lw_past past, const lw_event *older) {
    const lw_event *event = v->event;
    if (older->role == LW_ROLE_WRITE && event->role == LW_ROLE_WRITE) {
        v->last.overwritten = v->last.overwritten ? v->last.overwritten : older;
        return;
    }
    bool plain = older->role <= LW_ROLE_WRITE && event->role <= LW_ROLE_WRITE;
    if (!v->last.racing &&
        !(plain && reads_own_write(v, past, older->role == LW_ROLE_READ ? older : event)))
        v->last.racing = older;
}

/* Notes the conflicts with one earlier access, and returns whether to remember that access. */
static bool compare(visit *v, lw_past past, const lw_event *older) {
    if (older->role == LW_ROLE_READ &&
        lw_roles_get(&v->tracer->roles, older->instruction) == LW_ROLE_PEEK)
        return false;
    lw_order order = LW_ENDED_BEFORE;
    if (older->wave != v->event->wave) // NOLINT(clang-analyzer-core.NullDereference): never NULL
        order =
            lw_timeline_order(&v->tracer->ordering, v->line, older, v->touch->space == LW_SHARED);
    if (order != LW_ENDED_BEFORE && roles_conflict(older->role, v->event->role)) {
        if (order == LW_UNRELATED)
            note_race(v, past, older);
        else if (!v->last.in_flight)
            v->last.in_flight = older;
    }
    return !supersedes(v, older, order);
}

static void forget_outcome(visit *v) {
    lw_history *history = &v->tracer->ordering.history;
    lw_past_drop(history, v->last.before, 1);
    lw_past_drop(history, v->last.after, 1);
    v->last = (outcome){0};
}

static void work_out(visit *v, lw_past past) {
    lw_history *history = &v->tracer->ordering.history;
    forget_outcome(v);
    v->last = (outcome){.valid = true, .before = lw_past_keep(history, past, 1)};
    lw_past kept[LONGEST_PAST];
    unsigned count = 0;
    for (lw_past at = past; at; at = lw_past_newest(history, at)->older)
        if (compare(v, past, lw_past_newest(history, at)->event))
            kept[count++] = at;

    /* From the oldest on, the new list is the old one up to the first access left out. */
    unsigned room = (v->tracer->changes++ < GENEROUS_CHANGES ? MOST_ALIKE : FEWEST_ALIKE) - 1;
    lw_past rest = 0;
    while (count--) {
        lw_past_entry entry = *lw_past_newest(history, kept[count]);
        bool alike = entry.event->role == v->event->role;
        if (alike && !room)
            continue;
        room -= alike;
        if (entry.older == rest) {
            lw_past_drop(history, rest, 1);
            rest = lw_past_keep(history, kept[count], 1);
        } else {
            rest = lw_past_extend(history, rest, entry.event);
        }
    }
    v->last.after = lw_past_extend(history, rest, v->event);
}

static void add_conflict(visit *v, lw_conflict_kind kind, const lw_event *other, unsigned lane,
                         uint64_t offset) {
    lw_conflict *conflict = &v->conflicts[kind];
    if (!conflict->lanes) {
        *conflict = (lw_conflict){.offset = offset, .other = *other};
        const lw_moment *known =
            lw_clock_find(&v->tracer->ordering.history.clocks, v->line->known, other->wave);
        if (kind == LW_CONFLICT_IN_FLIGHT) {
            conflict->barrier = known->barrier;
            conflict->later =
                known->barrier ? known->issued[other->instruction->queue] - other->number : 0;
        }
    }
    conflict->lanes |= UINT64_C(1) << lane;
}

/* For the bytes `from` up to `to` of what the lane stores at `offset`. */
static bool stores_same_value(const visit *v, unsigned lane, uint64_t offset, unsigned from,
                              unsigned to) {
    for (unsigned i = from; i < to; i++) {
        uint32_t word = lw_wave_word(v->wave, v->touch->op->sources[LW_DATA], i / 4, lane);
        if ((uint8_t)(word >> i % 4 * 8) != v->touch->memory[offset + i])
            return false;
    }
    return true;
}

static void visit_lane(visit *v, lw_past *pasts, unsigned lane, uint64_t offset) {
    lw_history *history = &v->tracer->ordering.history;
    unsigned bytes = v->touch->op->access.bytes;
    for (unsigned from = 0, to = 0; from < bytes; from = to) {
        lw_past past = pasts[offset + from];
        bool own = v->last.valid && past == v->last.after;
        if (!own && (!v->last.valid || past != v->last.before))
            work_out(v, past);
        for (; to < bytes && pasts[offset + to] == past; to++)
            pasts[offset + to] = v->last.after;
        lw_past_keep(history, v->last.after, to - from);
        lw_past_drop(history, past, to - from);

        if (v->last.racing)
            add_conflict(v, LW_CONFLICT_RACE, v->last.racing, lane, offset + from);
        if (v->last.in_flight)
            add_conflict(v, LW_CONFLICT_IN_FLIGHT, v->last.in_flight, lane, offset + from);
        if (v->last.overwritten)
            add_conflict(v,
                         stores_same_value(v, lane, offset, from, to) ? LW_CONFLICT_SAME_VALUE
                                                                      : LW_CONFLICT_RACE,
                         v->last.overwritten, lane, offset + from);
    }
}

static lw_event *latest_write(const lw_history *history, lw_past past) {
    while (past && lw_past_newest(history, past)->event->role == LW_ROLE_READ)
        past = lw_past_newest(history, past)->older;
    return lw_past_newest(history, past)->event;
}

static void start_event(visit *v, lw_role role) {
    v->event = lw_event_create(&(lw_event){
        .wave = v->line->wave,
        .instruction = v->touch->instruction,
        .number = v->line->now.issued[v->touch->instruction->queue],
        .role = (uint8_t)role,
        .is_signal = role >= LW_ROLE_ATOMIC,
        .scalar = v->touch->op->access.scalar,
    });
}

static void end_event(visit *v) {
    forget_outcome(v);
    lw_event_drop(&v->tracer->ordering.history, v->event);
}

/* Any narrow store might be an atomic one. In a long run, whole rows of them are taken for data. */
static void offer_store(visit *v) {
    if (v->touch->op->access.bytes > LW_WIDEST_FLAG ||
        (v->touch->shape == LW_CONTIGUOUS && v->tracer->changes >= GENEROUS_CHANGES))
        return;
    v->event->clock = lw_clock_keep(v->line->known);
    v->event->before = lw_reallocate(NULL, 1, sizeof(lw_moment));
    *v->event->before = v->line->now;
}

/* Unoptimised code puts calls between a first guess and its compare-and-swap, so that reading the
 * code does not connect them. The guess is then this wave's load since its last barrier. */
static void learn_first_guess(const visit *v, lw_past past) {
    const lw_ordering *ordering = &v->tracer->ordering;
    for (; past; past = lw_past_newest(&ordering->history, past)->older) {
        const lw_event *own = lw_past_newest(&ordering->history, past)->event;
        if (own->wave != v->line->wave)
            continue;
        if (own->role == LW_ROLE_READ &&
            lw_timeline_order(ordering, v->line, own, v->touch->space == LW_SHARED) == LW_UNRELATED)
            lw_roles_set(&v->tracer->roles, own->instruction, LW_ROLE_PEEK);
        return;
    }
}

/* An atomic passes on what earlier ones released. Its wave learns that only if it gets a result,
 * and too late for the atomic itself, which might as well have come first. */
static void visit_atomic(visit *v, lw_past *pasts, unsigned lane, uint64_t offset) {
    lw_ordering *ordering = &v->tracer->ordering;
    lw_history *history = &ordering->history;
    lw_past past = lw_past_keep(history, pasts[offset], 1);
    if (lw_compares_and_swaps(v->touch->op))
        learn_first_guess(v, past);
    start_event(v, lw_role_of_atomic(v->wave, v->touch->op, lane));
    visit_lane(v, pasts, lane, offset);

    lw_event *source = latest_write(history, past);
    bool follows_atomic = source && source->role != LW_ROLE_WRITE;
    if (source && v->touch->op->result.kind != LW_NOTHING &&
        (follows_atomic || v->event->role == LW_ROLE_LOCK))
        lw_timeline_acquire(ordering, v->line, source, true);
    v->event->clock = lw_clock_keep(v->line->known);
    if (follows_atomic)
        lw_clock_join(&history->clocks, &v->event->clock, source->clock);
    lw_clock_learn(&history->clocks, &v->event->clock, v->line->wave, &v->line->now);
    end_event(v);
    lw_past_drop(history, past, 1);
}

static void visit_lanes(visit *v, lw_past *pasts, lw_role role) {
    const lw_touch *touch = v->touch;
    lw_ordering *ordering = &v->tracer->ordering;
    for (uint32_t lanes = touch->lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = touch->first_lane + lw_first_bit(lanes);
        uint64_t offset = (uint64_t)touch->start + touch->offsets[lw_first_bit(lanes)];
        if (role == LW_ROLE_ATOMIC) {
            visit_atomic(v, pasts, lane, offset);
        } else if (role >= LW_ROLE_PEEK) {
            lw_event *source = latest_write(&ordering->history, pasts[offset]);
            if (source)
                lw_timeline_acquire(ordering, v->line, source, role == LW_ROLE_POLL);
        } else {
            visit_lane(v, pasts, lane, offset);
        }
    }
}

static lw_past *region_pasts(tracer *t, const lw_wave *wave, const lw_touch *touch) {
    const lw_region *region = touch->region;
    lw_span key = {(const char *)&region->address, (const char *)(&region->address + 1)};
    const size_t *known = lw_map_find(&t->region_index, key);
    if (known)
        return t->region_pasts.items[*known];
    lw_map_put(&t->region_index, key, t->region_pasts.count);
    LW_PUSH(t->region_pasts, calloc((size_t)region->size, sizeof(lw_past)));
    lw_finding *finding = LW_LAST(t->region_pasts)
                              ? NULL
                              : lw_checker_find(t->check.checker, wave, 0, "race", LW_WARNING,
                                                touch->instruction->address);
    if (finding)
        lw_findings_say(t->check.checker->findings, finding,
                        "there is not enough memory to look for races in `%s`", region->name);
    return LW_LAST(t->region_pasts);
}

static void watch(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    tracer *t = (tracer *)observer;
    traced_group *group = wave->group->observed[observer->index];
    lw_past *pasts = touch->space == LW_SHARED ? group->shared : NULL;
    if (touch->space == LW_GLOBAL && touch->region->writable)
        pasts = region_pasts(t, wave, touch);
    if (!pasts)
        return;
    visit v = {.tracer = t, .wave = wave, .line = &group->lines[wave->index], .touch = touch};
    lw_role role = lw_role_of(&t->roles, wave, touch);
    if (role <= LW_ROLE_WRITE)
        start_event(&v, role);
    if (role == LW_ROLE_WRITE)
        offer_store(&v);
    visit_lanes(&v, pasts, role);
    if (role <= LW_ROLE_WRITE)
        end_event(&v);
    for (unsigned kind = 0; kind < LW_CONFLICT_KINDS; kind++)
        if (v.conflicts[kind].lanes &&
            !(kind == LW_CONFLICT_SAME_VALUE && v.conflicts[LW_CONFLICT_RACE].lanes))
            lw_conflict_report(t->check.checker, wave, touch, kind, &v.conflicts[kind]);
}

typedef struct step_hook {
    tracer *tracer;
    const lw_instruction *instruction;
} step_hook;

static bool step(lw_wave *wave, void *data) {
    const step_hook *hook = data;
    traced_group *group = wave->group->observed[hook->tracer->check.observer.index];
    lw_timeline_step(&hook->tracer->ordering, &group->lines[wave->index], hook->instruction);
    return false;
}

static bool bears_on_order(const lw_instruction *instruction) {
    bool does = instruction->queue != 0;
    for (unsigned i = 0; i < LW_MAX_COUNTERS; i++)
        does |= instruction->waits[i] != LW_NO_WAIT;
    for (unsigned i = 0; i < instruction->op_count; i++)
        does |=
            lw_is_memory(instruction->ops[i].opcode) || instruction->ops[i].opcode == LW_BARRIER;
    return does;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    for (uint16_t i = 0; i < block->instruction_count; i++) {
        step_hook hook = {(tracer *)observer, &block->instructions[i]};
        if (bears_on_order(hook.instruction))
            LW_PUSH(hooks->list,
                    (lw_hook){.instruction = i,
                              .function = step,
                              .data = lw_arena_copy(hooks->arena, &hook, sizeof hook)});
    }
}

static void start_group(lw_observer *observer, lw_group *group) {
    lw_history *history = &((tracer *)observer)->ordering.history;
    traced_group *own = group->observed[observer->index];
    if (!own) {
        own = group->observed[observer->index] = lw_allocate(1, sizeof *own);
        if (group->wave_count > 1)
            own->shared = lw_allocate(group->shared_size, sizeof(lw_past));
    }
    for (uint32_t i = 0; own->shared && i < group->shared_size; i++) {
        lw_past_drop(history, own->shared[i], 1);
        own->shared[i] = 0;
    }
    for (unsigned i = 0; i < group->wave_count; i++) {
        lw_clock_drop(&history->clocks, own->lines[i].known);
        own->lines[i] = (lw_timeline){.wave = group->number * group->wave_count + i};
    }
}

static void open_barrier(lw_observer *observer, lw_group *group) {
    traced_group *own = group->observed[observer->index];
    lw_timelines_meet(&((tracer *)observer)->ordering, group, own->lines);
}

static void release(lw_observer *observer, lw_group *group) {
    traced_group *own = group->observed[observer->index];
    if (own)
        free(own->shared);
    free(own);
}

static void destroy(lw_check *check) {
    tracer *t = (tracer *)check;
    for (size_t i = 0; i < t->region_pasts.count; i++)
        free(t->region_pasts.items[i]);
    LW_LIST_FREE(t->region_pasts);
    lw_map_free(&t->region_index);
    lw_history_free(&t->ordering.history);
    lw_roles_free(&t->roles);
    free(t);
}

lw_check *lw_trace_races(lw_checker *checker) {
    const lw_machine *machine = checker->machine;
    tracer *t = lw_allocate(1, sizeof *t);
    t->check = (lw_check){.observer = {.instrument = instrument,
                                       .touch = watch,
                                       .group_starts = start_group,
                                       .barrier_opens = open_barrier,
                                       .release = release},
                          .destroy = destroy};
    lw_roles_init(&t->roles, machine);
    t->ordering.machine = machine;
    t->ordering.shares_cache = machine->meaning->core(&machine->dispatch).one_cache;
    size_t clock_bytes = CLOCK_BYTES;
    for (size_t i = 0; i < machine->memory->regions.count; i++)
        clock_bytes += (size_t)machine->memory->regions.items[i]->size;
    lw_history_init(&t->ordering.history, machine->group_count * machine->group_waves, clock_bytes);
    return &t->check;
}
