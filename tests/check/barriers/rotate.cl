// Waves hand bytes to each other through global memory.
// run: --groups 3 --threads 192 --arg bytes=u8[576]:iota
kernel void rotate_bytes(global uchar *bytes) {
    uint id = get_local_id(0);
    bytes += get_group_id(0) * 192;
#pragma unroll
    for (uint round = 1; round < 5; round++) {
        uchar next = bytes[(id + round) % 192];
        barrier(CLK_GLOBAL_MEM_FENCE);
        bytes[id] = next + 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
