// A ticket lock: an atomic takes a number, and loads and stores do the rest.
// run: --groups 20 --threads 1 --arg total=u32[1] --arg next=u32[1] --arg serving=u32[1]
// expect: total=u32:190
#include "scopes.h"

kernel void ticket(global uint *total, global uint *next, global uint *serving) {
    uint own = add(next, 1, DEVICE);
    UNLESS_BROKEN(while (acquire(serving, DEVICE) != own) {})
    *total += own;
    release(serving, own + 1, DEVICE);
}
