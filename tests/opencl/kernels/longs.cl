// 64-bit arithmetic, which the machine builds from carries between words.
// run: --groups 3 --threads 64 --arg out=u64[192,5] --arg a=u64[192]:random --arg b=u64[192]:random --arg bias=i64:-0x123456789
kernel void longs(global ulong *out, global const ulong *a, global const ulong *b, long bias) {
    uint id = get_global_id(0);
    ulong x = a[id], y = (b[id] >> (id & 63)) | 1;
    out += 5 * id;
    out[0] = x * y + bias;
    out[1] = x / y;
    out[2] = (long)(x | 1) % (long)y;
    out[3] = (x << (y & 63)) ^ (ulong)((long)x >> (id & 63));
    out[4] = (long)x < bias ? x - y : mul_hi(x, y);
}
