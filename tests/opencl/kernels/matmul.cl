// A tiled matrix multiply whose size is no multiple of the tile.
// run: --groups 3,3 --threads 16,16 --arg c=f32[40,40] --arg a=f32[40,40]:random --arg b=f32[40,40]:random --arg n=u32:40
kernel void matmul(global float *c, global const float *a, global const float *b, uint n) {
    local float a_tile[16][16], b_tile[16][16];
    uint x = get_local_id(0), y = get_local_id(1);
    uint column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint start = 0; start < n; start += 16) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 16; k++)
            sum = fma(a_tile[y][k], b_tile[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
