/* Hardware registers and messages. */
#include "isa/amd/lift/rules.h"
#include "isa/amd/trap.h"

enum {
    MODE = 1,
    STATUS = 2,
    TRAPSTS = 3,
    SH_MEM_BASES = 15,
    HW_ID1 = 23,
    HW_ID2 = 24,
    SHADER_CYCLES = 29
};

enum { SCC = 0, PRIV = 5, EXECZ = 9, VCCZ = 10, VALID = 16 }; /* bits of STATUS */

typedef struct register_field {
    unsigned id, first, count;
} register_field;

static register_field named_field(const lw_amd_lifter *l) {
    uint32_t bits = lw_amd_field(l, LW_AMD_IMMEDIATE);
    return (register_field){lw_bit_field(bits, 0, 6), lw_bit_field(bits, 6, 5),
                            lw_bit_field(bits, 11, 5) + 1};
}

static lw_value refuse(lw_amd_lifter *l, const char *what, unsigned number, const char *reason) {
    lw_ir_stop(l->ir, LW_STOP_UNSUPPORTED, "`%s` does not run with %s %u: %s", l->opcode->mnemonic,
               what, number, reason);
    return lw_constant(0);
}

static lw_value instructions_run(lw_amd_lifter *l) {
    return lw_ir_emit(l->ir, &(lw_op){.opcode = LW_CLOCK, .type = LW_U64});
}

static lw_value bit_if_zero(lw_amd_lifter *l, lw_value mask, unsigned bit) {
    lw_value zero = lw_ir_test(l->ir, LW_EQ, lw_ir_mask_type(l->ir), mask, lw_amd_like(mask, 0));
    return lw_amd_op_by(l, LW_SHL, zero, bit);
}

/* Reads only the registers behind the wanted bits. */
static lw_value status(lw_amd_lifter *l, uint64_t wanted) {
    lw_value value = lw_constant(1 << VALID | lw_amd_mode_has(l, LW_AMD_IN_HANDLER) << PRIV);
    if (wanted >> SCC & 1)
        value = lw_amd_op(l, LW_OR, value, lw_amd_read_register(l, LW_AMD_SCC, 1));
    if (wanted >> EXECZ & 1)
        value = lw_amd_op(l, LW_OR, value, bit_if_zero(l, lw_ir_exec(l->ir), EXECZ));
    if (wanted >> VCCZ & 1)
        value = lw_amd_op(l, LW_OR, value, bit_if_zero(l, lw_amd_vcc(l), VCCZ));
    return value;
}

static lw_value hardware_register(lw_amd_lifter *l, register_field field) {
    switch (field.id) {
    case MODE:
        return lw_amd_op_by(l, LW_AND, lw_ir_read(l->ir, lw_scalar(LW_SLOT_MODE, 1)),
                            ~LW_AMD_IN_HANDLER);
    case STATUS: return status(l, lw_low_bits(field.count) << field.first);
    case SH_MEM_BASES: return lw_constant(LW_SHARED_APERTURE | LW_PRIVATE_APERTURE >> 16);
    case HW_ID1: return lw_ir_read(l->ir, lw_scalar(LW_SLOT_WAVE, 1));
    case HW_ID2: return lw_constant(0);
    case SHADER_CYCLES: return lw_amd_extract(l, LW_U32, lw_word(instructions_run(l), 0), 0, 20);
    default: return refuse(l, "hardware register", field.id, lw_amd_no_register);
    }
}

static lw_value get_register(lw_amd_lifter *l) {
    register_field field = named_field(l);
    lw_value shifted = lw_amd_op_by(l, LW_SHR, hardware_register(l, field), field.first);
    return lw_amd_op_by(l, LW_AND, shifted, lw_low_bits(field.count));
}

static lw_value set_mode(lw_amd_lifter *l, unsigned first, unsigned count, lw_value value) {
    enum { DEFINED = 0x08afffff };
    lw_value mode = lw_scalar(LW_SLOT_MODE, 1);
    lw_value changed = lw_constant((uint32_t)(lw_low_bits(count) << first) & DEFINED);
    lw_ir_write(l->ir, mode,
                lw_ir_op3(l->ir, LW_BLEND, LW_U32, changed, lw_amd_op_by(l, LW_SHL, value, first),
                          lw_ir_read(l->ir, mode)));
    return LW_NO_VALUE;
}

/* Outside a trap handler, the hardware ignores a write to any other register. */
static lw_value set_register(lw_amd_lifter *l) {
    register_field field = named_field(l);
    if (field.id == TRAPSTS)
        return refuse(l, "hardware register", field.id, lw_amd_no_register);
    lw_value value = lw_amd_source(l, 0);
    if (field.id == STATUS && field.first == SCC && lw_amd_mode_has(l, LW_AMD_IN_HANDLER))
        lw_amd_set_scc(l, lw_amd_op_by(l, LW_AND, value, 1));
    return field.id == MODE ? set_mode(l, field.first, field.count, value) : LW_NO_VALUE;
}

static lw_value set_float_mode(lw_amd_lifter *l) {
    return set_mode(l, l->parameter, 4, lw_constant(lw_amd_field(l, LW_AMD_IMMEDIATE)));
}

static lw_value send_message(lw_amd_lifter *l) {
    enum { DEALLOC_VGPRS = 3 };
    unsigned message = lw_amd_field(l, LW_AMD_IMMEDIATE) & 0xff;
    return message == DEALLOC_VGPRS ? LW_NO_VALUE
                                    : refuse(l, "message", message, lw_amd_no_message);
}

static lw_value ask(lw_amd_lifter *l) {
    enum { DOORBELL = 0x80, DISPATCH_ID, TRAP_MEMORY, REAL_TIME, TRAP_BASE = 0x85 };
    unsigned message = lw_amd_field(l, LW_AMD_IMMEDIATE) & 0xff;
    switch (message) {
    case REAL_TIME: return instructions_run(l);
    case DOORBELL:
    case DISPATCH_ID:
    case TRAP_MEMORY:
    case TRAP_BASE: return lw_constant64(0);
    default: return refuse(l, "message", message, lw_amd_no_message);
    }
}

void lw_amd_enter_trap(uint32_t slots[LW_SCALAR_SLOTS], unsigned lanes, uint64_t pc, uint8_t id,
                       uint64_t memory) {
    uint32_t *ttmp = &slots[LW_AMD_TTMP0];
    bool no_exec = !(lw_load64(&slots[LW_SLOT_EXEC]) & lw_low_bits(lanes));
    bool no_vcc = !(lw_load64(&slots[LW_AMD_VCC_LO]) & lw_low_bits(lanes));
    lw_store64(&ttmp[0], pc | (uint64_t)id << LW_AMD_TRAP_ID_SHIFT);
    ttmp[12] = slots[LW_AMD_SCC] | 1U << PRIV | (uint32_t)no_exec << EXECZ |
               (uint32_t)no_vcc << VCCZ | 1U << VALID;
    lw_store64(&ttmp[14], memory);
    slots[LW_SLOT_MODE] |= LW_AMD_IN_HANDLER;
}

const lw_amd_rule lw_amd_state_rules[] = {
    {"s_getreg_b32", get_register, 0},
    {"s_setreg_{,imm32_}b32", set_register, 0},
    {"s_round_mode", set_float_mode, LW_AMD_MODE_ROUNDING},
    {"s_denorm_mode", set_float_mode, LW_AMD_MODE_DENORMALS},
    {"s_sendmsg", send_message, 0},
    {"s_sendmsg_rtn_b{32,64}", ask, 0},
    {0},
};
