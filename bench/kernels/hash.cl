// Rounds of an integer hash: multiplies, shifts and rotations.
// run: --groups 4096 --threads 256 --arg out=u32[1048576] --arg rounds=u32:6144
kernel void hash(global uint *out, uint rounds) {
    uint id = get_global_id(0);
    uint state = id;
    for (uint round = 0; round < rounds; round++) {
        state = (state ^ (state >> 16)) * 0x85ebca6bu;
        state = rotate(state ^ round, 13u) * 0xc2b2ae35u + id;
    }
    out[id] = state;
}
