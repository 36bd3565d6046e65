/* Checks that watch a run.
 *
 * A checked launch is first screened on every thread, which only has to tell whether anything might
 * be wrong. If so, memory is put back and the launch runs again on one thread, and the findings
 * come from there. So they are the same for any number of jobs, and a check may screen with a
 * cheaper and more suspicious method than the one that explains. */
#ifndef LW_CHECK_CHECKER_H
#define LW_CHECK_CHECKER_H

#include <pthread.h>

#include "check/mistake.h"
#include "emu/machine.h"

typedef struct lw_checker lw_checker;

/* The first member of each check's own struct. */
typedef struct lw_check lw_check;
struct lw_check {
    lw_observer observer;
    lw_checker *checker;
    void (*destroy)(lw_check *check);
};

struct lw_checker {
    lw_machine *machine;
    lw_findings *findings;
    bool screening;
    bool thorough; /* a screen may take no short cut that it could come to regret */
    atomic_bool suspicious, wants_thorough;
    pthread_mutex_t lock; /* for `findings`, while screening */
    lw_check *checks[LW_MAX_OBSERVERS];
    unsigned check_count;

    /* If set, hears of each new finding, before it is filled in. */
    void (*found)(void *context, const lw_wave *wave, const lw_finding *finding, uint64_t address);
    void *found_context;

    /* An access can come lane by lane; what one instruction does in one wave counts once. */
    struct {
        lw_site site;
        uint64_t group, wave, steps;
        lw_finding *first; /* if it was the site's first occurrence */
    } latest;

    const lw_check *paths;
    bool ending_explained; /* a fault that ends the run only follows from a finding */
};

/* Sets every check to watch a machine that has not yet run. */
lw_checker *lw_checker_create(lw_machine *machine, const lw_launch *launch, bool screening,
                              bool thorough);
void lw_checker_destroy(lw_checker *checker);

/* Counts a finding at a guest address, with this wave and these lanes if it is the first. Returns
 * it only then, and never while screening, for the caller to fill in through `findings`. */
lw_finding *lw_checker_find(lw_checker *checker, const lw_wave *wave, uint64_t lanes,
                            const char *id, lw_severity severity, uint64_t address);

/* The same for a mistake that words itself. Returns whether it made a new finding. */
bool lw_checker_report(lw_checker *checker, const lw_wave *wave, uint64_t lanes,
                       const lw_mistake *mistake, const lw_subject *subject);

/* While screening: asks for the second run. */
static inline void lw_checker_suspect(lw_checker *checker) {
    atomic_store_explicit(&checker->suspicious, true, memory_order_relaxed);
}

/* While screening: asks for a thorough screen in place of this one. */
static inline void lw_checker_screen_again(lw_checker *checker) {
    atomic_store_explicit(&checker->wants_thorough, true, memory_order_relaxed);
    lw_checker_suspect(checker);
}

/* Findings go by addresses in the image; waves run at guest addresses. */
static inline uint64_t lw_image_address(uint64_t guest_address) {
    return guest_address - LW_IMAGE_ADDRESS;
}

/* Runs a launch with every check. */
lw_status lw_run_checked(lw_memory *memory, const lw_grid *grid, const lw_launch *launch,
                         unsigned jobs, lw_report *report, lw_progress *totals);

/* The checks. Each returns NULL if it has nothing to watch in this launch. */
lw_check *lw_check_paths(lw_checker *checker);
lw_check *lw_check_descriptor(lw_checker *checker);
lw_check *lw_check_barriers(lw_checker *checker);
lw_check *lw_check_nesting(lw_checker *checker);
lw_check *lw_check_uninitialized(lw_checker *checker);
lw_check *lw_check_races(lw_checker *checker);
lw_check *lw_check_shared_blocks(lw_checker *checker);

#endif
