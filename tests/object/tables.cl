/* Everything that a linker has a hand in: calls, tables, pointers to them, and the GOT. */
__constant int fibonacci[8] = {1, 2, 3, 5, 8, 13, 21, 34};
static __constant int countdown[4] = {9, 8, 7, 6};
__constant int *__constant tables[2] = {fibonacci, countdown + 1};
__attribute__((visibility("default"))) __global int bias = 1000;
__global int seen[64];

static __attribute__((noinline)) int triple(int i) {
    return fibonacci[i & 7] * 3;
}

__attribute__((reqd_work_group_size(8, 1, 1))) kernel void look_up(global int *out, int n) {
    int i = __builtin_amdgcn_workitem_id_x(), sum = bias;
    for (int j = 0; j < n; j++)
        sum += tables[i & 1][j];
    seen[i] = n;
    out[i] = sum + triple(i);
}

typedef float float4 __attribute__((ext_vector_type(4)));

kernel void spread(global unsigned char *out, local float4 *tile, double scale) {
    volatile int spilled[8];
    spilled[out[0] & 7] = (int)scale;
    tile[0].x = spilled[1];
    out[0] = __builtin_amdgcn_workgroup_size_y();
}
