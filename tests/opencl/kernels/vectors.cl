// Wide loads and stores, swizzles, and a vector and a structure passed by value.
// run: --groups 2 --threads 64 --arg out=u32[128,8] --arg pixels=u8[128,4]:random --arg in=u32[400]:random --arg key=u32:1,20,300,4000 --arg range=bytes:1000c80003000000
typedef struct {
    ushort low, high;
    uint shift;
} limits;

kernel void vectors(global uint8 *out, global uchar4 *pixels, global const uint *in, uint4 key,
                    limits range) {
    uint id = get_global_id(0);
    uint3 three = vload3(id, in);
    uint4 mixed = (uint4)(three.zxy, id) * key + vload4(0, in + id + 1).wzyx;
    uint4 colour = clamp(convert_uint4(pixels[id]), (uint)range.low, (uint)range.high);
    out[id] = (uint8)(mixed, select(colour, mixed >> range.shift, colour > 99));
    pixels[id] = convert_uchar4(colour).zyxw;
}
