// The Mandelbrot set: neighbouring threads leave the loop at different times.
// run: --groups 16,1024 --threads 64 --arg counts=u32[1024,1024] --arg limit=u32:1500
#pragma OPENCL FP_CONTRACT OFF

kernel void escape(global uint *counts, uint limit) {
    uint column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
    float cx = column * (3.0f / 1024) - 2.0f, cy = row * (2.5f / 1024) - 1.25f;
    float x = 0, y = 0;
    uint count = 0;
    while (count < limit && fma(x, x, y * y) <= 4.0f) {
        float next = fma(x, x, fma(-y, y, cx));
        y = fma(x + x, y, cy);
        x = next;
        count++;
    }
    counts[row * width + column] = count;
}
