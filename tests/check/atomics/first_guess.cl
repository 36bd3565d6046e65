// OpenCL C 1.2 has no atomic load, so a compare-and-swap loop starts with a plain one.
// run: --groups 2 --threads 64 --arg total=u32[1]
// expect: total=u32:384
kernel void first_guess(global uint *total) {
    uint old;
#ifdef BROKEN
    old = *total;
    *total = old + 3;
#else
    do
        old = *total;
    while (atomic_cmpxchg(total, old, old + 3) != old);
#endif
}
