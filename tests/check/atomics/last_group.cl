// The group that finishes last adds up all the parts, and resets the counter.
// run: --groups 300 --threads 128 --arg total=u32[1] --arg parts=u32[38400] --arg done=u32[1]
// expect: total=u32:38400
#include "scopes.h"

kernel void last_group(global uint *total, global uint *parts, global uint *done) {
    local bool last;
    parts[get_global_id(0)] = 1;
    UNLESS_BROKEN(barrier(CLK_GLOBAL_MEM_FENCE);)
    if (get_local_id(0) == 0)
        last = add(done, 1, DEVICE) == get_num_groups(0) - 1;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (!last)
        return;
    uint sum = 0;
    for (uint i = get_local_id(0); i < get_global_size(0); i += get_local_size(0))
        sum += parts[i];
    atomic_add(total, sum);
    if (get_local_id(0) == 0)
        *done = 0;
}
