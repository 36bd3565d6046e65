// What LLVM knows of these instructions: it folds them on constants, and builds scans from them.

#define BOTH_WAYS(function, ...) \
    { \
        const ulong known[] = {__VA_ARGS__, 0, 0}; \
        volatile ulong hidden[] = {__VA_ARGS__, 0, 0}; \
        folded[count] = function(known[0], known[1], known[2]); \
        run[count++] = function(hidden[0], hidden[1], hidden[2]); \
    }

ulong llvm_quadmask(ulong) __asm("llvm.amdgcn.s.quadmask.i64");
uint llvm_wqm(uint) __asm("llvm.amdgcn.s.wqm.i32");
ulong llvm_replicate(uint) __asm("llvm.amdgcn.s.bitreplicate");

#define QUADMASK(a, b, c) llvm_quadmask(a)
#define WQM(a, b, c) llvm_wqm(a)
#define REPLICATE(a, b, c) llvm_replicate(a)
#define PERM(a, b, c) __builtin_amdgcn_perm(a, b, c)
#define UBFE(a, b, c) __builtin_amdgcn_ubfe(a, b, c)
#define SBFE(a, b, c) __builtin_amdgcn_sbfe(a, b, c)

kernel void fold(global ulong *folded, global ulong *run) {
    uint count = 0;
    BOTH_WAYS(QUADMASK, 0x80f0001200000410)
    BOTH_WAYS(WQM, 0x80f00412)
    BOTH_WAYS(REPLICATE, 0x80f00412)
    BOTH_WAYS(PERM, 0x81027384, 0x15a6c748, 0x00070304)
    BOTH_WAYS(PERM, 0x81027384, 0x15a6c748, 0x08090a0b)
    BOTH_WAYS(PERM, 0x01028384, 0x95a64748, 0x08090a0b)
    BOTH_WAYS(PERM, 0x81027384, 0x15a6c748, 0x0c0dff05)
    BOTH_WAYS(UBFE, 0x89abcdef, 36, 8)
    BOTH_WAYS(UBFE, 0x89abcdef, 28, 8)
    BOTH_WAYS(SBFE, 0x89abcdef, 4, 40)
    BOTH_WAYS(SBFE, 0x89abcdef, 28, 8)
}

// LLVM does one atomic for the wave, and gives each lane its share by a scan through DPP.
kernel void scan(global uint *values, global uint *totals) {
    uint i = __builtin_amdgcn_workitem_id_x();
    uint value = values[i];
    if (value % 3) {
        values[i] = atomic_add(totals, value);
        atomic_max(totals + 1, value);
    }
}
