#include "check/race/order.h"

#include "check/race/race.h"

/* Time goes in twos, which leaves room for a moment just after a store's start. */
enum { TICK = 2 };

void lw_timeline_step(const lw_ordering *ordering, lw_timeline *line,
                      const lw_instruction *instruction) {
    const lw_isa_meaning *meaning = ordering->machine->meaning;
    lw_moment *now = &line->now;
    now->time += TICK;
    now->barrier = 0;
    if (instruction->op_count && instruction->ops[instruction->op_count - 1].opcode == LW_BARRIER)
        now->barrier = instruction->address;
    lw_flight_step(&line->flight, meaning, instruction);
    for (unsigned queue = 1; queue < meaning->queue_count; queue++)
        for (unsigned shared = 0; shared < 2; shared++)
            now->in_flight[shared][queue] =
                line->flight.counts[queue][lw_counter_for(meaning, queue, shared)];
    now->issued[instruction->queue]++;
}

void lw_timelines_meet(lw_ordering *ordering, const lw_group *group, lw_timeline *lines) {
    lw_clocks *clocks = &ordering->history.clocks;
    lw_clock *all = NULL;
    for (unsigned i = 0; i < group->wave_count; i++) {
        lw_clock_join(clocks, &all, lines[i].known);
        lw_clock_drop(clocks, lines[i].known);
    }
    for (unsigned i = 0; i < group->wave_count; i++) {
        lw_moment *now = &lines[i].now;
        /* A wave ends only when all that it has started is done. */
        if (group->waves[i]->state == LW_WAVE_ENDED)
            memset(now->in_flight, 0, sizeof now->in_flight);
        now->time += TICK;
        lw_clock_learn(clocks, &all, lines[i].wave, now);
    }
    for (unsigned i = 0; i < group->wave_count; i++)
        lines[i].known = lw_clock_keep(all);
    lw_clock_drop(clocks, all);
}

void lw_timeline_acquire(lw_ordering *ordering, lw_timeline *line, lw_event *source, bool awaited) {
    lw_clocks *clocks = &ordering->history.clocks;
    lw_clock_join(clocks, &line->known, source->clock);
    if (!source->before)
        return;
    /* Unless it was awaited, the store itself stays unordered: an update that goes from a coherent
     * load to a store can still be lost. */
    lw_moment moment = *source->before;
    if (awaited) {
        source->is_signal = true;
    } else {
        unsigned queue = source->instruction->queue;
        moment.time--;
        moment.issued[queue]--;
        for (unsigned shared = 0; shared < 2; shared++)
            if (moment.in_flight[shared][queue])
                moment.in_flight[shared][queue]--;
    }
    lw_clock_learn(clocks, &line->known, source->wave, &moment);
}

lw_order lw_timeline_order(const lw_ordering *ordering, const lw_timeline *line,
                           const lw_event *event, bool shared) {
    unsigned queue = event->instruction->queue;
    const lw_moment *known = lw_clock_find(&ordering->history.clocks, line->known, event->wave);
    if (!known || known->issued[queue] < event->number)
        return LW_UNRELATED;
    if (lw_moment_is_past(known, shared, queue, event->number))
        return LW_ENDED_BEFORE;
    /* A signal that has been seen has arrived, and shared memory serves each wave in order. */
    if (!known->barrier && (event->is_signal || shared))
        return LW_ENDED_BEFORE;
    uint32_t waves = ordering->machine->group_waves;
    bool through_one_cache = ordering->shares_cache && !shared && !event->scalar &&
                             (known->barrier || event->wave / waves == line->wave / waves);
    return through_one_cache ? LW_ENDED_BEFORE : LW_STARTED_BEFORE;
}
