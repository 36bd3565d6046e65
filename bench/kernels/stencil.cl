// A 13 x 13 weighted blur that clamps at the image's edges.
// run: --groups 32,512 --threads 64,4 --arg out=f32[2048,2048] --arg in=f32[2048,2048]:random --arg radius=i32:6
kernel void stencil(global float *out, global const float *in, int radius) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        int row = clamp(y + dy, 0, height - 1);
        for (int dx = -radius; dx <= radius; dx++) {
            float weight = 2 * radius + 1 - (int)abs(dx) - (int)abs(dy);
            sum = fma(weight, in[row * width + clamp(x + dx, 0, width - 1)], sum);
        }
    }
    out[y * width + x] = sum;
}
