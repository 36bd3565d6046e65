// A tree of sums in local memory, unrolled, with a second pass that spreads the result.
// run: --groups 3 --threads 256 --arg out=u32[768] --arg in=u32[768]:random
kernel void reduce(global uint *out, global const uint *in) {
    local uint sums[256];
    uint id = get_local_id(0);
    sums[id] = in[get_global_id(0)];
#pragma unroll
    for (uint half_size = 128; half_size; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < half_size)
            sums[id] += sums[id + half_size];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = sums[0] - id;
}
