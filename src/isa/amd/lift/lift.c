/* From bytes to a rule, and from the rule's value to the result register. */
#include "isa/amd/hazards.h"
#include "isa/amd/lift/entry.h"
#include "isa/amd/lift/queues.h"
#include "isa/amd/lift/rules.h"

/* The float type that omod and clamp work in, or LW_U32 if they do not apply. */
static lw_ir_type modified_type(lw_amd_operand result) {
    switch (result.type) {
    case LW_AMD_F16:
    case LW_AMD_PK_F16: return LW_F16;
    case LW_AMD_F32: return result.count == 1 ? LW_F32 : LW_U32;
    case LW_AMD_F64: return LW_F64;
    default: return LW_U32;
    }
}

static lw_value modified(lw_amd_lifter *l, lw_value value) {
    lw_amd_operand result = l->operands[LW_AMD_DST];
    lw_ir_type type = modified_type(result);
    if (type == LW_U32 || value.words != lw_type_words(type) || (!l->clamp && !l->omod))
        return value;
    if (result.type != LW_AMD_PK_F16 || l->packed)
        return lw_amd_modify_result(l, type, value);
    l->omod = 0;
    lw_value low = lw_amd_modify_result(l, type, value);
    return lw_amd_pack(l, low, lw_amd_modify_result(l, type, lw_amd_op_by(l, LW_SHR, value, 16)));
}

static void lift_operation(lw_builder *ir, lw_target target, const lw_amd_instruction *instruction,
                           const lw_amd_operation *operation) {
    const lw_amd_opcode *opcode = operation->opcode;
    const lw_amd_rule *rule = lw_amd_find_rule(opcode);
    if (!rule) {
        lw_ir_stop(ir, LW_STOP_UNSUPPORTED, "`%s` does not run: %s", opcode->mnemonic,
                   lw_amd_refusal(opcode));
        return;
    }
    if (instruction->modifiers[LW_AMD_GDS]) {
        lw_ir_stop(ir, LW_STOP_UNSUPPORTED, "`%s` does not run with `gds`: %s", opcode->mnemonic,
                   lw_amd_no_gds);
        return;
    }
    lw_amd_lifter l = {.ir = ir,
                       .target = target,
                       .instruction = instruction,
                       .operands = operation->operands,
                       .opcode = opcode,
                       .parameter = rule->parameter,
                       .clamp = instruction->modifiers[LW_AMD_CLAMP] != 0,
                       .omod = (unsigned)instruction->modifiers[LW_AMD_OMOD],
                       .packed = lw_amd_names_include("v_pk_*", opcode->name)};
    lw_amd_name_types(opcode->name, &l.result, &l.source);
    lw_value value = modified(&l, rule->meaning(&l));
    if (l.packed) {
        l.high_half = true;
        value = lw_amd_pack(&l, value, modified(&l, rule->meaning(&l)));
    }
    if (value.kind != LW_NOTHING)
        lw_amd_write(&l, LW_AMD_DST, value);
}

static void lift(lw_builder *ir, lw_target target, const uint8_t *code, size_t available) {
    lw_amd_instruction instruction;
    if (!lw_amd_decode(target, code, available, &instruction)) {
        lw_ir_instruction(ir)->size = 4;
        if (available < 4)
            lw_ir_stop(ir, LW_STOP_INVALID, "the code ends in the middle of an instruction");
        else
            lw_ir_stop(ir, LW_STOP_INVALID, "0x%08x starts no instruction of %s", lw_load32(code),
                       target.chip->name);
        return;
    }
    lw_ir_instruction(ir)->size = instruction.size;
    lw_ir_instruction(ir)->queue = (uint8_t)lw_amd_queue_of(&instruction.x);
    lw_amd_classify(&instruction, lw_ir_instruction(ir));
    if (instruction.y.opcode && target.wave_size == 64) {
        lw_ir_stop(ir, LW_STOP_INVALID, "`%s` is a dual issue, which only wave32 has",
                   instruction.x.opcode->mnemonic);
        return;
    }
    lift_operation(ir, target, &instruction, &instruction.x);
    if (instruction.y.opcode)
        lift_operation(ir, target, &instruction, &instruction.y);
}

static void name_slots(lw_target target, lw_value slots, lw_bytes *out) {
    lw_register reg = {
        .vector = slots.kind == LW_VECTOR, .index = slots.slot, .count = slots.words};
    if (!reg.vector && slots.slot == LW_AMD_SCC) {
        lw_bytes_puts(out, "scc");
    } else if (!reg.vector && slots.slot == LW_SLOT_MODE) {
        lw_bytes_puts(out, "mode");
    } else if (slots.slot >= (reg.vector ? LW_VECTOR_REGISTERS : LW_SLOT_GROUP)) {
        lw_bytes_puts(out, reg.vector ? "the thread's id" : "the wave's id");
    } else {
        if (!reg.vector && slots.slot >= LW_SLOT_EXEC)
            reg.index = (uint16_t)(LW_AMD_EXEC_LO + slots.slot - LW_SLOT_EXEC);
        lw_amd_print_register(target, reg, out);
    }
}

const lw_isa_meaning lw_amd_isa_meaning = {
    .max_threads = 1024,
    .max_shared_bytes = 65536,
    .max_private_bytes = 262136, /* what a wave32's share of scratch can be, for each lane */
    .describe = lw_amd_describe,
    .core = lw_amd_core,
    .lift_entry = lw_amd_lift_entry,
    .lift = lift,
    .name_slots = name_slots,
    .cover = lw_amd_cover,
    .counters = lw_amd_counters,
    .counter_count = LW_AMD_COUNTERS,
    .shared_counters = 1 << LW_AMD_LGKMCNT,
    .queues = lw_amd_queues,
    .queue_count = LW_AMD_QUEUES,
    .hazards = lw_amd_hazards,
    .descriptor = &lw_amd_descriptor_rules,
};
