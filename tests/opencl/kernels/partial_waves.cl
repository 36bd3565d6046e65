// A group of 77 threads: a reduction whose last wave is part full, behind a guard on the length.
// run: --groups 4 --threads 77 --arg totals=u32[4] --arg in=u32[300]:random --arg length=u32:300
kernel void partial_waves(global uint *totals, global const uint *in, uint length) {
    local uint sums[77];
    uint id = get_local_id(0);
    sums[id] = get_global_id(0) < length ? in[get_global_id(0)] : 0;
    for (uint stride = 64; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride && id + stride < 77)
            sums[id] += sums[id + stride];
    }
    if (id == 0)
        totals[get_group_id(0)] = sums[0];
}
