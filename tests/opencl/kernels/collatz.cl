// Lanes leave a loop at different times, and take different sides inside it.
// run: --groups 4 --threads 64 --arg steps=u32[256] --arg peaks=u32[256]
kernel void collatz(global uint *steps, global uint *peaks) {
    uint id = get_global_id(0), value = id + 1, count = 0, peak = 0;
    while (value != 1) {
        if (value & 1) {
            value = 3 * value + 1;
            if (value > peak)
                peaks[id] = peak = value;
        } else {
            value /= 2;
        }
        count++;
    }
    steps[id] = count;
}
