// A moving average in OpenCL C. `lanewise run` has clang compile it, then runs the machine code.
// run: --groups 1 --threads 8 --arg out=f32[8] --arg in=f32[8]:0,0,0,4,0,0,8,8
// expect: out=f32[8]:0,0,1,2,1,2,6,8
kernel void blur(global float *out, global const float *in) {
    int i = get_global_id(0), last = get_global_size(0) - 1;
    out[i] = 0.25f * in[max(i - 1, 0)] + 0.5f * in[i] + 0.25f * in[min(i + 1, last)];
}
