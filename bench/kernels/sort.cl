// Each group sorts 512 keys in local memory with a bitonic network.
// run: --groups 32768 --threads 256 --arg keys=u32[16777216]:random
#define THREADS 256

kernel void sort(global uint *keys) {
    local uint tile[2 * THREADS];
    uint id = get_local_id(0);
    keys += get_group_id(0) * 2 * THREADS;
    tile[id] = keys[id];
    tile[id + THREADS] = keys[id + THREADS];
    for (uint size = 2; size <= 2 * THREADS; size *= 2) {
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * id - (id & (stride - 1));
            uint a = tile[low], b = tile[low + stride];
            if ((a > b) == ((low & size) == 0)) {
                tile[low] = b;
                tile[low + stride] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[id] = tile[id];
    keys[id + THREADS] = tile[id + THREADS];
}
