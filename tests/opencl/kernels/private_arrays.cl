// An array too large for registers, indexed differently by each lane.
// run: --groups 2 --threads 64 --arg out=u32[128] --arg in=u32[128,80]:random
kernel void private_arrays(global uint *out, global const uint *in) {
    uint id = get_global_id(0), sorted[80];
    uchar tags[37];
    for (uint i = 0; i < 37; i++)
        tags[i] = i * id;
    for (uint i = 0; i < 80; i++) {
        uint value = in[id * 80 + i], at = i;
        for (; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
        tags[value % 37] ^= at;
    }
    out[id] = sorted[id % 80] + tags[id % 37];
}
