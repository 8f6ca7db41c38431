__kernel void plane_distance(__global const float *xyz, float4 plane, __global float *d)
{
    int i = get_global_id(0);
    float4 p;
    p.xyz = vload3(i, xyz);
    d[i] = dot(p, plane);
}
// launch: --groups 1 --group-size 16 --arg f32[48]:iota --arg {f32=0,f32=1,f32=0,f32=-2} --arg f32[16]
// expect: uninitialized 6
