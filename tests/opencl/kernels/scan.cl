// A prefix sum in local memory that the launch sizes, over several waves.
// run: --groups 3 --threads 256 --arg out=u32[768] --arg in=u32[768]:random --arg sums=shared[1024]
kernel void scan(global uint *out, global const uint *in, local uint *sums) {
    uint id = get_local_id(0), sum = in[get_global_id(0)];
    for (uint distance = 1; distance < get_local_size(0); distance *= 2) {
        sums[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= distance)
            sum += sums[id - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
