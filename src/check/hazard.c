/* `hazard`: follows every sequence that one of the instruction set's rules has begun to match. */
#include "check/pipeline.h"

typedef struct stepper {
    const lw_hazard_rule *rules;
    const lw_instruction *instruction;
    lw_sequences *sequences;
    lw_mistakes *mistakes;
} stepper;

static bool contains(lw_register_use outer, lw_register_use inner) {
    return lw_uses_overlap(outer, inner) && inner.slot >= outer.slot &&
           inner.slot + inner.words <= outer.slot + outer.words;
}

static bool is_same_sequence(const lw_sequence *a, const lw_sequence *b) {
    for (unsigned i = 0; i < 2; i++)
        if (a->held[i].words != b->held[i].words || a->held[i].halves != b->held[i].halves ||
            a->held[i].slot != b->held[i].slot)
            return false;
    return a->rule == b->rule && a->steps_taken == b->steps_taken &&
           memcmp(a->between, b->between, sizeof a->between) == 0;
}

bool lw_add_sequence(lw_sequences *sequences, const lw_sequence *sequence) {
    for (size_t i = 0; i < sequences->count; i++)
        if (is_same_sequence(&sequences->items[i], sequence))
            return false;
    LW_PUSH(*sequences, *sequence);
    return true;
}

static void word_hazard(const lw_mistake *mistake, const lw_subject *subject, lw_findings *findings,
                        lw_finding *finding) {
    const lw_hazard_rule *rule = &subject->meaning->hazards[mistake->kind];
    lw_bytes names = {0};
    for (size_t i = 0; i < 2 && mistake->registers[i].words; i++)
        lw_bytes_printf(&names, "%s%s ", i ? "and " : "",
                        lw_mistake_register(mistake, i, subject, findings));
    lw_findings_say(findings, finding, "%s%s", lw_bytes_text(&names),
                    rule->steps[mistake->number].text);
    for (size_t i = 0; i < mistake->number; i++)
        lw_findings_note(findings, finding, mistake->places[i], "%s", rule->steps[i].text);
    lw_findings_fix(findings, finding, "%s", rule->fix);
    lw_bytes_free(&names);
}

static bool reads_both(const lw_instruction *instruction, const lw_register_use held[2]) {
    for (unsigned a = 0; a < instruction->read_count; a++)
        for (unsigned b = 0; b < instruction->read_count; b++)
            if (a != b && contains(held[0], instruction->reads[a]) &&
                contains(held[1], instruction->reads[b]))
                return true;
    return false;
}

static bool takes_step(const lw_instruction *instruction, const lw_hazard_step *step,
                       const lw_register_use held[2]) {
    if (!(instruction->traits & step->traits))
        return false;
    switch (step->needs) {
    case LW_NEEDS_READ: return lw_find_overlap(instruction->reads, instruction->read_count, *held);
    case LW_NEEDS_READ_OF_BOTH: return reads_both(instruction, held);
    case LW_NEEDS_SPECIAL_READ:
        return lw_find_overlap(instruction->special, LW_COUNT(instruction->special), *held);
    case LW_NEEDS_WRITE:
        return lw_find_overlap(instruction->writes, instruction->write_count, *held);
    default: return true;
    }
}

/* Adds the sequence as it is after this instruction has taken its next step. */
static void advance(const stepper *s, lw_sequence sequence) {
    const lw_instruction *instruction = s->instruction;
    const lw_hazard_step *step = &s->rules[sequence.rule].steps[sequence.steps_taken];
    sequence.places[sequence.steps_taken++] = lw_instruction_place(instruction);
    if (step->holds == LW_HOLDS_SAME) {
        LW_PUSH(*s->sequences, sequence);
        return;
    }
    bool special = step->holds == LW_HOLDS_SPECIAL;
    const lw_register_use *uses = special ? instruction->special : instruction->writes;
    size_t count = special ? LW_COUNT(instruction->special) : instruction->write_count;
    lw_register_use before = sequence.held[0];
    memset(sequence.between, 0, sizeof sequence.between);
    for (size_t i = 0; i < count; i++) {
        bool fits = step->needs == LW_NEEDS_WRITE ? lw_uses_overlap(uses[i], before)
                    : special                     ? uses[i].words != 0
                                                  : uses[i].kind == LW_VECTOR;
        sequence.held[step->holds == LW_HOLDS_RESULT_TOO] = uses[i];
        if (fits)
            LW_PUSH(*s->sequences, sequence);
    }
}

static void complete(const stepper *s, const lw_sequence *sequence) {
    lw_mistake mistake = {
        .site = {"hazard", s->rules[sequence->rule].severity, lw_instruction_place(s->instruction)},
        .word = word_hazard,
        .registers = {sequence->held[0], sequence->held[1]},
        .kind = sequence->rule,
        .number = sequence->steps_taken};
    memcpy(mistake.places, sequence->places, sizeof mistake.places);
    LW_PUSH(*s->mistakes, mistake);
}

/* Returns whether the sequence still waits for the same step after this instruction. */
static bool go_on(const stepper *s, lw_sequence *sequence) {
    const lw_instruction *instruction = s->instruction;
    const lw_hazard_rule *rule = &s->rules[sequence->rule];
    const lw_hazard_step *step = &rule->steps[sequence->steps_taken];
    bool taken = takes_step(instruction, step, sequence->held);
    if (taken && (sequence->steps_taken + 1 == LW_HAZARD_STEPS || !step[1].traits)) {
        complete(s, sequence);
        return false;
    }
    if (instruction->traits & rule->separators)
        return false;
    if (taken)
        advance(s, *sequence);
    /* Taking such a step again later would lead to nothing new. */
    if (taken && step->holds == LW_HOLDS_SAME)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (lw_find_overlap(instruction->writes, instruction->write_count, sequence->held[i]))
            return false;
    for (unsigned i = 0; i < LW_HAZARD_WINDOWS; i++)
        if ((instruction->traits & step->windows[i].traits) &&
            ++sequence->between[i] > step->windows[i].most)
            return false;
    return true;
}

static bool applies(const lw_hazard_rule *rule, lw_target target) {
    return (rule->generations >> target.chip->generation & 1) &&
           (!rule->wave_size || rule->wave_size == target.wave_size);
}

void lw_step_sequences(lw_sequences *sequences, const lw_subject *subject,
                       const lw_instruction *instruction, lw_mistakes *mistakes) {
    stepper s = {subject->meaning->hazards, instruction, sequences, mistakes};
    size_t old_count = sequences->count, kept = 0;
    for (size_t i = 0; i < old_count; i++) {
        lw_sequence sequence = sequences->items[i];
        if (go_on(&s, &sequence))
            sequences->items[kept++] = sequence;
    }
    for (uint8_t rule = 0; s.rules[rule].generations; rule++)
        if ((instruction->traits & s.rules[rule].steps[0].traits) &&
            applies(&s.rules[rule], subject->dispatch->target))
            advance(&s, (lw_sequence){.rule = rule});

    /* What advanced lies behind the old ones. */
    size_t end = sequences->count;
    sequences->count = kept;
    for (size_t i = old_count; i < end; i++) {
        lw_sequence advanced = sequences->items[i];
        lw_add_sequence(sequences, &advanced);
    }
}
