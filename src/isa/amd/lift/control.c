/* Branches, calls, waits, barriers, traps, and the instructions that only affect timing. */
#include "isa/amd/lift/queues.h"
#include "isa/amd/trap.h"

static uint64_t next_address(const lw_amd_lifter *l) {
    return lw_ir_instruction(l->ir)->address + l->instruction->size;
}

static uint64_t branch_target(const lw_amd_lifter *l) {
    return next_address(l) + (uint64_t)(4 * lw_sign_extend(lw_amd_field(l, LW_AMD_IMMEDIATE), 16));
}

static lw_value get_pc(lw_amd_lifter *l) {
    return lw_constant64(next_address(l));
}

/* A call is a jump that has a result. */
static lw_value jump(lw_amd_lifter *l) {
    lw_value to = l->opcode->family == LW_AMD_SOP1
                      ? lw_amd_op_by(l, LW_AND, lw_amd_source(l, 0), ~UINT64_C(3))
                      : lw_constant64(branch_target(l));
    lw_ir_jump(l->ir, to);
    return get_pc(l);
}

/* The parameter is how the value must compare with zero. */
static lw_value branch_on(lw_amd_lifter *l, lw_value value) {
    lw_ir_branch(l->ir, branch_target(l), l->parameter, value, lw_amd_like(value, 0));
    return LW_NO_VALUE;
}

static lw_value branch_on_scc(lw_amd_lifter *l) {
    return branch_on(l, lw_amd_read_register(l, LW_AMD_SCC, 1));
}

static lw_value branch_on_vcc(lw_amd_lifter *l) {
    return branch_on(l, lw_amd_vcc(l));
}

static lw_value branch_on_exec(lw_amd_lifter *l) {
    return branch_on(l, lw_ir_exec(l->ir));
}

static lw_value control(lw_amd_lifter *l) {
    lw_ir_control(l->ir, l->parameter);
    return LW_NO_VALUE;
}

static lw_value nothing(lw_amd_lifter *l) {
    (void)l;
    return LW_NO_VALUE;
}

static lw_value wait_for_counts(lw_amd_lifter *l) {
    uint32_t counts = lw_amd_field(l, LW_AMD_IMMEDIATE);
    lw_amd_wait(l, LW_AMD_EXPCNT, lw_bit_field(counts, 0, 3));
    lw_amd_wait(l, LW_AMD_LGKMCNT, lw_bit_field(counts, 4, 6));
    lw_amd_wait(l, LW_AMD_VMCNT, lw_bit_field(counts, 10, 6));
    return LW_NO_VALUE;
}

/* A register adds to the count. Taking it as zero can hide a missing wait, but invents none. */
static lw_value wait_for_one(lw_amd_lifter *l) {
    lw_amd_read(l, LW_AMD_SRC0);
    unsigned count = lw_amd_field(l, LW_AMD_IMMEDIATE) & lw_amd_counters[l->parameter].largest;
    lw_amd_wait(l, l->parameter, count);
    return LW_NO_VALUE;
}

static lw_value wait_for_all(lw_amd_lifter *l) {
    for (unsigned counter = 0; counter < LW_AMD_COUNTERS; counter++)
        lw_amd_wait(l, counter, 0);
    return LW_NO_VALUE;
}

static lw_value trap(lw_amd_lifter *l) {
    enum { ABORT = 2, DEBUG_TRAP = 3 }; /* HSA's numbers */
    unsigned id = lw_amd_field(l, LW_AMD_IMMEDIATE) & 0xff;
    if (id == DEBUG_TRAP) /* with no debugger attached, the runtime's handler returns at once */
        return wait_for_all(l);
    lw_ir_stop(l->ir, LW_STOP_TRAP, "the kernel %s with `s_trap %u`",
               id == ABORT ? "aborted" : "stopped", id);
    return LW_NO_VALUE;
}

static lw_value return_from_trap(lw_amd_lifter *l) {
    if (!lw_amd_mode_has(l, LW_AMD_IN_HANDLER)) {
        lw_ir_stop(l->ir, LW_STOP_UNSUPPORTED, "`s_rfe_b64` does not run outside a trap handler");
        return LW_NO_VALUE;
    }
    lw_ir_write(l->ir, lw_scalar(LW_SLOT_MODE, 1),
                lw_constant(lw_ir_mode(l->ir) & ~LW_AMD_IN_HANDLER));
    lw_ir_jump(l->ir, lw_amd_op_by(l, LW_AND, lw_amd_source(l, 0),
                                   lw_low_bits(LW_AMD_TRAP_ID_SHIFT) & ~UINT64_C(3)));
    return LW_NO_VALUE;
}

/* Code changes only while a wave is in a handler. Whoever sent it there lifts the code anew. */
static lw_value invalidate_code(lw_amd_lifter *l) {
    if (lw_amd_mode_has(l, LW_AMD_IN_HANDLER))
        lw_ir_stop(l->ir, LW_STOP_TRAP, "a trap handler invalidated the code");
    return LW_NO_VALUE;
}

static lw_value set_halt(lw_amd_lifter *l) {
    if (lw_amd_field(l, LW_AMD_IMMEDIATE) & 1)
        lw_ir_stop(l->ir, LW_STOP_TRAP, "`s_sethalt` halted the wave, and nothing will resume it");
    return LW_NO_VALUE;
}

static lw_value set_kill(lw_amd_lifter *l) {
    if (lw_amd_field(l, LW_AMD_IMMEDIATE) & 1)
        lw_ir_control(l->ir, LW_END);
    return LW_NO_VALUE;
}

/* Padding and zeros decode as these. */
static lw_value illegal(lw_amd_lifter *l) {
    lw_ir_stop(l->ir, LW_STOP_INVALID, "the wave ran into `%s`, which marks what is not code",
               l->opcode->mnemonic);
    return LW_NO_VALUE;
}

const lw_amd_rule lw_amd_control_rules[] = {
    {"s_{delay_alu,clause,nop,waitcnt_depctr,version,setprio,wakeup}", nothing, 0},
    {"s_waitcnt", wait_for_counts, 0},
    {"s_waitcnt_vmcnt", wait_for_one, LW_AMD_VMCNT},
    {"s_waitcnt_vscnt", wait_for_one, LW_AMD_VSCNT},
    {"s_waitcnt_lgkmcnt", wait_for_one, LW_AMD_LGKMCNT},
    {"s_waitcnt_expcnt", wait_for_one, LW_AMD_EXPCNT},
    {"s_wait_idle", wait_for_all, 0},

    {"s_getpc_b64", get_pc, 0},
    {"s_{branch,call_b64,setpc_b64,swappc_b64}", jump, 0},
    {"s_cbranch_scc0", branch_on_scc, LW_EQ},
    {"s_cbranch_scc1", branch_on_scc, LW_NE},
    {"s_cbranch_vccz", branch_on_vcc, LW_EQ},
    {"s_cbranch_vccnz", branch_on_vcc, LW_NE},
    {"s_cbranch_execz", branch_on_exec, LW_EQ},
    {"s_cbranch_execnz", branch_on_exec, LW_NE},
    {"s_cbranch_cdbg{sys,user,sys_or_user,sys_and_user}", nothing, 0}, /* their flags are clear */

    {"s_barrier", control, LW_BARRIER},
    {"s_sleep", control, LW_YIELD},
    {"s_endpgm{,_saved,_ordered_ps_done}", control, LW_END},
    {"s_trap", trap, 0},
    {"s_rfe_b64", return_from_trap, 0},
    {"s_icache_inv", invalidate_code, 0},
    {"s_sethalt", set_halt, 0},
    {"s_setkill", set_kill, 0},
    {"{s_code_end,v_illegal}", illegal, 0},

    /* There are no caches, prefetchers, pipelines, traces or performance counters. */
    {"{s_dcache,s_gl1,buffer_gl0,buffer_gl1}_inv", nothing, 0},
    {"s_{set_inst_prefetch_distance,atc_probe,atc_probe_buffer}", nothing, 0},
    {"s_{ttracedata,ttracedata_imm,incperflevel,decperflevel}", nothing, 0},
    {"{v_nop,v_pipeflush,ds_nop}", nothing, 0},
    {0},
};
