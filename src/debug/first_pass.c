/* A run from the start with no points set goes straight to its end. So the checks can screen the
 * recorded run itself, and if they find nothing, no scout is ever needed. */
#include "debug/replay.h"

#include "check/checker.h"

/* The checks must see the first group start, so the worker starts again. */
static lw_checker *attach_checks(lw_replay *replay) {
    lw_worker_forget_code(replay->worker);
    lw_worker_destroy(replay->worker);
    lw_checker *checker = lw_checker_create(replay->machine, &replay->launch, true, false);
    replay->source.next = 0;
    replay->worker = lw_worker_create(replay->machine, &replay->source, LW_REPLAY_RESIDENT_BYTES);
    return checker;
}

/* The recording's observer is the first, and stays. */
static void detach_checks(lw_replay *replay, lw_checker *checker) {
    lw_machine *machine = replay->machine;
    lw_worker *worker = replay->worker;
    for (; machine->observer_count > 1; machine->observer_count--) {
        lw_observer *observer = machine->observers[machine->observer_count - 1];
        for (size_t i = 0; observer->release && i < worker->groups.count; i++)
            observer->release(observer, worker->groups.items[i]);
    }
    machine->touch_observers[1] = NULL;
    worker->announces_loads = false;
    lw_worker_forget_code(worker);
    lw_checker_destroy(checker);
}

void lw_try_first_pass(lw_replay *replay) {
    enum { STINT = 1 << 20 };
    if (replay->launch.fast || replay->furthest || replay->scout || replay->edits.count ||
        replay->debugger.points.count)
        return;
    lw_checker *checker = attach_checks(replay);
    lw_worker_state state = LW_WORKER_PAUSED;
    while (state == LW_WORKER_PAUSED && !checker->suspicious && !lw_replay_interrupted(replay))
        state = lw_replay_run(replay, lw_now(replay) + STINT, false);
    bool in_doubt = checker->suspicious || state == LW_WORKER_FAULTED;
    detach_checks(replay, checker);
    replay->spotless = !in_doubt && state == LW_WORKER_DONE;
    if (in_doubt)
        lw_replay_restore(replay, 0);
}
