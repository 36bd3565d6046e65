/* The two runs of a checked launch; see checker.h. */
#include "check/checker.h"
#include "stats/stats.h"

typedef struct saved_region {
    uint8_t *host, *copy;
    size_t size;
} saved_region;

typedef struct checked_run {
    lw_memory *memory;
    const lw_grid *grid;
    const lw_launch *launch;
    lw_checker *checker;
    LW_LIST(saved_region) saved;
    bool stopped_by_caller;
    bool thorough, wants_thorough;
} checked_run;

enum { PAGE = 4096 };

/* Pages of zeros, such as an output not yet written, then cost the copy no memory. */
static void copy_sparsely(uint8_t *to, const uint8_t *from, size_t size) {
    static const uint8_t zeros[PAGE];
    for (size_t at = 0; at < size; at += PAGE) {
        size_t length = size - at < PAGE ? size - at : PAGE;
        if (memcmp(from + at, zeros, length) != 0)
            memcpy(to + at, from + at, length);
    }
}

static lw_status save_memory(checked_run *run, lw_report *report) {
    for (size_t i = 0; i < run->memory->regions.count; i++) {
        const lw_region *region = run->memory->regions.items[i];
        size_t size = (size_t)region->size;
        if (!region->writable || !size)
            continue;
        uint8_t *copy = calloc(size, 1);
        if (!copy)
            return lw_report_fail(report, LW_USAGE_ERROR, NULL,
                                  "there is not enough memory to check this launch; try --fast");
        copy_sparsely(copy, region->host, size);
        LW_PUSH(run->saved, (saved_region){region->host, copy, size});
    }
    return LW_OK;
}

static void drop_saved_memory(checked_run *run, bool restore) {
    for (size_t i = 0; i < run->saved.count; i++) {
        const saved_region *saved = &run->saved.items[i];
        if (restore)
            memcpy(saved->host, saved->copy, saved->size);
        free(saved->copy);
    }
    LW_LIST_FREE(run->saved);
}

static bool go_on(void *context, const lw_progress *progress) {
    checked_run *run = context;
    if (run->launch->progress && !run->launch->progress(run->launch->context, progress))
        run->stopped_by_caller = true;
    return !run->stopped_by_caller && !(run->checker->screening && run->checker->suspicious);
}

/* What ended the run comes after the findings, which are often its cause. */
static lw_status publish(const checked_run *run, lw_status status, const lw_report *ending,
                         lw_report *report) {
    lw_status found = lw_findings_publish(run->checker->findings, report);
    if (status == LW_KERNEL_ERROR && run->checker->ending_explained)
        return status;
    for (size_t i = 0; i < lw_report_count(ending); i++)
        lw_report_copy(report, lw_report_finding(ending, i));
    return status == LW_OK ? found : status;
}

/* Sets `again` if screening found something. */
static lw_status run_once(checked_run *run, unsigned jobs, bool *again, lw_report *report,
                          lw_progress *totals) {
    lw_machine *machine = NULL;
    lw_status status = lw_machine_create(run->memory, run->grid, run->launch, report, &machine);
    if (status == LW_OK && again)
        status = save_memory(run, report);
    if (status == LW_OK) {
        lw_launch watched = *run->launch;
        watched.progress = go_on;
        watched.context = run;
        lw_report *ending = lw_report_create();
        run->checker = lw_checker_create(machine, run->launch, again, run->thorough);
        status = lw_run_counted(machine, &watched, jobs, ending, totals);
        if (again && run->checker->suspicious && !run->stopped_by_caller)
            *again = true;
        else
            status = publish(run, status, ending, report);
        run->wants_thorough = run->checker->wants_thorough;
        lw_checker_destroy(run->checker);
        lw_report_destroy(ending);
    }
    lw_machine_destroy(machine);
    return status;
}

lw_status lw_run_checked(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                         unsigned jobs, lw_report *report, lw_progress *totals) {
    checked_run run = {.memory = memory, .grid = grid, .launch = launch};
    bool again = false;
    lw_status status = lw_check_allowed_ids(launch->allowed, launch->allowed_count, report);
    if (status == LW_OK)
        status = run_once(&run, jobs, &again, report, totals);
    drop_saved_memory(&run, again);
    if (again && run.wants_thorough) {
        run.thorough = true;
        again = false;
        status = run_once(&run, jobs, &again, report, totals);
        drop_saved_memory(&run, again);
    }
    return again ? run_once(&run, 1, NULL, report, totals) : status;
}
