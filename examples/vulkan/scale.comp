#version 450
// glslangValidator -V scale.comp -o scale.spv
// lanewise run scale.spv --groups 2 --arg y=f32[8] --arg x=f32[8]:iota --arg a=f32:3
layout(local_size_x = 4) in;
layout(binding = 0) buffer Y { float y[]; };
layout(binding = 1) readonly buffer X { float x[]; };
layout(push_constant) uniform Constants { float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = a * x[i];
}
