// Atomics that the hardware lacks become a plain load and a compare-and-swap loop.
// run: --groups 8 --threads 128 --arg total=f64[1]
// expect: total=f64:1024
#include "scopes.h"

kernel void swap_loop(global double *total) {
    local double part;
    if (get_local_id(0) == 0)
        part = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    add(&part, 1.0, GROUP);
    UNLESS_BROKEN(barrier(CLK_LOCAL_MEM_FENCE);)
    if (get_local_id(0) == 0)
        add(total, part, DEVICE);
}
