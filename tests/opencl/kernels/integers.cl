// Word arithmetic: division, high products, shifts, saturation and bit counts.
// run: --groups 5 --threads 64 --arg out=u32[320,8] --arg a=u32[320]:random --arg b=u32[320]:random
kernel void integers(global uint *out, global const uint *a, global const uint *b) {
    uint id = get_global_id(0), x = a[id], y = (b[id] >> (id & 31)) | 1;
    out += 8 * id;
    out[0] = x / y;
    out[1] = x % y;
    out[2] = (int)(x | 1) / (int)y + (int)(x | 1) % 1000;
    out[3] = mul_hi(x, y) ^ mul_hi((int)x, (int)y);
    out[4] = rotate(x, y) + ((int)x >> (y & 31));
    out[5] = add_sat(x, y) ^ sub_sat((int)x, (int)y);
    out[6] = clz(y) + 64 * popcount(x);
    out[7] = min(x, y) - max((int)x, (int)y) + ((x >> 7) & 0x3ff);
}
