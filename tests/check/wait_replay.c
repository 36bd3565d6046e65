#include "check/wait_replay.h"

#include "base/bits.h"
#include "check/one_run.h"
#include "emu/code.h"

typedef struct access_record {
    uint64_t address;
    unsigned bytes, opcode, wave, counter;
    judged_wait *completed_by; /* the first wait after it */
    bool done;                 /* a second wait has come too */
} access_record;

typedef struct replay {
    lw_observer observer;
    judged_waits *waits;
    LW_LIST(access_record) records;
    size_t before_barrier; /* how many of the records */
} replay;

typedef struct wait_hook {
    replay *self;
    judged_wait *wait;
} wait_hook;

enum { CONFLICTED = 4 };

static bool pass_wait(lw_wave *wave, void *data) {
    const wait_hook *hook = data;
    for (size_t i = 0; i < hook->self->records.count; i++) {
        access_record *record = &hook->self->records.items[i];
        if (record->wave != wave->index || !(hook->wait->empties >> record->counter & 1))
            continue;
        if (!record->completed_by)
            record->completed_by = hook->wait;
        record->done |= record->completed_by != hook->wait;
    }
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    replay *self = (replay *)observer;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        for (size_t k = 0; k < self->waits->count; k++) {
            wait_hook hook = {self, &self->waits->items[k]};
            if (LW_IMAGE_ADDRESS + hook.wait->address == block->instructions[i].address)
                LW_PUSH(hooks->list,
                        (lw_hook){.instruction = (uint16_t)i,
                                  .function = pass_wait,
                                  .data = lw_arena_copy(hooks->arena, &hook, sizeof hook)});
        }
    }
}

static void add_record(replay *self, access_record now) {
    for (size_t i = 0; i < self->before_barrier; i++) {
        const access_record *old = &self->records.items[i];
        if (old->address < now.address + now.bytes && now.address < old->address + old->bytes &&
            old->wave != now.wave && old->completed_by &&
            (old->opcode != now.opcode || now.opcode == LW_STORE))
            old->completed_by->guards |= CONFLICTED;
    }
    LW_PUSH(self->records, now);
}

static void touch(lw_observer *observer, lw_wave *wave, const lw_touch *t) {
    unsigned counter = t->space == LW_SHARED || t->op->access.scalar ? LGKM
                       : t->op->result.words                         ? VM
                                                                     : VS;
    uint64_t start = (uint64_t)t->start + (t->region ? t->region->address : 0);
    for (uint32_t left = t->space == LW_PRIVATE ? 0 : t->lanes; left; left &= left - 1)
        add_record((replay *)observer,
                   (access_record){.address = start + t->offsets[lw_first_bit(left)],
                                   .bytes = t->op->access.bytes,
                                   .opcode = t->op->opcode,
                                   .wave = wave->index,
                                   .counter = counter});
}

/* Only here are accesses dropped, since the other waves may run earlier or later. */
static void barrier_opens(lw_observer *observer, lw_group *group) {
    (void)group;
    replay *self = (replay *)observer;
    size_t kept = 0;
    for (size_t i = 0; i < self->records.count; i++)
        if (!self->records.items[i].done)
            self->records.items[kept++] = self->records.items[i];
    self->before_barrier = self->records.count = kept;
}

static void group_starts(lw_observer *observer, lw_group *group) {
    (void)group;
    replay *self = (replay *)observer;
    self->before_barrier = self->records.count = 0;
}

void replay_waits(lw_device *device, const lw_launch *launch, judged_waits *waits) {
    replay self = {.observer = {.instrument = instrument,
                                .touch = touch,
                                .barrier_opens = barrier_opens,
                                .group_starts = group_starts},
                   .waits = waits};
    run_observed(device, launch, &self.observer);
    for (judged_wait *wait = waits->items; wait < waits->items + waits->count; wait++) {
        bool matters = (wait->guards & CONFLICTED) || wait->partial;
        wait->guards &= GUARDS_REGISTER | (matters ? GUARDS_BARRIER : 0);
    }
    LW_LIST_FREE(self.records);
}
