// A bitonic sort of signed keys in local memory, read backwards at the end.
// run: --groups 4 --threads 128 --arg keys=i32[1024]:random
kernel void sort(global int *keys) {
    local int tile[256];
    uint id = get_local_id(0);
    keys += get_group_id(0) * 256;
    tile[id] = keys[id];
    tile[id + 128] = keys[id + 128];
    for (uint size = 2; size <= 256; size *= 2) {
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * id - (id & (stride - 1));
            int a = tile[low], b = tile[low + stride];
            bool rising = (low & size) == 0;
            tile[low] = rising ? min(a, b) : max(a, b);
            tile[low + stride] = rising ? max(a, b) : min(a, b);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[id] = tile[255 - id];
    keys[id + 128] = tile[127 - id];
}
