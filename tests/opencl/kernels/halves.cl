// Half precision as a storage format, transposed through local memory.
// run: --groups 2,2 --threads 8,8 --arg out=f16[16,16] --arg in=f16[16,16]:random
#pragma OPENCL FP_CONTRACT OFF
kernel void halves(global half *out, global const half *in) {
    local float tile[8][9];
    uint x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = vload_half(get_global_id(1) * 16 + get_global_id(0), in);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint row = get_group_id(0) * 8 + y, column = get_group_id(1) * 8 + x;
    vstore_half(tile[x][y] * 1234.5f - 600.0f, row * 16 + column, out);
}
