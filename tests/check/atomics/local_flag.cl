// One wave spins on a flag in local memory, where an atomic load looks like any other.
// run: --groups 2 --threads 128 --arg out=u32[2]
// expect: out=u32:42
#include "scopes.h"

kernel void local_flag(global uint *out) {
    local uint flag, message;
    if (get_local_id(0) == 0)
        flag = message = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 127) {
        message = 42;
        release(&flag, 1, GROUP);
    }
    if (get_local_id(0) == 0) {
        UNLESS_BROKEN(while (!acquire(&flag, GROUP)) __builtin_amdgcn_s_sleep(1);)
        out[get_group_id(0)] = message;
    }
}
