/* The `descriptor` findings that take a run's values: where a load goes, which register an index
 * picks, and whether any lane is active. Few instructions can have them, and only those pay. */
#include "check/checker.h"
#include "check/descriptor.h"

typedef struct descriptor_check {
    lw_check check;
    lw_subject subject;
} descriptor_check;

typedef struct suspect {
    const descriptor_check *watch;
    const lw_instruction *instruction;
    const lw_op *op;
} suspect;

static bool report(const suspect *s, const lw_wave *wave, uint64_t lanes, lw_mistake mistake) {
    lw_checker_report(s->watch->check.checker, wave, lanes, &mistake, &s->watch->subject);
    return false;
}

static bool watch_scalar_load(lw_wave *wave, void *data) {
    const suspect *s = data;
    uint64_t address = lw_wave_read(wave, s->op->sources[LW_BASE], 0) +
                       lw_wave_read(wave, s->op->sources[LW_OFFSET], 0) +
                       (uint64_t)(int64_t)s->op->access.displacement;
    lw_mistake mistake;
    return lw_check_argument_access(&s->watch->subject, s->instruction, address, &mistake) &&
           report(s, wave, 0, mistake);
}

static bool watch_shared_access(lw_wave *wave, void *data) {
    const suspect *s = data;
    uint64_t lanes = lw_wave_exec(wave);
    return lanes && report(s, wave, lanes, lw_lack_of_shared_memory(s->instruction, LW_ERROR));
}

static bool watch_indexed_register(lw_wave *wave, void *data) {
    const suspect *s = data;
    uint64_t slot = s->op->sources[0].slot + lw_wave_read(wave, s->op->sources[1], 0);
    /* Past the last register of all, the run stops by itself. */
    bool lacking = slot >= s->watch->subject.grant.vector_registers && slot < LW_VECTOR_REGISTERS;
    return lacking && lw_wave_exec(wave) &&
           report(s, wave, 0, lw_lack_of_registers(s->instruction, (unsigned)slot));
}

static lw_hook_function *choose_hook(const lw_dispatch *dispatch, const lw_op *op) {
    /* Not reads: compilers read at a wild index, and then discard the value. */
    if (op->opcode == LW_WRITE_INDEXED)
        return op->sources[0].kind == LW_VECTOR ? watch_indexed_register : NULL;
    if (!lw_is_memory(op->opcode))
        return NULL;
    if (op->access.space == LW_SHARED)
        return dispatch->shared_bytes ? NULL : watch_shared_access;
    bool may_overshoot = op->sources[LW_OFFSET].kind != LW_NOTHING ||
                         op->access.displacement >= (int64_t)dispatch->kernel->argument_bytes;
    return op->access.scalar && may_overshoot ? watch_scalar_load : NULL;
}

static void instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    const descriptor_check *watch = (descriptor_check *)observer;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        for (uint16_t k = 0; k < instruction->op_count; k++) {
            suspect s = {watch, instruction, &instruction->ops[k]};
            lw_hook_function *function = choose_hook(watch->subject.dispatch, s.op);
            if (function)
                LW_PUSH(hooks->list, (lw_hook){(uint16_t)i, k, false, function,
                                               lw_arena_copy(hooks->arena, &s, sizeof s)});
        }
    }
}

static void destroy(lw_check *check) {
    free(check);
}

lw_check *lw_check_descriptor(lw_checker *checker) {
    descriptor_check *watch = lw_allocate(1, sizeof *watch);
    watch->check = (lw_check){.observer = {.instrument = instrument}, .destroy = destroy};
    watch->subject = lw_subject_of(checker->machine->program, &checker->machine->dispatch, NULL);
    lw_check_description(&watch->subject, checker->findings);
    return &watch->check;
}
