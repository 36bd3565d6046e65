/* Cuts a block into stretches, and decides as each starts whether to trace it. */
#include "check/uninitialized.h"

#include "base/bits.h"
#include "lane/builder.h"

/* Temporaries count as slots like any other, so a stretch may start inside an instruction. */
typedef struct stretch {
    lw_slot_set used; /* all of the sets below */
    const lw_check *check;
    bool always_traced;
    lw_slot_set inputs;        /* read before they are written */
    lw_slot_set seen_inactive; /* their inactive lanes can matter */
    lw_slot_set written, written_whole;
    lw_slot_set loaded; /* from memory that can hold junk */
} stretch;

#define EACH_SET_WORD(i) for (unsigned i = 0; i < LW_COUNT(((lw_slot_set *)0)->words); i++)

static bool meets_junk(const stretch *part, const lw_junk_registers *registers, uint64_t exec) {
    EACH_SET_WORD(i) {
        uint64_t slots = part->inputs.words[i] | part->seen_inactive.words[i];
        for (slots &= registers->dirty.words[i]; slots; slots &= slots - 1) {
            unsigned slot = 64 * i + lw_first_bit(slots);
            uint64_t lanes = (lw_slot_set_has(&part->inputs, slot) ? exec : 0) |
                             (lw_slot_set_has(&part->seen_inactive, slot) ? ~exec : 0);
            if (slot < LW_SCALAR_SLOTS || (lw_junk_slot_lanes(registers, slot) & lanes))
                return true;
        }
    }
    return false;
}

static void clear_written(const stretch *part, lw_junk_registers *registers, uint64_t exec) {
    EACH_SET_WORD(i) {
        const lw_slot_set *whole =
            exec == registers->all_lanes ? &part->written : &part->written_whole;
        registers->dirty.words[i] &= ~whole->words[i];
        for (uint64_t slots = part->written.words[i] & registers->dirty.words[i]; slots;
             slots &= slots - 1)
            lw_junk_clear_slot(registers, 64 * i + lw_first_bit(slots), exec);
    }
}

static bool start_stretch(lw_wave *wave, void *data) {
    const stretch *part = data;
    lw_junk_wave *state = lw_junk_wave_of(part->check, wave);
    lw_junk_registers *registers = &state->registers;
    uint64_t involved = 0;
    EACH_SET_WORD(i) {
        involved |= registers->dirty.words[i] & part->used.words[i];
    }
    state->tracing = part->always_traced;
    if (!involved || state->tracing)
        return state->tracing;
    uint64_t exec = lw_wave_exec(wave);
    state->tracing = meets_junk(part, registers, exec);
    if (!state->tracing)
        clear_written(part, registers, exec);
    return state->tracing;
}

static bool has_any(const lw_slot_set *set, lw_value value) {
    for (unsigned word = 0; value.kind >= LW_SCALAR && word < value.words; word++)
        if (lw_slot_set_has(set, lw_junk_slot(value, word)))
            return true;
    return false;
}

static void add_all(lw_slot_set *set, lw_value value, const lw_slot_set *except) {
    for (unsigned word = 0; value.kind >= LW_SCALAR && word < value.words; word++)
        if (!except || !lw_slot_set_has(except, lw_junk_slot(value, word)))
            lw_slot_set_put(set, lw_junk_slot(value, word), true);
}

static bool needs_new_stretch(const stretch *part, const lw_op *op) {
    bool needed = has_any(&part->written, lw_scalar(LW_SLOT_EXEC, 2)) ||
                  has_any(&part->loaded, op->result) || op->opcode == LW_READ_INDEXED ||
                  op->opcode == LW_WRITE_INDEXED || part->always_traced;
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++)
        needed |= has_any(&part->loaded, op->sources[i]);
    return needed;
}

/* Whether anything in the instruction can show what inactive lanes hold. */
static bool shows_inactive_lanes(const lw_instruction *instruction) {
    for (unsigned i = 0; i < instruction->op_count; i++) {
        const lw_op *op = &instruction->ops[i];
        bool unmasked_register =
            op->result.kind == LW_VECTOR && op->result.slot < LW_VECTOR_REGISTERS && !op->masked;
        if (unmasked_register || (op->opcode >= LW_SHUFFLE && op->opcode <= LW_WAVE_CALL))
            return true;
    }
    return false;
}

static void add_op(stretch *part, const lw_op *op, bool shows_inactive) {
    for (unsigned i = 0; i < LW_MAX_SOURCES; i++) {
        add_all(&part->inputs, op->sources[i], &part->written);
        if (shows_inactive && op->sources[i].kind == LW_VECTOR)
            add_all(&part->seen_inactive, op->sources[i], &part->written_whole);
        add_all(&part->used, op->sources[i], NULL);
    }
    add_all(&part->used, op->result, NULL);
    add_all(&part->written, op->result, NULL);
    if (!op->masked)
        add_all(&part->written_whole, op->result, NULL);
    /* Of global memory only the arguments hold junk, and only scalar loads overshoot them. */
    if (lw_is_memory(op->opcode) && (op->access.space != LW_GLOBAL || op->access.scalar))
        add_all(&part->loaded, op->result, NULL);
    part->always_traced |= op->opcode == LW_READ_INDEXED || op->opcode == LW_WRITE_INDEXED;
}

void lw_junk_instrument(lw_observer *observer, const lw_block *block, lw_hooks *hooks) {
    lw_check *check = (lw_check *)observer;
    stretch *part = NULL;
    for (uint16_t i = 0; i < block->instruction_count; i++) {
        const lw_instruction *instruction = &block->instructions[i];
        bool shows_inactive = shows_inactive_lanes(instruction);
        for (uint16_t k = 0; k < instruction->op_count; k++) {
            const lw_op *op = &instruction->ops[k];
            if (op->opcode > LW_BRANCH)
                continue;
            if (!part || needs_new_stretch(part, op)) {
                part = lw_arena_allocate(hooks->arena, sizeof *part);
                part->check = check;
                LW_PUSH(hooks->list, (lw_hook){i, k, false, start_stretch, part});
            }
            add_op(part, op, shows_inactive);
            lw_traced_op traced = {check, instruction, op};
            LW_PUSH(hooks->list, (lw_hook){i, k, true, lw_junk_trace_op,
                                           lw_arena_copy(hooks->arena, &traced, sizeof traced)});
        }
    }
}
