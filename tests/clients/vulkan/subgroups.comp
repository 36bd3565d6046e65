#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
// Drivers differ in the size of a subgroup, so no result here depends on it.
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint pass, bias; };

shared uint totals[128];
shared uint odd, largest;

void main() {
    uint own = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * 128 + own, x = source[i] + bias;
    if (own == 0)
        odd = largest = 0;
    barrier();
    uint total = subgroupAdd(x), most = subgroupMax(x);
    uint odd_here = subgroupBallotBitCount(subgroupBallot((x >> 9 & 1) != 0));
    if (subgroupElect()) {
        totals[gl_SubgroupID] = total;
        atomicAdd(odd, odd_here);
        atomicMax(largest, most);
    }
    barrier();
    uint prefix = subgroupInclusiveAdd(x);
    for (uint before = 0; before < gl_SubgroupID; before++)
        prefix += totals[before];
    result[i] += (prefix ^ subgroupShuffleXor(x, 3)) + odd + largest + uint(subgroupAll(x <= most));
}
