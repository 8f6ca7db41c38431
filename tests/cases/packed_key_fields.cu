struct Key { unsigned bucket : 4, rank : 12; };

__global__ void keys(const int* in, int* out)
{
    Key k;
    k.bucket = in[threadIdx.x] % 4;
    k.rank = in[threadIdx.x] / 4;
    int digits[4], used = 0;
    for (int v = k.rank * 10 + k.bucket; ; v /= 10) {
        digits[used++] = v % 10;
        if (v < 10) goto done;
    }
done:
    int sum = 0;
    while (used--) sum += digits[used];
    out[threadIdx.x] = sum;
}
// launch: --groups 1 --group-size 32 --arg i32[32]:iota --arg i32[32]
// expect: clean
// result: 1 0 1 2 3 1 2 3 4
