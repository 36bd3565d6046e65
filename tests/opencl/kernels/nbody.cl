// Forces between particles: division and roots, which OpenCL allows to be a few places off.
// run: --groups 2 --threads 64 --arg force=f32[128] --arg bodies=f32[128,4]:random --rtol 1e-5
kernel void nbody(global float *force, global const float4 *bodies) {
    float4 own = bodies[get_global_id(0)];
    float total = 0;
    for (uint i = 0; i < get_global_size(0); i++) {
        float3 apart = bodies[i].xyz - own.xyz;
        float squared = dot(apart, apart) + 0.01f;
        total += bodies[i].w / squared + sqrt(squared) * rsqrt(own.w + 1.0f);
    }
    force[get_global_id(0)] = total;
}
