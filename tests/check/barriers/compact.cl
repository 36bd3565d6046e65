// Keeps the odd values: local atomics find their places, and a global one their group's.
// run: --groups 4 --threads 256 --arg out=u32[1024] --arg used=u32[1] --arg in=u32[1024]:random
kernel void compact(global uint *out, global uint *used, global const uint *in) {
    local uint kept[256], count, start;
    uint id = get_local_id(0), value = in[get_global_id(0)];
    if (id == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value & 1)
        kept[atomic_inc(&count)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0)
        start = atomic_add(used, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < count)
        out[start + id] = kept[id];
}
