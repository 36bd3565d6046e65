/* Operands, control flow, and the rule for each job. */
#include "isa/apple/lift/lift.h"

lw_apple_operand lw_apple_part(const lw_apple_operand *tuple, unsigned index) {
    lw_apple_operand part = *tuple;
    part.first = (uint16_t)(part.first + (part.halves ? index : 2 * index));
    part.count = 1;
    return part;
}

static lw_value slots_of(const lw_apple_operand *operand) {
    unsigned words = operand->halves ? 1 : operand->count;
    return operand->kind == LW_APPLE_UNIFORM ? lw_scalar(operand->first / 2U, words)
                                             : lw_vector(operand->first / 2U, words);
}

lw_value lw_apple_read(const lw_apple_lifter *l, const lw_apple_operand *operand, bool is_signed) {
    if (!lw_apple_is_register(operand))
        return lw_constant((uint32_t)operand->number);
    if (!operand->halves)
        return lw_ir_read(l->ir, slots_of(operand));
    lw_value half = lw_ir_read_half(l->ir, slots_of(operand), operand->first % 2);
    return is_signed ? lw_ir_op3(l->ir, LW_EXTRACT, LW_I32, half, lw_constant(0), lw_constant(16))
                     : half;
}

void lw_apple_write(const lw_apple_lifter *l, const lw_apple_operand *operand, lw_value value) {
    if (operand->halves)
        lw_ir_write_half(l->ir, slots_of(operand), operand->first % 2, lw_word(value, 0));
    else
        lw_ir_write(l->ir, slots_of(operand), value);
}

lw_value lw_apple_from_first_lane(const lw_apple_lifter *l, lw_value value) {
    lw_value lane = lw_ir_op1(l->ir, LW_TRAILING_ZEROS, LW_U32, lw_ir_exec(l->ir));
    return lw_apple_op(l, LW_SHUFFLE, value, lane);
}

void lw_apple_refuse(const lw_apple_lifter *l, const char *what) {
    lw_ir_stop(l->ir, LW_STOP_UNSUPPORTED, "`%s` %s is not supported", l->instruction->form->name,
               what);
}

static void move(const lw_apple_lifter *l) {
    lw_apple_write(l, &l->operands[0], lw_apple_read(l, &l->operands[1], false));
}

static void branch_on_lanes(const lw_apple_lifter *l, bool if_any) {
    lw_ir_branch(l->ir, l->address + (uint64_t)l->operands[0].number, if_any ? LW_NE : LW_EQ,
                 lw_ir_exec(l->ir), lw_constant(0));
}

static void jump(const lw_apple_lifter *l) {
    branch_on_lanes(l, !lw_apple_code(l, 5, 1));
}

/* With no lane active, nothing would hold the way back, and the callee could change nothing. */
static void call(const lw_apple_lifter *l) {
    lw_ir_write(l->ir, lw_vector(1, 1), lw_constant((uint32_t)(l->address + l->instruction->size)));
    branch_on_lanes(l, true);
}

static void go_back(const lw_apple_lifter *l) {
    lw_value low = lw_apple_from_first_lane(l, lw_apple_read(l, &l->operands[0], false));
    lw_ir_jump(l->ir, lw_ir_pair(l->ir, low, lw_constant((uint32_t)(l->address >> 32))));
}

static void stop(const lw_apple_lifter *l) {
    lw_ir_control(l->ir, LW_END);
}

static void trap(const lw_apple_lifter *l) {
    lw_ir_stop(l->ir, LW_STOP_TRAP, "the kernel reached `trap`");
}

static void wait_for_group(const lw_apple_lifter *l) {
    lw_ir_instruction(l->ir)->waits[l->operands[0].number] = 0;
}

static void barrier(const lw_apple_lifter *l) {
    lw_ir_control(l->ir, LW_BARRIER);
}

/* The emulator has no caches to flush, so its memory is always as a fence would leave it. */
static void fence(const lw_apple_lifter *l) {
    (void)l;
}

static lw_apple_rule *const rules[LW_APPLE_JOB_COUNT] = {
    [LW_APPLE_MOVE] = move,
    [LW_APPLE_GET_SR] = lw_apple_lift_get_sr,
    [LW_APPLE_IADD] = lw_apple_lift_iadd,
    [LW_APPLE_IMADD] = lw_apple_lift_imadd,
    [LW_APPLE_BITFIELD] = lw_apple_lift_bitfield,
    [LW_APPLE_ASR] = lw_apple_lift_asr,
    [LW_APPLE_BITOP] = lw_apple_lift_bitop,
    [LW_APPLE_BITS] = lw_apple_lift_bits,
    [LW_APPLE_CONVERT] = lw_apple_lift_convert,
    [LW_APPLE_FMADD] = lw_apple_lift_arithmetic,
    [LW_APPLE_FADD] = lw_apple_lift_arithmetic,
    [LW_APPLE_FMUL] = lw_apple_lift_arithmetic,
    [LW_APPLE_FUNARY] = lw_apple_lift_unary,
    [LW_APPLE_SELECT] = lw_apple_lift_select,
    [LW_APPLE_BALLOT] = lw_apple_lift_ballot,
    [LW_APPLE_NEST] = lw_apple_lift_nest,
    [LW_APPLE_JUMP] = jump,
    [LW_APPLE_CALL] = call,
    [LW_APPLE_RETURN] = go_back,
    [LW_APPLE_STOP] = stop,
    [LW_APPLE_FAULT] = trap,
    [LW_APPLE_SHUFFLE] = lw_apple_lift_shuffle,
    [LW_APPLE_REDUCE] = lw_apple_lift_reduce,
    [LW_APPLE_MATRIX] = lw_apple_lift_matrix,
    [LW_APPLE_WAIT] = wait_for_group,
    [LW_APPLE_BARRIER] = barrier,
    [LW_APPLE_FENCE] = fence,
    [LW_APPLE_DEVICE] = lw_apple_lift_device,
    [LW_APPLE_THREADGROUP] = lw_apple_lift_threadgroup,
    [LW_APPLE_STACK] = lw_apple_lift_stack,
    [LW_APPLE_STACK_ADJUST] = lw_apple_lift_stack_adjust,
    [LW_APPLE_ATOMIC] = lw_apple_lift_atomic,
    [LW_APPLE_THREADGROUP_ATOMIC] = lw_apple_lift_threadgroup_atomic,
    [LW_APPLE_UNIFORM_STORE] = lw_apple_lift_uniform_store,
};

const char *lw_apple_refusal(lw_apple_job job) {
    switch (job) {
    case LW_APPLE_GRAPHICS: return "it is for textures or graphics";
    case LW_APPLE_SYSTEM: return "it is for the driver's helper program";
    case LW_APPLE_UNKNOWN: return "what it does is not publicly known";
    default: return NULL;
    }
}

/* A register that the instruction also writes has a value again. */
static void note_discards(const lw_apple_lifter *l) {
    lw_instruction *lifted = lw_ir_instruction(l->ir);
    const lw_apple_operand *result = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < l->instruction->count && count < LW_COUNT(lifted->special); i++) {
        const lw_apple_operand *operand = &l->operands[i];
        if (operand->kind != LW_APPLE_REGISTER)
            continue;
        result = result ? result : operand;
        unsigned halves = operand->count * (operand->halves ? 1U : 2U);
        bool rewritten =
            operand->first < result->first + result->count * (result->halves ? 1 : 2) &&
            result->first < operand->first + halves;
        if (!(operand->modifiers & LW_APPLE_DISCARD) || rewritten)
            continue;
        lw_value slots = slots_of(operand);
        bool whole = !operand->halves || (halves > 1 && operand->first % 2 == 0);
        lifted->special[count++] = (lw_register_use){
            slots.kind, slots.words, slots.slot,
            (uint8_t)(whole ? LW_BOTH_HALVES : LW_LOW_HALF << operand->first % 2)};
        lifted->traits |= LW_APPLE_DISCARDS;
    }
}

void lw_apple_lift(lw_builder *builder, lw_target target, const uint8_t *code, size_t available) {
    (void)target;
    lw_instruction *lifted = lw_ir_instruction(builder);
    lw_apple_instruction instruction;
    if (!lw_apple_decode(code, available, &instruction)) {
        lifted->size = (uint8_t)LW_MIN(available, 2);
        lw_ir_stop(builder, LW_STOP_UNSUPPORTED, "these bytes are no publicly known instruction");
        return;
    }
    const lw_apple_form *form = instruction.form;
    lifted->size = (uint8_t)instruction.size;
    lifted->traits = LW_APPLE_ANY | (form->job == LW_APPLE_NEST ? LW_APPLE_CHANGES_LANES : 0);
    if (!rules[form->job]) {
        lw_ir_stop(builder, LW_STOP_UNSUPPORTED, "`%s` is not supported: %s", form->name,
                   lw_apple_refusal(form->job));
        return;
    }
    for (unsigned i = 0; i < instruction.count; i++) {
        const lw_apple_operand *operand = &instruction.operands[i];
        if (operand->kind == LW_APPLE_REGISTER && lw_apple_end(operand) > LW_APPLE_REGISTERS) {
            lw_ir_stop(builder, LW_STOP_INVALID, "an operand runs past the last register");
            return;
        }
    }
    lw_apple_lifter l = {builder, &instruction, instruction.operands, lifted->address};
    note_discards(&l);
    rules[form->job](&l);
}
