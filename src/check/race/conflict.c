#include "check/race/conflict.h"

#include <inttypes.h>

#include "base/bits.h"

/* The parts that all of the messages are made of. */
typedef struct wording {
    const char *access, *memory, *other_access, *other_wave;
    bool same_group;
} wording;

static const char *name_memory(const lw_machine *machine, const lw_touch *touch, uint64_t offset,
                               lw_arena *arena) {
    if (touch->space == LW_GLOBAL)
        return lw_arena_printf(arena, "byte %" PRIu64 " of `%s`", offset, touch->region->name);
    const lw_shared_block *block = lw_shared_block_at(machine->dispatch.kernel, offset);
    if (block)
        return lw_arena_printf(arena, "byte %" PRIu64 " of `%s`", offset - block->offset,
                               block->name);
    return lw_arena_printf(arena, "byte %" PRIu64 " of shared memory", offset);
}

static const char *name_wave(const lw_machine *machine, uint64_t wave, lw_arena *arena) {
    const uint32_t *shape = machine->dispatch.groups;
    uint64_t group = wave / machine->group_waves;
    uint64_t row = group / shape[0];
    if (!row)
        return lw_arena_printf(arena, "group %" PRIu64 ", wave %" PRIu64, group,
                               wave % machine->group_waves);
    return lw_arena_printf(arena, "group (%" PRIu64 ",%" PRIu64 ",%" PRIu64 "), wave %" PRIu64,
                           group % shape[0], row % shape[1], row / shape[1],
                           wave % machine->group_waves);
}

static const char *name_wait(const lw_isa_meaning *meaning, const lw_touch *touch,
                             const lw_conflict *conflict, lw_arena *arena) {
    unsigned queue = conflict->other.instruction->queue;
    const lw_counter *counter =
        &meaning->counters[lw_counter_for(meaning, queue, touch->space == LW_SHARED)];
    unsigned count = meaning->queues[queue].in_order ? conflict->later : 0;
    return lw_arena_printf(arena, counter->wait, LW_MIN(count, counter->largest - 1U));
}

static void explain_flight(lw_checker *checker, lw_finding *finding, const wording *words,
                           const char *wait, const lw_conflict *conflict) {
    lw_findings *findings = checker->findings;
    lw_findings_say(findings, finding, "this %s %s may overtake another wave's %s", words->access,
                    words->memory, words->other_access);
    if (!conflict->barrier) {
        lw_findings_fix(findings, finding,
                        "put `%s` between that %s and the atomic or flag that announces it", wait,
                        words->other_access);
        return;
    }
    lw_findings_note(
        findings, finding, lw_image_address(conflict->barrier),
        "it was still in flight at this barrier, which waits for waves, not for memory");
    lw_findings_fix(findings, finding, "put `%s` before the barrier", wait);
}

static const char *race_fix(const lw_touch *touch, const wording *words, const lw_event *other) {
    bool atomic = touch->op->opcode == LW_ATOMIC || other->role >= LW_ROLE_ATOMIC;
    if (words->same_group)
        return atomic ? "put a barrier between the two, or make both atomic"
                      : "put a barrier between the two, or give each wave bytes of its own";
    return atomic ? "make both atomic, or move one to another launch; no barrier orders groups"
                  : "give each group bytes of its own, use an atomic, or split the launch in two; "
                    "no barrier orders groups";
}

static void explain_race(lw_findings *findings, lw_finding *finding, const wording *words,
                         lw_conflict_kind kind, const char *fix) {
    const char *party = words->same_group ? "wave" : "group";
    if (kind == LW_CONFLICT_SAME_VALUE) {
        lw_findings_say(findings, finding, "another %s also stores this value to %s, in no order",
                        party, words->memory);
        fix = "let one of them store it; this is harmless only while the values agree";
    } else {
        lw_findings_say(findings, finding, "this %s %s races with another %s's %s", words->access,
                        words->memory, party, words->other_access);
    }
    lw_findings_fix(findings, finding, "%s", fix);
}

void lw_conflict_report(lw_checker *checker, const lw_wave *wave, const lw_touch *touch,
                        lw_conflict_kind kind, const lw_conflict *conflict) {
    lw_finding *finding = lw_checker_find(
        checker, wave, touch->op->access.scalar ? 0 : conflict->lanes,
        kind == LW_CONFLICT_IN_FLIGHT ? "missing-wait" : "race",
        kind == LW_CONFLICT_SAME_VALUE ? LW_WARNING : LW_ERROR, touch->instruction->address);
    if (!finding)
        return;
    const lw_machine *machine = checker->machine;
    const lw_event *other = &conflict->other;
    lw_arena arena = {0};
    wording words = {
        .access = touch->op->opcode == LW_LOAD    ? "load of"
                  : touch->op->opcode == LW_STORE ? "store to"
                                                  : "atomic on",
        .memory = name_memory(machine, touch, conflict->offset, &arena),
        .other_access = other->role == LW_ROLE_READ    ? "load"
                        : other->role == LW_ROLE_WRITE ? "store"
                                                       : "atomic",
        .other_wave = name_wave(machine, other->wave, &arena),
        .same_group = other->wave / machine->group_waves == wave->group->number,
    };
    lw_findings_note(checker->findings, finding, lw_image_address(other->instruction->address),
                     "the other %s, by %s", words.other_access, words.other_wave);
    if (kind == LW_CONFLICT_IN_FLIGHT)
        explain_flight(checker, finding, &words,
                       name_wait(machine->meaning, touch, conflict, &arena), conflict);
    else
        explain_race(checker->findings, finding, &words, kind, race_fix(touch, &words, other));
    lw_arena_free(&arena);
}
