#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint pass, bias; };

shared uint counts[128];

void main() {
    uint own = gl_LocalInvocationIndex, x = source[gl_GlobalInvocationID.x];
    counts[own] = 0;
    barrier();
    atomicAdd(counts[x >> 25], pass);
    barrier();
    atomicAdd(result[own], counts[own]);
    atomicMax(result[128 + (x >> 26)], x - bias);
    atomicXor(result[256 + (x >> 27)], x);
    atomicCompSwap(result[512 + gl_GlobalInvocationID.x], 7, bias);
}
