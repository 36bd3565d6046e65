// Atomics in local memory, gathered by atomics in global memory.
// run: --groups 8 --threads 128 --arg bins=u32[64] --arg samples=u8[8192]:random
kernel void histogram(global uint *bins, global const uchar *samples) {
    local uint counts[64];
    uint id = get_local_id(0);
    if (id < 64)
        counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < 8192; i += get_global_size(0))
        atomic_inc(&counts[samples[i] / 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 64)
        atomic_add(&bins[id], counts[id]);
}
