#include "check/mistake.h"

#include "base/bits.h"

lw_subject lw_subject_of(const lw_program *program, const lw_dispatch *dispatch,
                         const lw_map *entries) {
    const lw_isa_meaning *meaning = program->target.chip->isa->meaning;
    return (lw_subject){program, meaning, dispatch, meaning->descriptor->grant(dispatch), entries};
}

void lw_map_entries(const lw_program *program, lw_map *entries) {
    for (size_t i = 0; i < program->kernels.count; i++) {
        const lw_kernel *kernel = &program->kernels.items[i];
        uint64_t address = program->sections.items[kernel->section].address + kernel->offset;
        lw_map_put(entries, lw_span_of_bytes(&address, sizeof address), i);
    }
}

lw_register_use lw_common_registers(lw_register_use a, lw_register_use b) {
    uint16_t first = LW_MAX(a.slot, b.slot);
    int end = LW_MIN(a.slot + a.words, b.slot + b.words);
    return (lw_register_use){a.kind, (uint8_t)(end - first), first, a.halves & b.halves};
}

const char *lw_mistake_register(const lw_mistake *mistake, size_t index, const lw_subject *subject,
                                lw_findings *findings) {
    lw_register_use use = mistake->registers[index];
    lw_value slots = {.kind = use.kind, .words = use.words, .slot = use.slot};
    return lw_findings_name(findings, subject->dispatch->kernel, mistake->site.address, &slots);
}

void lw_report_mistake(const lw_mistake *mistake, const lw_subject *subject,
                       lw_findings *findings) {
    lw_finding *finding = lw_findings_add(findings, &mistake->site);
    if (finding)
        mistake->word(mistake, subject, findings, finding);
}
