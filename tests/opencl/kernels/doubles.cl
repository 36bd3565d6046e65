// Double precision, where division and roots are correctly rounded.
// run: --groups 2 --threads 64 --arg out=f64[128,4] --arg narrow=f32[128] --arg in=f64[128]:random --arg step=f64:0.1
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void doubles(global double *out, global float *narrow, global const double *in,
                    double step) {
    uint id = get_global_id(0);
    double x = in[id] + step, series = 0;
    for (int term = 1; term <= 6; term++)
        series = fma(series, x, 1.0 / term);
    out[4 * id] = series;
    out[4 * id + 1] = (id + 1.0) / x;
    out[4 * id + 2] = sqrt(x * 1e10);
    out[4 * id + 3] = floor(x * 1e3) - (double)(long)(x * -1e15);
    narrow[id] = (float)series;
}
