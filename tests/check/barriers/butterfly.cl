// A Walsh-Hadamard transform of wide elements, whose first rounds stay within a wave.
// run: --groups 2 --threads 256 --arg data=i32[2048]:random
kernel void butterfly(global int4 *data) {
    local int4 tile[256];
    uint id = get_local_id(0);
    int4 own = data[get_global_id(0)];
#pragma unroll
    for (uint distance = 16; distance < 256; distance *= 2) {
        tile[id] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        own = id & distance ? tile[id ^ distance] - own : tile[id ^ distance] + own;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[get_global_id(0)] = own;
}
