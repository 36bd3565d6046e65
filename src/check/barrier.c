/* `barrier`: a group's waves meet at different barriers, or some wait for one that never comes. */
#include <inttypes.h>

#include "check/checker.h"
#include "emu/worker.h"

typedef struct barrier_site {
    unsigned observer;
    uint64_t address;
} barrier_site;

static bool arrive(lw_wave *wave, void *data) {
    wave->observed[((const barrier_site *)data)->observer] = data;
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    uint16_t index = (uint16_t)(block->instruction_count - 1);
    const lw_instruction *last = &block->instructions[index];
    if (!last->op_count || last->ops[last->op_count - 1].opcode != LW_BARRIER)
        return;
    barrier_site site = {observer->index, last->address};
    LW_PUSH(hooks->list, (lw_hook){.instruction = index,
                                   .function = arrive,
                                   .data = lw_arena_copy(hooks->arena, &site, sizeof site)});
}

static uint64_t barrier_of(const lw_observer *observer, const lw_wave *wave) {
    return ((const barrier_site *)wave->observed[observer->index])->address;
}

static const lw_wave *first_waiting(const lw_group *group) {
    for (uint32_t i = 0; i < group->wave_count; i++)
        if (group->waves[i]->state == LW_WAVE_AT_BARRIER)
            return group->waves[i];
    return NULL;
}

static void report_mismatch(lw_observer *observer, const lw_wave *wave, const lw_wave *other) {
    lw_checker *checker = ((lw_check *)observer)->checker;
    lw_finding *finding =
        lw_checker_find(checker, wave, 0, "barrier", LW_WARNING, barrier_of(observer, wave));
    if (!finding)
        return;
    lw_findings_say(checker->findings, finding, "waves %u and %u meet at different barriers",
                    other->index, wave->index);
    lw_findings_note(checker->findings, finding, lw_image_address(barrier_of(observer, other)),
                     "wave %u is at this one", other->index);
    lw_findings_fix(checker->findings, finding,
                    "any barrier releases any other; unless that is meant, move the barrier to "
                    "where every wave passes it equally often");
}

static void barrier_opens(lw_observer *observer, lw_group *group) {
    const lw_wave *first = first_waiting(group);
    for (uint32_t i = first->index + 1; i < group->wave_count; i++) {
        const lw_wave *wave = group->waves[i];
        if (wave->state == LW_WAVE_AT_BARRIER && wave->pc != first->pc) {
            report_mismatch(observer, wave, first);
            return;
        }
    }
}

/* A group that a fault has stopped is still as it was when it is released. */
static void release(lw_observer *observer, lw_group *group) {
    const lw_wave *waiting = first_waiting(group);
    const lw_fault *fault = waiting ? &waiting->worker->fault : NULL;
    if (!fault || fault->kind != LW_FAULT_STEP_LIMIT || fault->group_number != group->number)
        return;
    lw_checker *checker = ((lw_check *)observer)->checker;
    lw_finding *finding =
        lw_checker_find(checker, waiting, 0, "barrier", LW_ERROR, barrier_of(observer, waiting));
    if (!finding)
        return;
    lw_findings_say(checker->findings, finding,
                    "wave %u waits here for wave %u, which neither reaches a barrier nor ends",
                    waiting->index, fault->wave.wave);
    lw_findings_note(checker->findings, finding, lw_image_address(fault->pc),
                     "wave %u is still here after %" PRIu64 " instructions", fault->wave.wave,
                     checker->machine->max_steps);
    lw_findings_fix(checker->findings, finding,
                    "if the loop waits for something that is done after this barrier, do it before "
                    "the barrier, or let the looping wave pass a barrier first");
}

static void destroy(lw_check *check) {
    free(check);
}

lw_check *lw_check_barriers(lw_checker *checker) {
    if (checker->machine->group_waves == 1)
        return NULL;
    lw_check *check = lw_allocate(1, sizeof *check);
    *check = (lw_check){
        .observer = {.instrument = instrument, .barrier_opens = barrier_opens, .release = release},
        .destroy = destroy};
    return check;
}
