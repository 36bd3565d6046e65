#version 450
layout(local_size_x = 16, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint pass, bias; };

shared uint sums[256];

void main() {
    uint own = gl_LocalInvocationIndex, i = gl_WorkGroupID.x * 256 + own;
    sums[own] = source[i] ^ bias;
    for (uint reach = 1; reach < 256; reach *= 2) {
        barrier();
        uint before = own >= reach ? sums[own - reach] : 0;
        barrier();
        sums[own] += before;
    }
    result[i] += sums[own] + gl_LocalInvocationID.y * 3 + gl_LocalInvocationID.z * 5;
}
