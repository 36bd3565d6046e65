// Each group waits for the flag of the one after it, which has not even started.
// run: --groups 6 --threads 128 --arg sums=u32[896]:1 --arg ready=u32[7]:0,0,0,0,0,0,1
#include "scopes.h"

kernel void chain(global uint *sums, global uint *ready) {
    uint group = get_group_id(0), id = get_global_id(0);
    UNLESS_BROKEN(if (get_local_id(0) == 0) while (!acquire(&ready[group + 1], DEVICE))
                      __builtin_amdgcn_s_sleep(1);)
    barrier(CLK_GLOBAL_MEM_FENCE);
    sums[id] += sums[(id ^ 64) + 128];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        release(&ready[group], 1, DEVICE);
}
