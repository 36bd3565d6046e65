/* Spreads a launch's groups over threads. */
#include <inttypes.h>
#include <pthread.h>
#include <time.h>

#include "base/bits.h"
#include "base/report.h"
#include "emu/worker.h"

enum {
    FIRST_STINT = 1 << 15, /* a kernel that ends within this starts no thread */
    STINT = 1 << 19,       /* instructions between looks at the progress function */
    RESIDENT_BUDGET = 32 << 20,
    WAVES_REPORTED = 8
};

typedef struct crew crew;

typedef struct member {
    crew *crew;
    lw_worker *worker;
    pthread_t thread;
} member;

struct crew {
    const lw_machine *machine;
    const lw_launch *launch;
    lw_group_source source;
    member *members;
    unsigned count; /* the first works on the launching thread */
    atomic_bool interrupted;

    pthread_mutex_t lock;
    pthread_cond_t member_left;
    unsigned at_work;
    lw_progress progress;
};

/* Returns whether there is more to do. */
static bool work_stint(crew *team, lw_worker *worker, uint64_t budget) {
    uint64_t steps = worker->steps;
    uint64_t groups = worker->groups_done;
    lw_worker_state state = lw_worker_run(worker, budget, false);
    pthread_mutex_lock(&team->lock);
    team->progress.steps += worker->steps - steps;
    team->progress.groups_done += worker->groups_done - groups;
    if (state == LW_WORKER_FAULTED && worker->fault.group_number < team->source.limit)
        team->source.limit = worker->fault.group_number;
    pthread_mutex_unlock(&team->lock);
    return state == LW_WORKER_PAUSED && !team->interrupted;
}

static void *work(void *context) {
    member *self = context;
    crew *team = self->crew;
    while (work_stint(team, self->worker, STINT)) {
    }
    pthread_mutex_lock(&team->lock);
    team->at_work--;
    pthread_cond_signal(&team->member_left);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* If the host refuses a thread, the others do its share. */
static void start_members(crew *team, unsigned jobs) {
    pthread_mutex_lock(&team->lock);
    for (; team->count < jobs; team->count++, team->at_work++) {
        member *next = &team->members[team->count];
        next->crew = team;
        next->worker = lw_worker_create(team->machine, &team->source, RESIDENT_BUDGET / jobs);
        if (pthread_create(&next->thread, NULL, work, next) != 0) {
            lw_worker_destroy(next->worker);
            break;
        }
    }
    pthread_mutex_unlock(&team->lock);
}

static void show_progress(crew *team) {
    if (!team->launch->progress || team->interrupted)
        return;
    pthread_mutex_lock(&team->lock);
    lw_progress progress = team->progress;
    pthread_mutex_unlock(&team->lock);
    if (!team->launch->progress(team->launch->context, &progress))
        team->interrupted = true;
}

/* Waits a moment, and returns whether any thread is still at work. */
static bool wait_for_members(crew *team) {
    enum { MOMENT = 20000000, SECOND = 1000000000 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + MOMENT) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + MOMENT) % SECOND;
    pthread_mutex_lock(&team->lock);
    if (team->at_work)
        pthread_cond_timedwait(&team->member_left, &team->lock, &deadline);
    bool busy = team->at_work > 0;
    pthread_mutex_unlock(&team->lock);
    return busy;
}

static void note_waves(const crew *team, const lw_group *group, lw_report *report,
                       lw_finding *finding, uint64_t *seen) {
    for (uint32_t i = 0; i < group->wave_count; i++) {
        const lw_wave *wave = group->waves[i];
        if (wave->state == LW_WAVE_ENDED || ++*seen > WAVES_REPORTED)
            continue;
        lw_arena arena = {0};
        lw_place place = lw_machine_place(team->machine, wave->pc, &arena);
        lw_report_note(
            report, finding, &place, "group (%u,%u,%u), wave %u %s, after %" PRIu64 " instructions",
            group->id[0], group->id[1], group->id[2], i,
            wave->state == LW_WAVE_READY ? "is here" : "waits at the barrier before this",
            wave->steps);
        lw_arena_free(&arena);
    }
}

static lw_status report_interruption(const crew *team, lw_report *report) {
    lw_report_fail(report, LW_INTERRUPTED, team->machine->program->name,
                   "interrupted, with %" PRIu64 " of %" PRIu64 " groups done",
                   team->progress.groups_done, team->progress.group_count);
    lw_finding *finding = lw_report_last(report);
    uint64_t seen = 0;
    for (unsigned i = 0; i < team->count; i++) {
        const lw_worker *worker = team->members[i].worker;
        for (size_t k = 0; k < worker->resident; k++)
            note_waves(team, worker->groups.items[k], report, finding, &seen);
    }
    if (seen > WAVES_REPORTED)
        lw_report_note(report, finding, NULL, "and %" PRIu64 " more waves", seen - WAVES_REPORTED);
    return LW_INTERRUPTED;
}

/* The earliest group's fault counts, since one thread would have met that one. */
static lw_status conclude(const crew *team, lw_report *report) {
    const lw_fault *first = NULL;
    for (unsigned i = 0; i < team->count; i++) {
        const lw_fault *fault = &team->members[i].worker->fault;
        if (fault->kind != LW_FAULT_NONE && (!first || fault->group_number < first->group_number))
            first = fault;
    }
    if (first)
        return lw_fault_report(team->machine, first, report);
    bool unfinished = team->progress.groups_done < team->progress.group_count;
    return unfinished ? report_interruption(team, report) : LW_OK;
}

lw_status lw_machine_run(lw_machine *machine, const lw_launch *launch, unsigned jobs,
                         lw_report *report, lw_progress *totals) {
    jobs = (unsigned)LW_MIN(jobs, machine->group_count);
    crew team = {
        .machine = machine,
        .launch = launch,
        .source = {.limit = machine->group_count,
                   .batch = LW_MIN(machine->group_count / jobs / 256 + 1, 64)},
        .members = lw_allocate(jobs, sizeof(member)),
        .count = 1,
        .progress = {.group_count = machine->group_count},
    };
    pthread_mutex_init(&team.lock, NULL);
    pthread_cond_init(&team.member_left, NULL);
    lw_worker *own = lw_worker_create(machine, &team.source, RESIDENT_BUDGET / jobs);
    team.members[0].worker = own;

    if (work_stint(&team, own, FIRST_STINT)) {
        start_members(&team, jobs);
        do
            show_progress(&team);
        while (work_stint(&team, own, STINT));
        while (wait_for_members(&team))
            show_progress(&team);
    }
    for (unsigned i = 1; i < team.count; i++)
        pthread_join(team.members[i].thread, NULL);

    lw_status status = conclude(&team, report);
    if (totals)
        *totals = team.progress;
    for (unsigned i = 0; i < team.count; i++)
        lw_worker_destroy(team.members[i].worker);
    free(team.members);
    pthread_cond_destroy(&team.member_left);
    pthread_mutex_destroy(&team.lock);
    return status;
}
