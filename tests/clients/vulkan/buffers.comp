#version 450
layout(local_size_x = 100) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint pass, bias; };

const uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71};

void main() {
    uint i = gl_GlobalInvocationID.x, x = source[i];
    for (uint turn = x >> 29; turn > 0; turn--)
        x = x * primes[x % 20] + bias;
    result[i] += x / (pass + i) + uint(float(x & 0xffff) * 0.25) + gl_NumWorkGroups.x;
}
