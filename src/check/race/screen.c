/* The screen knows no ordering but barriers, and only those that no access is in flight across.
 * What it passes certainly has no race. */
#include "check/flight.h"
#include "check/race/global_screen.h"
#include "check/race/race.h"
#include "check/race/shared_screen.h"

typedef struct race_screen {
    lw_check check;
    lw_roles roles;
    lw_global_screen *global;
    bool shares_cache;
} race_screen;

typedef struct group_screen {
    lw_shared_screen *shared; /* NULL if one wave has it to itself */
    uint32_t epoch;
    /* One bit for each queue that has reached that memory since a barrier last ordered it. */
    uint32_t global_queues, shared_queues;
} group_screen;

static void touch_global(race_screen *screen, lw_wave *wave, group_screen *group, lw_role role,
                         const lw_touch *touch) {
    bool needs_wait = !screen->shares_cache || touch->op->access.scalar;
    group->global_queues |= 1U << (needs_wait ? touch->instruction->queue : 0);
    switch (lw_global_screen_add(screen->global, wave, group->epoch, role, touch)) {
    case LW_SCREEN_CLEAR: break;
    case LW_SCREEN_SUSPECT: lw_checker_suspect(screen->check.checker); break;
    case LW_SCREEN_TOO_LATE: lw_checker_screen_again(screen->check.checker); break;
    }
}

static void watch(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    race_screen *screen = (race_screen *)observer;
    group_screen *group = wave->group->observed[observer->index];
    bool watched = touch->space == LW_GLOBAL ? lw_global_screen_watches(screen->global, touch)
                                             : touch->space == LW_SHARED && group->shared;
    if (!watched)
        return;
    lw_role role = lw_role_of(&screen->roles, wave, touch);
    if (role >= LW_ROLE_PEEK)
        return;
    if (touch->space == LW_GLOBAL) {
        touch_global(screen, wave, group, role, touch);
        return;
    }
    group->shared_queues |= 1U << touch->instruction->queue;
    lw_shared_screen_add(group->shared, wave->index, role, touch);
}

static void settle_shared(lw_observer *observer, lw_group *group) {
    const group_screen *own = group->observed[observer->index];
    if (own->shared && lw_shared_screen_settle(own->shared))
        lw_checker_suspect(((lw_check *)observer)->checker);
}

static void start_group(lw_observer *observer, lw_group *group) {
    group_screen *own = group->observed[observer->index];
    if (!own) {
        own = group->observed[observer->index] = lw_allocate(1, sizeof *own);
        if (group->shared_size && group->wave_count > 1)
            own->shared = lw_shared_screen_create(group->shared_size);
    }
    settle_shared(observer, group);
    *own = (group_screen){.shared = own->shared};
}

static bool all_landed(const lw_checker *checker, const lw_group *group, uint32_t queues,
                       bool shared) {
    for (; queues; queues &= queues - 1) {
        unsigned queue = lw_first_bit(queues);
        unsigned counter = lw_counter_for(checker->machine->meaning, queue, shared);
        for (unsigned i = 0; i < group->wave_count; i++)
            if (group->waves[i]->state != LW_WAVE_ENDED &&
                lw_wave_flight(checker, group->waves[i])->counts[queue][counter])
                return false;
    }
    return true;
}

static void open_barrier(lw_observer *observer, lw_group *group) {
    const lw_checker *checker = ((lw_check *)observer)->checker;
    group_screen *own = group->observed[observer->index];
    if (own->shared_queues && all_landed(checker, group, own->shared_queues, true)) {
        settle_shared(observer, group);
        own->shared_queues = 0;
    }
    if (own->global_queues && all_landed(checker, group, own->global_queues, false)) {
        own->epoch++;
        own->global_queues = 0;
    }
}

/* A group that a fault cut short may have raced first. */
static void release(lw_observer *observer, lw_group *group) {
    group_screen *own = group->observed[observer->index];
    if (!own)
        return;
    settle_shared(observer, group);
    lw_shared_screen_destroy(own->shared);
    free(own);
}

static void destroy(lw_check *check) {
    race_screen *screen = (race_screen *)check;
    lw_roles_free(&screen->roles);
    lw_global_screen_destroy(screen->global);
    free(screen);
}

lw_check *lw_screen_races(lw_checker *checker) {
    const lw_machine *machine = checker->machine;
    race_screen *screen = lw_allocate(1, sizeof *screen);
    screen->check = (lw_check){.observer = {.touch = watch,
                                            .group_starts = start_group,
                                            .barrier_opens = open_barrier,
                                            .group_ends = settle_shared,
                                            .release = release},
                               .destroy = destroy};
    lw_roles_init(&screen->roles, machine);
    screen->global = lw_global_screen_create(machine, checker->thorough);
    screen->shares_cache = machine->meaning->core(&machine->dispatch).one_cache;
    return &screen->check;
}

lw_check *lw_check_races(lw_checker *checker) {
    if (checker->machine->group_count == 1 && checker->machine->group_waves == 1)
        return NULL;
    return checker->screening ? lw_screen_races(checker) : lw_trace_races(checker);
}
