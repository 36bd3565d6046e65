// Transposes each tile of a matrix where it lies, so one wave stores what another has loaded.
// run: --groups 2,2 --threads 16,16 --arg matrix=u16[32,32]:iota
kernel void transpose(global ushort *matrix) {
    local ushort tile[16][17];
    uint x = get_local_id(0), y = get_local_id(1);
    uint at = get_global_id(1) * 32 + get_global_id(0);
    tile[y][x] = matrix[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    matrix[at] = tile[x][y];
}
