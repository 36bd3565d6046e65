// What makes a compiler's assembly varied: tables, calls, recursion, a stack and shared memory.
constant int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
constant char greeting[] = "tab\there; \"quoted\" // /* \377";
constant double halves[2] = {0.5, -0.25};

__attribute__((noinline)) static int pick(int index) {
    return table[index & 7] + greeting[index & 15];
}

__attribute__((noinline)) int tree(int depth) {
    return depth > 1 ? tree(depth - 1) * tree(depth - 2) : pick(depth);
}

int elsewhere(int);

kernel void calls(global int *out, int depth) {
    out[get_global_id(0)] = tree(depth) + elsewhere(depth);
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
sums(global double *out, global const float4 *in, local float *extra, uint count) {
    local float tile[64];
    float mine[20];
    uint id = get_local_id(0);
    for (uint i = 0; i < count; i++)
        mine[i % 20] = in[i + id].y * pick(i);
    tile[id] = extra[id] = mine[count % 20];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < count)
        out[get_group_id(1)] = tile[63 - id] * halves[id & 1];
}
