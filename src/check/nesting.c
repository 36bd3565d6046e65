/* `hazard`: where the hardware nests masks, a wave ends with lanes that are still switched off. */
#include "base/bits.h"
#include "check/checker.h"

typedef struct end_site {
    lw_checker *checker;
    uint64_t address;
} end_site;

static bool arrive(lw_wave *wave, void *data) {
    const end_site *site = data;
    lw_checker *checker = site->checker;
    unsigned threads = checker->machine->group_threads - wave->index * wave->lanes;
    uint64_t off = lw_low_bits(LW_MIN(threads, wave->lanes)) & ~lw_wave_exec(wave);
    lw_finding *finding =
        off ? lw_checker_find(checker, wave, off, "hazard", LW_WARNING, site->address) : NULL;
    if (finding) {
        lw_findings_say(checker->findings, finding,
                        "the nesting is unbalanced: the wave ends with lanes still switched off");
        lw_findings_fix(checker->findings, finding, "%s", checker->machine->meaning->close_nesting);
    }
    return false;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    uint16_t index = (uint16_t)(block->instruction_count - 1);
    const lw_instruction *last = &block->instructions[index];
    if (!last->op_count || last->ops[last->op_count - 1].opcode != LW_END)
        return;
    end_site site = {((lw_check *)observer)->checker, last->address};
    lw_hook hook = {.instruction = index, .function = arrive};
    hook.data = lw_arena_copy(hooks->arena, &site, sizeof site);
    LW_PUSH(hooks->list, hook);
}

static void destroy(lw_check *check) {
    free(check);
}

lw_check *lw_check_nesting(lw_checker *checker) {
    if (!checker->machine->meaning->close_nesting)
        return NULL;
    lw_check *check = lw_allocate(1, sizeof *check);
    *check = (lw_check){.observer = {.instrument = instrument}, .destroy = destroy};
    return check;
}
