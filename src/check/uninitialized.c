#include "check/uninitialized.h"

#include "base/bits.h"
#include "lane/builder.h"
#include "object/producer.h"

typedef struct uninitialized_check {
    lw_check check;
    lw_slot_set unwritten; /* as a wave starts */
    bool compiled_c;
} uninitialized_check;

static uint32_t reader_of(const lw_instruction *instruction) {
    return (uint32_t)lw_image_address(instruction->address);
}

static void explain_origin(lw_checker *checker, lw_finding *finding, lw_junk_origin origin) {
    static const char *const notes[] = {
        [LW_JUNK_SHARED] = "this loads shared memory that the group has not written",
        [LW_JUNK_PRIVATE] = "this loads scratch memory that the thread has not written",
        [LW_JUNK_ARGUMENTS] = "this loads bytes past the end of the arguments"};
    static const char *const fixes[] = {
        [LW_JUNK_SHARED] = "shared memory starts as junk: write it first, with a barrier between",
        [LW_JUNK_PRIVATE] = "scratch memory starts as junk: write it first",
        [LW_JUNK_ARGUMENTS] = "check the load's offset against the kernel's parameters"};
    lw_findings *findings = checker->findings;
    if (origin.source < LW_JUNK_SCALAR) {
        lw_findings_note(findings, finding, origin.reader, "%s", notes[origin.source]);
        lw_findings_fix(findings, finding, "%s", fixes[origin.source]);
        return;
    }
    lw_value reg =
        origin.source == LW_JUNK_SCALAR ? lw_scalar(origin.slot, 1) : lw_vector(origin.slot, 1);
    const char *name =
        lw_findings_name(findings, checker->machine->dispatch.kernel, origin.reader, &reg);
    lw_findings_note(findings, finding, origin.reader, "this reads %s before it is written", name);
    lw_findings_fix(findings, finding, "registers start as junk: give %s a value first%s", name,
                    reg.kind == LW_VECTOR ? ", in every lane that reads it" : "");
}

static lw_finding *report_as(lw_severity severity, lw_check *check, const lw_wave *wave,
                             const lw_instruction *instruction, uint64_t lanes, lw_junk junk) {
    lw_finding *finding = lw_checker_find(check->checker, wave, lanes, "uninitialized", severity,
                                          instruction->address);
    if (!junk.origin.reader)
        junk.origin.reader = reader_of(instruction);
    if (finding)
        explain_origin(check->checker, finding, junk.origin);
    return finding;
}

static void report(lw_check *check, const lw_wave *wave, const lw_instruction *instruction,
                   uint64_t lanes, lw_junk junk, const char *what) {
    lw_finding *finding = report_as(LW_ERROR, check, wave, instruction, lanes, junk);
    if (finding)
        lw_findings_say(check->checker->findings, finding, "%s a value that was never written",
                        what);
}

static void report_padding(lw_check *check, const lw_wave *wave, const lw_instruction *instruction,
                           uint64_t lanes, lw_junk junk) {
    lw_finding *finding = report_as(LW_WARNING, check, wave, instruction, lanes, junk);
    if (!finding)
        return;
    lw_findings_say(check->checker->findings, finding,
                    "some of the bytes that this stores were never written");
    lw_findings_fix(check->checker->findings, finding,
                    "nothing, if they are a structure's padding; otherwise set every member");
}

static void check_address(const lw_traced_op *traced, const lw_wave *wave, lw_value part,
                          uint64_t lanes) {
    const lw_junk_registers *registers = &lw_junk_wave_of(traced->check, wave)->registers;
    uint64_t dirty = lw_junk_lanes(registers, part) & lanes;
    if (dirty)
        report(traced->check, wave, traced->instruction, part.kind == LW_VECTOR ? dirty : 0,
               lw_junk_get(registers, part, lw_first_bit(dirty)), "the address depends on");
}

static void trace_access(const lw_traced_op *traced, const lw_wave *wave) {
    const lw_op *op = traced->op;
    lw_junk_registers *registers = &lw_junk_wave_of(traced->check, wave)->registers;
    uint64_t exec = op->access.scalar ? 1 : lw_wave_exec(wave);
    uint64_t lanes = exec;
    if (op->sources[LW_ONLY].kind != LW_NOTHING) {
        lw_junk only = lw_junk_get(registers, op->sources[LW_ONLY], 0);
        if (only.bits & exec)
            report(traced->check, wave, traced->instruction, only.bits & exec, only,
                   "the address depends on");
        lanes &= lw_wave_read(wave, op->sources[LW_ONLY], 0) & ~only.bits;
    }
    if (lw_junk_lanes(registers, op->sources[LW_BASE]) & lanes)
        check_address(traced, wave, op->sources[LW_BASE], lanes);
    else
        check_address(traced, wave, op->sources[LW_OFFSET], lanes);
    /* The touch that follows adds what junk is loaded. It also needs an atomic's data as it is. */
    uint64_t written = op->masked ? exec : registers->all_lanes;
    lw_junk_set(registers, op->result, op->opcode == LW_ATOMIC ? written & ~lanes : written,
                (lw_junk){0});
}

static void trace_branch(const lw_traced_op *traced, const lw_wave *wave) {
    const lw_op *op = traced->op;
    const lw_junk_registers *registers = &lw_junk_wave_of(traced->check, wave)->registers;
    lw_junk_operands operands = {.wave = wave, .op = op};
    lw_junk blamed = {0};
    for (unsigned i = 0; i < 3; i++) {
        lw_junk junk = lw_junk_get(registers, op->sources[i], 0);
        operands.junk[i] = junk.bits;
        blamed = junk.bits ? junk : blamed;
    }
    /* Compilers let a wave with no active lanes go either way. */
    if (blamed.bits && lw_wave_exec(wave) && (op->opcode == LW_JUMP || lw_junk_rule(&operands)))
        report(traced->check, wave, traced->instruction, 0, blamed, "the branch depends on");
}

/* Switching lanes off is how a wave branches. */
static void check_mask(const lw_traced_op *traced, const lw_wave *wave) {
    lw_junk_registers *registers = &lw_junk_wave_of(traced->check, wave)->registers;
    lw_value exec = lw_scalar(LW_SLOT_EXEC, 2);
    lw_junk junk = lw_junk_get(registers, exec, 0);
    junk.bits &= registers->all_lanes;
    if (junk.bits)
        report(traced->check, wave, traced->instruction, junk.bits, junk,
               "which lanes run depends on");
    lw_junk_set(registers, exec, 1, (lw_junk){0});
}

bool lw_junk_trace_op(lw_wave *wave, void *traced_op) {
    const lw_traced_op *traced = traced_op;
    const lw_op *op = traced->op;
    lw_junk_wave *state = lw_junk_wave_of(traced->check, wave);
    if (!state->tracing)
        return false;
    if (lw_is_memory(op->opcode)) {
        trace_access(traced, wave);
    } else if (lw_is_control(op->opcode)) {
        trace_branch(traced, wave);
    } else {
        if (op->opcode == LW_READ_INDEXED || op->opcode == LW_WRITE_INDEXED)
            check_address(traced, wave, op->sources[1], lw_wave_exec(wave));
        lw_junk_flow(&state->registers, wave, op, reader_of(traced->instruction));
        if (lw_overlap(op->result, lw_scalar(LW_SLOT_EXEC, 2)))
            check_mask(traced, wave);
    }
    return false;
}

/* One word of what a lane stores. */
static lw_junk stored_junk(const lw_junk_registers *registers, const lw_touch *touch, unsigned word,
                           unsigned lane) {
    const lw_op *op = touch->op;
    lw_junk junk = {0};
    for (unsigned source = LW_DATA; source <= LW_DATA_MORE && !junk.bits; source++)
        if (word < op->sources[source].words)
            junk = lw_junk_get(registers, lw_word(op->sources[source], word), lane);
    junk.bits &= lw_low_bits(8 * LW_MIN(op->access.bytes, 4U));
    if (!junk.origin.reader)
        junk.origin.reader = reader_of(touch->instruction);
    return junk;
}

static uint32_t lanes_with_junk_data(const lw_junk_registers *registers, const lw_touch *touch) {
    uint64_t lanes = lw_junk_lanes(registers, touch->op->sources[LW_DATA]) |
                     lw_junk_lanes(registers, touch->op->sources[LW_DATA_MORE]);
    return (uint32_t)(lanes >> touch->first_lane) & touch->lanes;
}

/* C lets a structure be copied with its padding: whole bytes of junk, beside bytes with values. */
static bool may_be_padding(const lw_junk_registers *registers, const lw_touch *touch,
                           unsigned lane) {
    bool has_value = false;
    for (unsigned byte = 0; byte < touch->op->access.bytes; byte++) {
        uint8_t junk =
            (uint8_t)(stored_junk(registers, touch, byte / 4, lane).bits >> byte % 4 * 8);
        if (junk && junk != UINT8_MAX)
            return false;
        has_value |= !junk;
    }
    return has_value && touch->op->opcode == LW_STORE;
}

static void check_global_store(lw_check *check, lw_wave *wave, const lw_touch *touch) {
    lw_junk_registers *registers = &lw_junk_wave_of(check, wave)->registers;
    uint64_t lanes = 0;
    lw_junk first = {0};
    bool padding = ((const uninitialized_check *)check)->compiled_c;
    for (uint32_t rest = lanes_with_junk_data(registers, touch); rest; rest &= rest - 1) {
        unsigned lane = touch->first_lane + lw_first_bit(rest);
        for (unsigned word = 0; word * 4 < touch->op->access.bytes; word++) {
            lw_junk junk = stored_junk(registers, touch, word, lane);
            first = first.bits ? first : junk;
            lanes |= (uint64_t)(junk.bits != 0) << lane;
        }
        padding = padding && may_be_padding(registers, touch, lane);
    }
    if (lanes && padding)
        report_padding(check, wave, touch->instruction, lanes, first);
    else if (lanes)
        report(check, wave, touch->instruction, lanes, first, "this stores");
    if (touch->op->opcode == LW_ATOMIC)
        lw_junk_set(registers, touch->op->result, (uint64_t)touch->lanes << touch->first_lane,
                    (lw_junk){0});
}

static void load_arguments(const lw_check *check, lw_wave *wave, const lw_touch *touch) {
    int64_t given = (int64_t)check->checker->machine->argument_bytes - touch->start;
    lw_value result = touch->op->result;
    for (unsigned word = 0; word < result.words; word++, given -= 4) {
        if (given >= 4)
            continue;
        lw_junk junk = {(uint32_t)~lw_low_bits(8 * (unsigned)LW_MAX(given, 0)),
                        {reader_of(touch->instruction), 0, LW_JUNK_ARGUMENTS}};
        lw_junk_set(&lw_junk_wave_of(check, wave)->registers, lw_word(result, word), 1, junk);
    }
}

/* Moves junk between a lane's registers and shared or private memory. */
static void access_lane(lw_junk_registers *registers, lw_junk_memory *memory, const lw_touch *touch,
                        unsigned index) {
    const lw_op *op = touch->op;
    unsigned lane = touch->first_lane + index;
    unsigned bytes = LW_MIN(op->access.bytes, 4U);
    for (unsigned word = 0; word * 4 < op->access.bytes; word++) {
        size_t at = (size_t)(touch->start + touch->offsets[index]) + 4 * word;
        lw_junk old = lw_junk_memory_get(memory, at, bytes);
        if (!old.origin.reader)
            old.origin =
                (lw_junk_origin){reader_of(touch->instruction), 0,
                                 touch->space == LW_SHARED ? LW_JUNK_SHARED : LW_JUNK_PRIVATE};
        if (op->opcode != LW_LOAD) {
            lw_junk next = stored_junk(registers, touch, word, lane);
            if (op->opcode == LW_ATOMIC && op->access.update != LW_MOVE && (old.bits || next.bits))
                next = (lw_junk){UINT32_MAX, old.bits ? old.origin : next.origin};
            lw_junk_memory_set(memory, at, bytes, next);
        }
        if (word < op->result.words)
            lw_junk_set(registers, lw_word(op->result, word), UINT64_C(1) << lane, old);
    }
}

static void note_private_use(lw_junk_wave *state, const lw_wave *wave, const lw_touch *touch) {
    state->private_used = LW_MAX(state->private_used, wave->private_used);
    /* An irregular access is announced before the wave has counted it. */
    if (!(touch->lanes & (touch->lanes - 1))) {
        uint64_t at = (uint64_t)touch->start + touch->offsets[lw_first_bit(touch->lanes)];
        state->private_used = LW_MAX(state->private_used,
                                     (uint32_t)(at % wave->private_size) + touch->op->access.bytes);
    }
}

static void touch_memory(lw_observer *observer, lw_wave *wave, const lw_touch *touch) {
    lw_check *check = (lw_check *)observer;
    lw_opcode opcode = touch->op->opcode;
    lw_junk_wave *state = lw_junk_wave_of(check, wave);
    if (touch->space == LW_GLOBAL) {
        if (opcode != LW_LOAD && state->tracing)
            check_global_store(check, wave, touch);
        else if (touch->op->access.scalar && touch->region->kind == LW_REGION_ARGUMENTS)
            load_arguments(check, wave, touch);
        return;
    }
    bool shared = touch->space == LW_SHARED;
    lw_junk_memory *memory =
        shared ? wave->group->observed[observer->index] : &state->private_memory;
    if (!shared && opcode != LW_LOAD)
        note_private_use(state, wave, touch);
    uint32_t lanes = state->tracing ? lanes_with_junk_data(&state->registers, touch) : 0;
    if (opcode == LW_ATOMIC && state->tracing) {
        lanes = touch->lanes;
    } else if (!lw_junk_memory_all_known(memory)) {
        if (opcode == LW_STORE)
            lw_junk_memory_define(memory, touch);
        else
            lanes = lw_junk_memory_lanes(memory, touch);
    }
    for (; lanes; lanes &= lanes - 1)
        access_lane(&state->registers, memory, touch, lw_first_bit(lanes));
}

static void start_group(lw_observer *observer, lw_group *group) {
    const uninitialized_check *self = (uninitialized_check *)observer;
    lw_junk_memory *shared = group->observed[observer->index];
    if (!shared) {
        shared = group->observed[observer->index] = lw_allocate(1, sizeof *shared);
        lw_junk_memory_init(shared, group->shared_size);
    }
    lw_junk_memory_reset(shared, group->shared_size, group->shared_size);
    for (uint32_t i = 0; i < group->wave_count; i++) {
        lw_wave *wave = group->waves[i];
        lw_junk_wave *state = wave->observed[observer->index];
        if (!state) {
            state = wave->observed[observer->index] = lw_allocate(1, sizeof *state);
            lw_junk_memory_init(&state->private_memory, (size_t)wave->private_size * wave->lanes);
        }
        lw_junk_reset(&state->registers, &self->unwritten, wave->lanes);
        lw_junk_memory_reset(&state->private_memory, wave->private_size, state->private_used);
        state->private_used = 0;
    }
}

static void release_group(lw_observer *observer, lw_group *group) {
    lw_junk_memory *shared = group->observed[observer->index];
    if (!shared)
        return;
    lw_junk_memory_free(shared);
    free(shared);
    for (uint32_t i = 0; i < group->wave_count; i++) {
        lw_junk_wave *state = group->waves[i]->observed[observer->index];
        lw_junk_free(&state->registers);
        lw_junk_memory_free(&state->private_memory);
        free(state);
    }
}

static void destroy(lw_check *check) {
    free(check);
}

/* The metadata names OpenCL C for HIP too, and hand-written files copy that line. */
static bool is_compiled_c(const lw_machine *machine) {
    return machine->dispatch.kernel->opencl &&
           lw_program_made_by(machine->program, "clang version");
}

lw_check *lw_check_uninitialized(lw_checker *checker) {
    uninitialized_check *self = lw_allocate(1, sizeof *self);
    self->compiled_c = is_compiled_c(checker->machine);
    self->check.observer = (lw_observer){.instrument = lw_junk_instrument,
                                         .touch = touch_memory,
                                         .group_starts = start_group,
                                         .release = release_group};
    self->check.destroy = destroy;
    for (unsigned slot = 0; slot < LW_SCALAR_REGISTERS; slot++)
        lw_slot_set_put(&self->unwritten, lw_junk_slot(lw_scalar(slot, 1), 0), true);
    for (unsigned slot = 0; slot < LW_VECTOR_REGISTERS; slot++)
        lw_slot_set_put(&self->unwritten, lw_junk_slot(lw_vector(slot, 1), 0), true);
    return &self->check;
}
