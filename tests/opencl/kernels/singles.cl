// Single-precision operations whose results are defined exactly.
// run: --groups 4 --threads 64 --arg out=f32[256,6] --arg whole=i32[256,3] --arg a=f32[256]:random --arg b=f32[256]:random --arg scale=f32:-1000.5
#pragma OPENCL FP_CONTRACT OFF
kernel void singles(global float *out, global int *whole, global const float *a,
                    global const float *b, float scale) {
    uint id = get_global_id(0);
    float x = (a[id] - 0.5f) * scale, y = b[id] + 0.25f;
    out += 6 * id;
    out[0] = x * y - 3.0f;
    out[1] = fma(x, y, -x);
    out[2] = fmin(x, y) + fmax(fabs(x), 100.0f);
    out[3] = floor(x) + ceil(y) * trunc(x * y) - rint(x);
    out[4] = copysign(y, x) * (x > y ? 2.0f : 0.5f);
    out[5] = (float)(id * 2654435761u) + (float)(int)(id - 100);
    whole[3 * id] = (int)x;
    whole[3 * id + 1] = (uint)fabs(x * x);
    whole[3 * id + 2] = as_int(x) >> 20;
}
