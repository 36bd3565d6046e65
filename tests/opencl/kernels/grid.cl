// Every id and size of a three-dimensional grid, with groups that end in a partial wave.
// run: --groups 3,2,4 --threads 5,3,6 --arg out=u32[24,6,15,4]
kernel void grid(global uint *out) {
    size_t index =
        (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
        get_global_id(0);
    for (uint axis = 0; axis < 3; axis++)
        out[4 * index + axis] = get_local_id(axis) | get_group_id(axis) << 8 |
                                get_local_size(axis) << 16 | get_num_groups(axis) << 24;
    out[4 * index + 3] = get_work_dim() + 16 * get_global_offset(0);
}
