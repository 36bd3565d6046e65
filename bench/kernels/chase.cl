// Dependent loads: each address comes from the value loaded before it.
// run: --groups 2048 --threads 256 --arg out=u32[524288] --arg links=u32[262144]:random --arg mask=u32:262143 --arg hops=u32:3072
kernel void chase(global uint *out, global const uint *links, uint mask, uint hops) {
    uint id = get_global_id(0);
    uint at = id;
    for (uint hop = 0; hop < hops; hop++)
        at = links[at & mask] + id;
    out[id] = at;
}
