// Steps of a stencil between two tiles, which needs one barrier for each step.
// run: --groups 2 --threads 256 --arg cells=f32[512]:random
kernel void heat(global float *cells) {
    local float tiles[2][256];
    uint id = get_local_id(0);
    tiles[0][id] = cells[get_global_id(0)];
#pragma unroll
    for (uint step = 0; step < 6; step++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        local float *from = tiles[step % 2];
        tiles[1 - step % 2][id] = 0.5f * (from[(id + 255) % 256] + from[(id + 1) % 256]);
    }
    cells[get_global_id(0)] = tiles[0][id];
}
