// A switch, nested loops, break, continue and early returns, all divergent.
// run: --groups 3 --threads 64 --arg out=u32[192]:7 --arg in=u32[192]:random
kernel void branches(global uint *out, global const uint *in) {
    uint id = get_global_id(0), state = in[id];
    if (state % 11 == 0)
        return;
    for (uint round = 0; round < (in[id] & 15); round++) {
        switch (state % 5) {
        case 0: state = state * 7 + in[state % 192]; continue;
        case 1: state ^= state >> 3; break;
        case 2:
            for (uint inner = 0; inner < 9 && (state & 0x30); inner++)
                state += in[inner] >> 2;
            break;
        case 3:
            if (state & 0x100) {
                out[id] = ~state;
                return;
            }
        default: state = state / 3 + round;
        }
        state++;
    }
    out[id] = state;
}
