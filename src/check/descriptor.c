#include "check/descriptor.h"

#include <inttypes.h>

#include "object/places.h"

/* Further out, an address is no slip in the arguments' layout but a stray pointer. */
enum { NEAR_THE_ARGUMENTS = 1 << 20 };

static lw_mistake mistake_at(const lw_instruction *instruction, lw_severity severity,
                             lw_wording *word) {
    return (lw_mistake){.site = {"descriptor", severity, lw_instruction_place(instruction)},
                        .word = word};
}

static void note_declaration(const lw_subject *subject, lw_findings *findings,
                             lw_finding *finding) {
    const lw_kernel *kernel = subject->dispatch->kernel;
    if (!kernel->declared.line)
        return;
    lw_arena arena = {0};
    lw_place place = lw_program_line_place(subject->program, kernel->declared, &arena);
    lw_report_note(lw_findings_report(findings), finding, &place, "`%s` is described here",
                   kernel->name);
    lw_arena_free(&arena);
}

void lw_check_description(const lw_subject *subject, lw_findings *findings) {
    lw_arena arena = {0};
    lw_quarrels quarrels = {0};
    subject->meaning->descriptor->find_quarrels(subject->program, subject->dispatch, &arena,
                                                &quarrels);
    for (size_t i = 0; i < quarrels.count; i++) {
        const lw_quarrel *quarrel = &quarrels.items[i];
        lw_finding *finding = lw_findings_add_to_kernel(findings, subject->dispatch->kernel,
                                                        "descriptor", quarrel->severity);
        if (finding) {
            lw_findings_say(findings, finding, "%s", quarrel->message);
            lw_findings_fix(findings, finding, "%s", quarrel->fix);
        }
    }
    LW_LIST_FREE(quarrels);
    lw_arena_free(&arena);
}

static void word_registers(const lw_mistake *mistake, const lw_subject *subject,
                           lw_findings *findings, lw_finding *finding) {
    lw_findings_say(findings, finding,
                    "%s is used, but the descriptor gives `%s` only %u vector registers",
                    lw_mistake_register(mistake, 0, subject, findings),
                    subject->dispatch->kernel->name, subject->grant.vector_registers);
    note_declaration(subject, findings, finding);
    lw_findings_fix(findings, finding, subject->meaning->descriptor->more_registers,
                    mistake->registers[0].slot + 1);
}

lw_mistake lw_lack_of_registers(const lw_instruction *instruction, unsigned last) {
    lw_mistake mistake = mistake_at(instruction, LW_ERROR, word_registers);
    mistake.registers[0] = (lw_register_use){LW_VECTOR, 1, (uint16_t)last, LW_BOTH_HALVES};
    return mistake;
}

static void word_memory(const lw_mistake *mistake, const lw_subject *subject, lw_findings *findings,
                        lw_finding *finding) {
    const lw_descriptor_rules *rules = subject->meaning->descriptor;
    bool shared = mistake->kind == LW_SHARED;
    lw_findings_say(findings, finding, "this uses %s, but the descriptor gives `%s` none",
                    shared ? "shared memory" : "scratch", subject->dispatch->kernel->name);
    note_declaration(subject, findings, finding);
    lw_findings_fix(findings, finding, "%s", shared ? rules->more_shared : rules->more_private);
}

lw_mistake lw_lack_of_shared_memory(const lw_instruction *instruction, lw_severity severity) {
    lw_mistake mistake = mistake_at(instruction, severity, word_memory);
    mistake.kind = LW_SHARED;
    return mistake;
}

static void word_wave_size(const lw_mistake *mistake, const lw_subject *subject,
                           lw_findings *findings, lw_finding *finding) {
    (void)mistake;
    unsigned lanes = subject->dispatch->target.wave_size;
    lw_findings_say(findings, finding, "this masks %u lanes, but the waves of `%s` have %u",
                    lanes == 32 ? 64 : 32, subject->dispatch->kernel->name, lanes);
    note_declaration(subject, findings, finding);
    lw_findings_fix(findings, finding, "%s", subject->meaning->descriptor->other_wave_size);
}

static unsigned vectors_needed(const lw_register_use *uses, size_t count, unsigned needed) {
    for (size_t i = 0; i < count; i++) {
        unsigned end = uses[i].slot + uses[i].words;
        if (uses[i].kind == LW_VECTOR && end <= LW_VECTOR_REGISTERS && end > needed)
            needed = end;
    }
    return needed;
}

static bool uses_private_memory(const lw_instruction *instruction) {
    for (unsigned i = 0; instruction->queue && i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        if (lw_is_memory(op->opcode) && op->access.space == LW_PRIVATE)
            return true;
    }
    return false;
}

void lw_check_grant(const lw_subject *subject, const lw_instruction *instruction,
                    lw_mistakes *mistakes) {
    const lw_kernel *kernel = subject->dispatch->kernel;
    unsigned needed = vectors_needed(instruction->reads, instruction->read_count, 0);
    needed = vectors_needed(instruction->writes, instruction->write_count, needed);
    if (needed > subject->grant.vector_registers)
        LW_PUSH(*mistakes, lw_lack_of_registers(instruction, needed - 1));

    bool has_private =
        subject->grant.private_memory && (kernel->private_bytes || kernel->dynamic_stack);
    if (!has_private && uses_private_memory(instruction))
        LW_PUSH(*mistakes, mistake_at(instruction, LW_ERROR, word_memory));

    if (instruction->traits & subject->grant.other_wave_size_traits)
        LW_PUSH(*mistakes, mistake_at(instruction, LW_WARNING, word_wave_size));
}

static void word_arguments(const lw_mistake *mistake, const lw_subject *subject,
                           lw_findings *findings, lw_finding *finding) {
    const lw_kernel *kernel = subject->dispatch->kernel;
    lw_findings_say(findings, finding,
                    "this reads the arguments at offset %" PRIu64 ", but `%s` has %u bytes of them",
                    mistake->number, kernel->name, kernel->argument_bytes);
    note_declaration(subject, findings, finding);
    lw_findings_fix(findings, finding, "%s", subject->meaning->descriptor->more_arguments);
}

/* Only the start counts: compilers round a load's size up. */
bool lw_check_argument_access(const lw_subject *subject, const lw_instruction *instruction,
                              uint64_t address, lw_mistake *mistake) {
    const lw_kernel *kernel = subject->dispatch->kernel;
    uint64_t offset = address - subject->dispatch->arguments;
    if (offset < kernel->argument_bytes || offset >= NEAR_THE_ARGUMENTS ||
        (!kernel->argument_bytes && !kernel->parameters_known))
        return false;
    *mistake = mistake_at(instruction, LW_ERROR, word_arguments);
    mistake->number = offset;
    return true;
}

static void word_run_off(const lw_mistake *mistake, const lw_subject *subject,
                         lw_findings *findings, lw_finding *finding) {
    if (mistake->number == SIZE_MAX)
        lw_findings_say(findings, finding, "the wave runs off the end of the code");
    else
        lw_findings_say(findings, finding, "the wave runs off the end of the code, into `%s`",
                        subject->program->kernels.items[mistake->number].name);
    lw_findings_fix(findings, finding, "%s", subject->meaning->descriptor->end_program);
}

bool lw_is_run_off(const lw_mistake *mistake) {
    return mistake->word == word_run_off;
}

static size_t padding_at(const lw_subject *subject, const lw_section *section, uint64_t address,
                         bool *ends_code) {
    size_t offset = (size_t)(address - section->address);
    *ends_code = offset == section->bytes.size;
    if (offset >= section->bytes.size)
        return 0;
    return subject->meaning->descriptor->padding(section->bytes.data + offset,
                                                 section->bytes.size - offset, ends_code);
}

bool lw_check_arrival(const lw_subject *subject, const lw_instruction *from, uint64_t to,
                      lw_mistakes *mistakes) {
    const lw_program *program = subject->program;
    uint64_t source = lw_instruction_place(from), at = to - LW_IMAGE_ADDRESS;
    const lw_section *section = &program->sections.items[lw_program_section_near(program, source)];
    bool ends_code = false, falls = at == source + from->size;
    /* Whatever led into this padding has been looked at. */
    if (from->address != subject->dispatch->entry &&
        padding_at(subject, section, source, &ends_code))
        return false;
    for (;; falls = true) {
        const size_t *kernel =
            falls ? lw_map_find(subject->entries, lw_span_of_bytes(&at, sizeof at)) : NULL;
        size_t size = padding_at(subject, section, at, &ends_code);
        if (kernel || ends_code) {
            lw_mistake mistake = mistake_at(from, LW_ERROR, word_run_off);
            mistake.number = kernel ? *kernel : SIZE_MAX;
            LW_PUSH(*mistakes, mistake);
            return true;
        }
        if (!size)
            return false;
        at += size;
    }
}
