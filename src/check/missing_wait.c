/* `missing-wait`: a register is read or overwritten while a load may still fill it.
 *
 * A wait until a counter is N proves a load complete if N is zero, or if the load is in order and
 * at least N in-order operations have been issued on that counter since. */
#include "base/bits.h"
#include "check/pipeline.h"

enum { OVERWRITTEN = 1 };

static bool same_registers(lw_register_use a, lw_register_use b) {
    return a.kind == b.kind && a.slot == b.slot && a.words == b.words && a.halves == b.halves;
}

bool lw_add_load(lw_loads *loads, const lw_load *load) {
    for (size_t i = 0; i < loads->count; i++) {
        lw_load *known = &loads->items[i];
        if (known->queue != load->queue || !same_registers(known->reg, load->reg))
            continue;
        bool changed = load->counters & ~known->counters;
        known->counters |= load->counters;
        for (unsigned counter = 0; counter < LW_MAX_COUNTERS; counter++) {
            changed |= load->later[counter] < known->later[counter];
            known->later[counter] = LW_MIN(known->later[counter], load->later[counter]);
        }
        if (changed)
            known->place = load->place;
        return changed;
    }
    LW_PUSH(*loads, *load);
    return true;
}

static void apply_waits(lw_load *load, const uint8_t *waits) {
    for (unsigned left = load->counters; left; left &= left - 1) {
        unsigned counter = lw_first_bit(left);
        if (waits[counter] <= load->later[counter])
            load->counters &= (uint8_t)~(1U << counter);
    }
}

/* A full counter stalls the wave, so an operation that many places back is complete. */
static void count_later_operation(lw_load *load, const lw_isa_meaning *meaning,
                                  const lw_queue *queue) {
    if (!queue->in_order || !meaning->queues[load->queue].in_order)
        return;
    for (unsigned left = load->counters & queue->counters; left; left &= left - 1) {
        unsigned counter = lw_first_bit(left);
        if (++load->later[counter] >= meaning->counters[counter].largest)
            load->counters &= (uint8_t)~(1U << counter);
    }
}

static void word_missing_wait(const lw_mistake *mistake, const lw_subject *subject,
                              lw_findings *findings, lw_finding *finding) {
    const lw_isa_meaning *meaning = subject->meaning;
    const lw_queue *queue = &meaning->queues[mistake->number];
    const char *name = lw_mistake_register(mistake, 0, subject, findings);
    lw_findings_say(findings, finding, "%s is %s while its load may still be in flight", name,
                    mistake->kind == OVERWRITTEN ? "overwritten" : "read");
    bool counts = meaning->counters[lw_first_bit(queue->counters)].largest > 1;
    lw_findings_note(findings, finding, mistake->places[0], "this %s fills %s%s", queue->name, name,
                     queue->in_order || !counts
                         ? ""
                         : "; these complete in any order, so only a count of 0 "
                           "proves that one has");
    lw_bytes waits = {0};
    for (size_t counter = 0; counter < meaning->counter_count; counter++) {
        if (mistake->waits[counter] == LW_NO_WAIT)
            continue;
        lw_bytes_puts(&waits, waits.size ? " and `" : "`");
        lw_bytes_printf(&waits, meaning->counters[counter].wait, mistake->waits[counter]);
        lw_bytes_putc(&waits, '`');
    }
    lw_findings_fix(findings, finding, "put %s before this", lw_bytes_text(&waits));
    lw_bytes_free(&waits);
}

/* A queue on several counters has several ways to memory, and its results can pass each other. */
static bool lands_after(const lw_isa_meaning *meaning, const lw_instruction *instruction,
                        const lw_load *load) {
    const lw_queue *queue = &meaning->queues[instruction->queue];
    return instruction->queue && queue->in_order && meaning->queues[load->queue].in_order &&
           queue->counters == load->counters && !(queue->counters & (queue->counters - 1));
}

/* The mistake shows the load that needs the strictest wait, and its fix serves them all. */
static bool blame(const lw_load *load, const lw_subject *subject, const lw_instruction *instruction,
                  lw_mistake *mistake) {
    const lw_register_use *read =
        lw_find_overlap(instruction->reads, instruction->read_count, load->reg);
    const lw_register_use *use = read;
    if (!use && !lands_after(subject->meaning, instruction, load))
        use = lw_find_overlap(instruction->writes, instruction->write_count, load->reg);
    if (!use)
        return false;
    for (unsigned left = load->counters; left; left &= left - 1) {
        unsigned counter = lw_first_bit(left);
        if (load->later[counter] >= mistake->waits[counter])
            continue;
        mistake->waits[counter] = load->later[counter];
        mistake->registers[0] = lw_common_registers(*use, load->reg);
        mistake->places[0] = load->place;
        mistake->kind = read ? 0 : OVERWRITTEN;
        mistake->number = load->queue;
    }
    return true;
}

void lw_step_loads(lw_loads *loads, const lw_subject *subject, const lw_instruction *instruction,
                   lw_mistakes *mistakes) {
    const lw_queue *queue = &subject->meaning->queues[instruction->queue];
    uint32_t place = lw_instruction_place(instruction);
    lw_mistake mistake = {.site = {"missing-wait", LW_ERROR, place}, .word = word_missing_wait};
    memset(mistake.waits, LW_NO_WAIT, sizeof mistake.waits);

    size_t kept = 0;
    for (size_t i = 0; i < loads->count; i++) {
        lw_load load = loads->items[i];
        apply_waits(&load, instruction->waits);
        /* A load is blamed once: the wait before its first use serves the later ones too. */
        if (!load.counters || blame(&load, subject, instruction, &mistake))
            continue;
        count_later_operation(&load, subject->meaning, queue);
        if (load.counters)
            loads->items[kept++] = load;
    }
    loads->count = kept;
    if (mistake.registers[0].words)
        LW_PUSH(*mistakes, mistake);

    for (unsigned i = 0; instruction->queue && i < instruction->write_count; i++)
        lw_add_load(loads, &(lw_load){.reg = instruction->writes[i],
                                      .place = place,
                                      .queue = instruction->queue,
                                      .counters = queue->counters});
}
