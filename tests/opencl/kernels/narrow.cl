// Bytes and shorts: as arguments, in global and local memory, signed and not.
// run: --groups 2 --threads 96 --arg bytes=i8[192]:random --arg shorts=u16[192]:random --arg out=i32[192] --arg small=i8:-3 --arg medium=u16:40000
kernel void narrow(global char *bytes, global ushort *shorts, global int *out, char small,
                   ushort medium) {
    local char shared_bytes[96];
    local short shared_shorts[96];
    uint id = get_global_id(0), own = get_local_id(0), other = (own * 5 + 1) % 96;
    char byte = shared_bytes[own] = bytes[id];
    ushort half_word = shorts[id];
    shared_shorts[own] = half_word;
    barrier(CLK_LOCAL_MEM_FENCE);
    bytes[id] = add_sat(byte, shared_bytes[other]) / small;
    shorts[id] = max(half_word, medium) * (uchar)byte + (half_word >> 3);
    out[id] = shared_shorts[other] * byte + convert_uchar_sat(shared_shorts[other] / 64);
}
