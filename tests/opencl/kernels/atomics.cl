// Global atomics whose outcome does not depend on their order.
// run: --groups 6 --threads 64 --arg cells=i32[8]:0,0,0,0,-1,0,1,0 --arg taken=u32[384] --arg in=i32[384]:random
kernel void atomics(global int *cells, global uint *taken, global const int *in) {
    int value = in[get_global_id(0)];
    atomic_sub(&cells[0], value);
    atomic_min(&cells[1], value);
    atomic_max(&cells[2], value);
    atomic_xor(&cells[3], value);
    atomic_and(&cells[4], value | 0x0ff00ff0);
    atomic_or(&cells[5], value & 0x0ff00ff0);
    for (int seen = 0, wanted = 1; seen != wanted;) {
        wanted = seen ? seen : 1;
        seen = atomic_cmpxchg(&cells[6], wanted, (uint)wanted * (uint)(value | 1));
    }
    taken[atomic_inc(&cells[7])] = 1;
}
