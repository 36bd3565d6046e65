#include "isa/amd/lift/queues.h"

#include "isa/amd/lift/rules.h"

const lw_counter lw_amd_counters[LW_AMD_COUNTERS] = {
    [LW_AMD_VMCNT] = {"vmcnt", "s_waitcnt vmcnt(%u)", 63},
    [LW_AMD_VSCNT] = {"vscnt", "s_waitcnt_vscnt null, %u", 63},
    [LW_AMD_LGKMCNT] = {"lgkmcnt", "s_waitcnt lgkmcnt(%u)", 63},
    [LW_AMD_EXPCNT] = {"expcnt", "s_waitcnt expcnt(%u)", 7},
};

enum { VM = 1 << LW_AMD_VMCNT, VS = 1 << LW_AMD_VSCNT, LGKM = 1 << LW_AMD_LGKMCNT };

const lw_queue lw_amd_queues[LW_AMD_QUEUES] = {
    [LW_AMD_AT_ONCE] = {"none", 0, true},
    [LW_AMD_VECTOR_LOADS] = {"vector load", VM, true},
    [LW_AMD_VECTOR_STORES] = {"vector store", VS, true},
    /* A flat access may go to either memory, so it is done only when both counters say so. */
    [LW_AMD_FLAT_LOADS] = {"flat load", VM | LGKM, true},
    [LW_AMD_FLAT_STORES] = {"flat store", VS | LGKM, true},
    [LW_AMD_LDS_ACCESSES] = {"LDS access", LGKM, true},
    [LW_AMD_SCALAR_LOADS] = {"scalar load", LGKM, false},
    [LW_AMD_MESSAGES] = {"message", LGKM, false},
};

lw_amd_queue lw_amd_queue_of(const lw_amd_operation *operation) {
    /* An atomic counts as a load if it returns a value, and otherwise as a store. */
    bool loads = operation->operands[LW_AMD_DST].count != 0;
    bool stores = operation->operands[LW_AMD_SRC0].count != 0;
    switch (operation->opcode->family) {
    case LW_AMD_GLOBAL:
    case LW_AMD_SCRATCH:
    case LW_AMD_MUBUF:
    case LW_AMD_MTBUF:
        return loads ? LW_AMD_VECTOR_LOADS : stores ? LW_AMD_VECTOR_STORES : LW_AMD_AT_ONCE;
    case LW_AMD_FLAT: return loads ? LW_AMD_FLAT_LOADS : LW_AMD_FLAT_STORES;
    case LW_AMD_DS: return loads || stores ? LW_AMD_LDS_ACCESSES : LW_AMD_AT_ONCE;
    case LW_AMD_SMEM: return LW_AMD_SCALAR_LOADS;
    default:
        return lw_amd_names_include("s_sendmsg*", operation->opcode->name) ? LW_AMD_MESSAGES
                                                                           : LW_AMD_AT_ONCE;
    }
}

void lw_amd_wait(lw_amd_lifter *l, lw_amd_counter counter, unsigned count) {
    if (count < lw_amd_counters[counter].largest)
        lw_ir_instruction(l->ir)->waits[counter] = (uint8_t)count;
}
