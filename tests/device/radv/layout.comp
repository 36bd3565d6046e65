#version 450
// Takes something from each place that a shader can: two sets with gaps, a uniform block, push
// constants both in SGPRs and in memory, the group counts, shared memory and scratch.
layout(local_size_x = 4, local_size_y = 2) in;
layout(set = 2, binding = 5) readonly buffer In { uint source[]; };
layout(set = 2, binding = 1) uniform Extra { uint amount; } extra;
layout(set = 0, binding = 3) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint count; uvec2 pair; uint table[4]; };
shared uint mirrored[8];

void main() {
    uint lane = gl_LocalInvocationIndex, i = gl_WorkGroupID.y * 8 + lane;
    uint kept[300];
    for (uint j = 0; j < count; j++)
        kept[j] = source[j];
    mirrored[7 - lane] = kept[i];
    barrier();
    result[i] = mirrored[lane] + extra.amount + pair.y + table[gl_WorkGroupID.y] +
                gl_NumWorkGroups.y * 10000 + source.length() * 100000;
}
