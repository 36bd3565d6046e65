/* The observer that counts. Each lw_group has counts of its own, which are summed at the end. */
#include <pthread.h>

#include "base/bits.h"
#include "stats/stats.h"

typedef LW_LIST(lw_counts) counts_list;

typedef struct counter {
    lw_observer observer;
    lw_core core;
    LW_LIST(const lw_instruction *) instructions; /* as they were lifted; counts go by this order */
    pthread_mutex_t lock;                         /* for `sums` */
    counts_list sums;
} counter;

typedef struct span {
    uint64_t low, high;
} span;

typedef struct tally {
    counts_list counts;
    /* What the running instruction has touched: in global memory, all of it; in shared memory, what
     * one operation has for one pass of lanes. */
    size_t running;
    LW_LIST(span) global, shared;
    const lw_op *shared_op;
    uint32_t shared_pass;
} tally;

typedef struct site {
    const counter *counter;
    size_t index;
    bool lane_by_lane;
} site;

/* An insertion sort, since lanes are nearly always in order. Returns how many spans are left. */
static size_t merge_spans(span *spans, size_t count) {
    for (size_t i = 1; i < count; i++) {
        span moved = spans[i];
        size_t at = i;
        for (; at && spans[at - 1].low > moved.low; at--)
            spans[at] = spans[at - 1];
        spans[at] = moved;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && spans[i].low <= spans[kept - 1].high)
            spans[kept - 1].high = LW_MAX(spans[kept - 1].high, spans[i].high);
        else
            spans[kept++] = spans[i];
    }
    return kept;
}

static void count_transactions(const lw_core *core, tally *own) {
    lw_counts *counts = &own->counts.items[own->running];
    size_t count = merge_spans(own->global.items, own->global.count);
    uint64_t bytes = 0;
    uint64_t next_line = 0;
    for (size_t i = 0; i < count; i++) {
        span used = own->global.items[i];
        uint64_t first_line = LW_MAX(used.low / core->line_bytes, next_line);
        next_line = (used.high - 1) / core->line_bytes + 1;
        counts->transactions += next_line - first_line;
        bytes += used.high - used.low;
    }
    counts->least_transactions += (bytes + core->line_bytes - 1) / core->line_bytes;
    own->global.count = 0;
}

/* A bank serves one word in a turn, to any number of lanes. These spans count words. */
static void count_bank_turns(const lw_core *core, tally *own) {
    lw_counts *counts = &own->counts.items[own->running];
    size_t count = merge_spans(own->shared.items, own->shared.count);
    uint32_t asked[LW_MAX_LANES] = {0};
    uint32_t words = 0;
    uint32_t turns = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint64_t word = own->shared.items[i].low; word < own->shared.items[i].high; word++) {
            uint32_t depth = ++asked[(uint32_t)word % core->banks];
            turns = LW_MAX(turns, depth);
            words++;
        }
    }
    counts->bank_turns += turns;
    counts->bank_conflicts += turns - (words + core->banks - 1) / core->banks;
    own->shared.count = 0;
}

static void finish_instruction(const lw_core *core, tally *own) {
    if (own->global.count)
        count_transactions(core, own);
    if (own->shared.count)
        count_bank_turns(core, own);
}

static void lengthen(counts_list *list, size_t count) {
    while (list->count < count)
        LW_PUSH(*list, (lw_counts){0});
}

static bool start_instruction(lw_wave *wave, void *data) {
    const site *at = data;
    tally *own = wave->group->observed[at->counter->observer.index];
    finish_instruction(&at->counter->core, own);
    lengthen(&own->counts, at->index + 1);
    own->running = at->index;
    lw_counts *counts = &own->counts.items[at->index];
    counts->executions++;
    if (at->lane_by_lane) {
        counts->lanes += wave->lanes;
        counts->active_lanes += (unsigned)__builtin_popcountll(lw_wave_exec(wave));
    }
    return false;
}

static void watch(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    tally *own = wave->group->observed[observer->index];
    if (own->shared.count && (own->shared_op != touch->op || own->shared_pass != touch->first_lane))
        count_bank_turns(&((counter *)observer)->core, own);
    own->shared_op = touch->op;
    own->shared_pass = touch->first_lane;
    for (uint32_t lanes = touch->lanes; lanes; lanes &= lanes - 1) {
        uint64_t low = (uint64_t)touch->start + touch->offsets[lw_first_bit(lanes)];
        uint64_t high = low + touch->op->access.bytes;
        if (touch->space == LW_GLOBAL)
            LW_PUSH(own->global,
                    (span){touch->region->address + low, touch->region->address + high});
        else if (touch->space == LW_SHARED)
            LW_PUSH(own->shared, (span){low / 4, (high + 3) / 4});
    }
}

/* Reading one lane of a register, or writing one, takes no notice of which are active. */
static bool works_lane_by_lane(const lw_instruction *instruction) {
    for (unsigned i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        if (lw_is_memory(op->opcode) ? !op->access.scalar : op->masked || op->opcode == LW_BALLOT)
            return true;
    }
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    counter *self = (counter *)observer;
    for (uint16_t i = 0; i < block->instruction_count && !(block->flags & LW_BLOCK_ENTRY); i++) {
        site at = {self, self->instructions.count, works_lane_by_lane(&block->instructions[i])};
        LW_PUSH(self->instructions, &block->instructions[i]);
        LW_PUSH(hooks->list, (lw_hook){.instruction = i,
                                       .function = start_instruction,
                                       .data = lw_arena_copy(hooks->arena, &at, sizeof at)});
    }
}

static void start_group(lw_observer *observer, lw_group *group) {
    if (!group->observed[observer->index])
        group->observed[observer->index] = lw_allocate(1, sizeof(tally));
}

static void release(lw_observer *observer, lw_group *group) {
    counter *self = (counter *)observer;
    tally *own = group->observed[observer->index];
    if (!own)
        return;
    finish_instruction(&self->core, own);
    pthread_mutex_lock(&self->lock);
    lengthen(&self->sums, own->counts.count);
    for (size_t i = 0; i < own->counts.count; i++)
        lw_counts_add(&self->sums.items[i], &own->counts.items[i]);
    pthread_mutex_unlock(&self->lock);
    LW_LIST_FREE(own->counts);
    LW_LIST_FREE(own->global);
    LW_LIST_FREE(own->shared);
    free(own);
}

lw_status lw_run_counted(lw_machine *machine, const lw_launch *launch, unsigned jobs,
                         lw_report *report, lw_progress *totals) {
    if (!launch->stats)
        return lw_machine_run(machine, launch, jobs, report, totals);
    counter self = {.observer = {.instrument = instrument,
                                 .touch = watch,
                                 .group_starts = start_group,
                                 .release = release},
                    .core = machine->meaning->core(&machine->dispatch)};
    pthread_mutex_init(&self.lock, NULL);
    lw_machine_observe(machine, &self.observer);
    lw_status status = lw_machine_run(machine, launch, jobs, report, totals);

    lw_stats_begin(launch->stats, machine);
    for (size_t i = 0; i < self.sums.count; i++)
        if (self.sums.items[i].executions)
            lw_stats_add(launch->stats, machine, self.instructions.items[i], &self.sums.items[i]);
    lw_stats_end(launch->stats);
    pthread_mutex_destroy(&self.lock);
    LW_LIST_FREE(self.instructions);
    LW_LIST_FREE(self.sums);
    return status;
}
