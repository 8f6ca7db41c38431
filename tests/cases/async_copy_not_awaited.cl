__kernel void doubled(__global const float *in, __global float *out)
{
    __local float stage[32];
    event_t e = async_work_group_copy(stage, in, 32, 0);
    out[get_local_id(0)] = 2 * stage[get_local_id(0)];
    wait_group_events(1, &e);
}
// launch: --groups 1 --group-size 32 --arg f32[32]:iota --arg f32[32]
// expect: race 4,5
