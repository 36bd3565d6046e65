// A lock in global memory and one in local memory, both given back by a store.
// run: --groups 40 --threads 128 --arg total=u32[1] --arg lock=u32[1]
// expect: total=u32:80
#include "scopes.h"

kernel void locks(global uint *total, global uint *lock) {
    local uint count, guard;
    if (get_local_id(0) == 0)
        count = guard = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) % 64 == 0) {
        while (swap(&guard, 1, GROUP)) {
        }
        count++;
        release(&guard, 0, GROUP);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        UNLESS_BROKEN(while (swap(lock, 1, DEVICE)) {})
        *total += count;
        UNLESS_BROKEN(release(lock, 0, DEVICE);)
    }
}
