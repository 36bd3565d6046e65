#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) buffer Out { uint result[]; };
layout(push_constant) uniform Constants { uint pass, bias; };

void main() {
    uint i = gl_GlobalInvocationID.x, table[300];
    for (uint k = 0; k < 300; k++)
        table[k] = source[(i + k) % 4096];
    table[source[i] % 300] = bias;
    result[i] += table[(source[i] >> 8) % 300] + table[i % 300];
}
