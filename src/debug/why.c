/* The tree of causes: find the last write, ask what it used, and repeat for each of those. */
#include "debug/slice.h"

#include "base/bits.h"

typedef struct question {
    lw_cause cause;
    uint64_t asked_at;
    bool answered;
    size_t printed_at;
} question;

typedef struct inquiry {
    lw_replay *replay;
    const lw_why_limits *limits;
    LW_LIST(question) questions;
} inquiry;

typedef struct write_finder {
    lw_write_probe probe;
    lw_write write;
    bool found;
} write_finder;

static write_finder *finder_of(lw_probe *probe) {
    return (write_finder *)LW_OWNER(probe, lw_write_probe, probe);
}

static void keep_last(lw_write_watch *watch, const lw_write *write,
                      const lw_instruction *instruction) {
    (void)instruction;
    write_finder *finder = (write_finder *)watch;
    finder->write = *write;
    finder->found = true;
}

static bool untouched(lw_probe *probe, lw_replay *replay, size_t snapshot) {
    const lw_location *location = &finder_of(probe)->probe.watch.location;
    return location->storage == LW_IN_GLOBAL &&
           !lw_recording_wrote(&replay->recording, snapshot, location->address, location->size);
}

/* Nothing of a group's is written before the group starts. */
static bool search_is_over(lw_probe *probe, lw_replay *replay, size_t snapshot) {
    const write_finder *finder = finder_of(probe);
    const lw_location *location = &finder->probe.watch.location;
    if (finder->found || location->storage == LW_IN_GLOBAL)
        return finder->found;
    lw_replay_restore(replay, snapshot);
    return lw_group_number(replay->machine, location->wave) >= replay->source.next;
}

static bool same_place(const lw_location *a, const lw_location *b) {
    bool has_lane = a->storage == LW_IN_VECTOR || a->storage == LW_IN_PRIVATE;
    bool same_owner =
        a->storage == LW_IN_GLOBAL || (a->storage == LW_IN_SHARED ? lw_same_group(a->wave, b->wave)
                                                                  : lw_same_wave(a->wave, b->wave));
    return a->storage == b->storage && same_owner && (!has_lane || a->lane == b->lane) &&
           a->address < b->address + b->size && b->address < a->address + a->size;
}

static bool was_edited(const lw_replay *replay, const lw_location *location, uint64_t from,
                       uint64_t to) {
    for (size_t i = 0; i < replay->edits.count; i++) {
        const lw_edit *edit = &replay->edits.items[i];
        if (edit->moment >= from && edit->moment <= to && same_place(&edit->location, location))
            return true;
    }
    return false;
}

static bool is_input(const lw_replay *replay, const lw_location *location) {
    if (location->storage > LW_IN_VECTOR)
        return location->storage == LW_IN_GLOBAL;
    lw_write_watch watch = {.location = *location};
    unsigned registers =
        location->storage == LW_IN_VECTOR ? LW_VECTOR_REGISTERS : LW_SCALAR_REGISTERS;
    return location->address / 4 >= registers ||
           lw_watch_wants(&watch, lw_code_entry(replay->machine->code)->instructions);
}

static void ask(inquiry *ongoing, size_t parent, lw_operand_use use) {
    lw_replay *replay = ongoing->replay;
    const lw_cause *above =
        ongoing->questions.count ? &ongoing->questions.items[parent].cause : NULL;
    question asked = {.cause = {.kind = LW_CAUSE_CUT,
                                .parent = parent,
                                .depth = above ? above->depth + 1 : 0,
                                .is_address = use.is_address,
                                .location = use.location,
                                .value = lw_location_value(replay->worker, &use.location)},
                      .asked_at = lw_now(replay)};
    /* A scalar may be a mask, and then one lane's bit of it is what matters. */
    asked.cause.lane =
        above && use.location.storage == LW_IN_SCALAR ? above->lane : use.location.lane;
    asked.cause.wave = use.location.wave;
    LW_PUSH(ongoing->questions, asked);
}

static bool find_repeat(inquiry *ongoing, size_t index) {
    lw_cause *cause = &ongoing->questions.items[index].cause;
    for (size_t i = 0; i < ongoing->questions.count; i++) {
        const lw_cause *other = &ongoing->questions.items[i].cause;
        if (other->kind == LW_CAUSE_INSTRUCTION && other->moment == cause->moment &&
            same_place(&other->location, &cause->location)) {
            cause->kind = LW_CAUSE_REPEATED;
            cause->same_as = i;
            return true;
        }
    }
    return false;
}

static void ask_about_operands(inquiry *ongoing, size_t index) {
    lw_cause cause = ongoing->questions.items[index].cause;
    lw_replay_seek(ongoing->replay, cause.moment);
    lw_operand_uses uses = {0};
    lw_slice_instruction(lw_worker_wave(ongoing->replay->worker), &cause.location, cause.lane,
                         &uses);
    for (unsigned addresses = 0; addresses < 2U - ongoing->limits->skip_addresses; addresses++)
        for (size_t i = 0; i < uses.count; i++)
            if (uses.items[i].is_address == addresses)
                ask(ongoing, index, uses.items[i]);
    LW_LIST_FREE(uses);
}

static void answer(inquiry *ongoing, size_t index) {
    lw_replay *replay = ongoing->replay;
    question *asked = &ongoing->questions.items[index];
    lw_cause *cause = &asked->cause;
    asked->answered = true;
    write_finder finder = {0};
    lw_write_probe_init(&finder.probe, &cause->location, keep_last);
    bool constant = cause->location.storage == LW_IN_GLOBAL &&
                    !lw_memory_find(replay->machine->memory, cause->location.address, 1)->writable;
    if (!constant)
        lw_replay_search_back(replay, asked->asked_at,
                              &(lw_search){&finder.probe.probe, search_is_over, untouched});
    if (replay->interrupted)
        return;
    if (was_edited(replay, &cause->location, finder.found ? finder.write.moment + 1 : 0,
                   asked->asked_at)) {
        cause->kind = LW_CAUSE_EDIT;
        return;
    }
    if (!finder.found) {
        cause->kind = is_input(replay, &cause->location) ? LW_CAUSE_INPUT : LW_CAUSE_UNWRITTEN;
        return;
    }
    cause->moment = finder.write.moment;
    cause->pc = finder.write.pc;
    cause->wave = finder.write.wave;
    if (cause->location.storage != LW_IN_SCALAR)
        cause->lane = finder.write.lane;
    if (find_repeat(ongoing, index))
        return;
    cause->kind = LW_CAUSE_INSTRUCTION;
    ask_about_operands(ongoing, index);
}

/* What went into a value comes before what only went into an address. */
static unsigned remoteness(const inquiry *ongoing, size_t index) {
    enum { ADDRESS_PENALTY = 16 };
    unsigned total = 0;
    for (; index; index = ongoing->questions.items[index].cause.parent)
        total += ongoing->questions.items[index].cause.is_address ? ADDRESS_PENALTY : 1;
    return total;
}

static bool pick_question(const inquiry *ongoing, size_t *picked) {
    unsigned least = UINT32_MAX;
    for (size_t i = 0; i < ongoing->questions.count; i++) {
        const question *asked = &ongoing->questions.items[i];
        if (asked->answered || asked->cause.depth > ongoing->limits->depth)
            continue;
        unsigned distance = remoteness(ongoing, i);
        if (distance < least) {
            least = distance;
            *picked = i;
        }
    }
    return least != UINT32_MAX;
}

static void put_in_order(inquiry *ongoing, size_t index, size_t parent) {
    lw_debugger *debugger = &ongoing->replay->debugger;
    size_t own = ongoing->questions.items[index].printed_at = debugger->causes.count;
    LW_PUSH(debugger->causes, ongoing->questions.items[index].cause);
    LW_LAST(debugger->causes).parent = parent;
    for (size_t i = index + 1; i < ongoing->questions.count; i++)
        if (ongoing->questions.items[i].cause.parent == index)
            put_in_order(ongoing, i, own);
}

lw_status lw_replay_why(lw_debugger *debugger, const lw_location *location,
                        const lw_why_limits *limits) {
    lw_replay *replay = (lw_replay *)debugger;
    uint64_t now = lw_now(replay);
    uint64_t value = 0;
    if (!lw_location_read(replay->worker, location, &value))
        return LW_USAGE_ERROR;
    inquiry ongoing = {replay, limits, {0}};
    ask(&ongoing, 0, (lw_operand_use){*location, false});
    replay->interruptible = true;
    replay->interrupted = false;
    size_t next = 0;
    for (size_t i = 0; i < limits->nodes && !replay->interrupted && pick_question(&ongoing, &next);
         i++)
        answer(&ongoing, next);
    replay->interruptible = false;
    lw_replay_seek(replay, now);

    put_in_order(&ongoing, 0, 0);
    for (size_t i = 0; i < debugger->causes.count; i++) {
        lw_cause *cause = &debugger->causes.items[i];
        cause->same_as = ongoing.questions.items[cause->same_as].printed_at;
    }
    LW_LIST_FREE(ongoing.questions);
    return replay->interrupted ? LW_INTERRUPTED : LW_OK;
}
