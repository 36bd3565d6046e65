// Constant tables, at uniform and at divergent indices.
// run: --groups 2 --threads 64 --arg sums=u32[128] --arg text=u8[128,16]:random --arg weights=u32[4]:3,5,7,11
constant uint crc_of_nibble[16] = {
    0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
    0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
constant short offsets[5] = {-300, 17, 4000, -1, 9};

kernel void tables(global uint *sums, global const uchar *text, constant uint *weights) {
    uint id = get_global_id(0), crc = ~0u;
    for (uint i = 0; i < 16; i++) {
        crc ^= text[id * 16 + i];
        crc = crc >> 4 ^ crc_of_nibble[crc & 15];
        crc = crc >> 4 ^ crc_of_nibble[crc & 15];
    }
    sums[id] = ~crc * weights[id & 3] + offsets[get_group_id(0) + 1] + offsets[id % 5];
}
