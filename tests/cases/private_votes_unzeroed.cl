__kernel void majority(__global const uint *labels, __global int *winner)
{
    int votes[4];
    for (int k = 0; k < 9; k++)
        votes[labels[get_global_id(0) * 9 + k] & 3]++;
    int best = 0;
    for (int c = 1; c < 4; c++)
        if (votes[c] > votes[best]) best = c;
    winner[get_global_id(0)] = best;
}
// launch: --groups 1 --group-size 8 --arg u32[72]:iota --arg i32[8]
// expect: uninitialized 5,8
