// Real calls, nested and under divergence, with a pointer into the caller's stack.
// run: --groups 2 --threads 64 --arg out=u32[128] --arg in=u32[128]:random
__attribute__((noinline)) static uint divisor(uint a, uint b) {
    while (b) {
        uint rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

__attribute__((noinline)) static void fill(uint *table, uint count, uint seed) {
    for (uint i = 0; i < count; i++)
        table[i] = divisor(seed + i, 5040);
}

kernel void calls(global uint *out, global const uint *in) {
    uint id = get_global_id(0), table[12], count = 1 + id % 12;
    fill(table, count, in[id]);
    uint picked = table[in[id] % count];
    out[id] = id & 4 ? divisor(in[id], 720720) + picked : picked;
}
