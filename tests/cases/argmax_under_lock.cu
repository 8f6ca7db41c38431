template <class F>
__device__ void locked(int* mutex, F&& body)
{
    while (atomicCAS(mutex, 0, 1)) __nanosleep(20);
    __threadfence();
    body();
    __threadfence();
    atomicExch(mutex, 0);
}

__global__ void argmax(const int* in, volatile int* best, int* mutex)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int score = in[i] * 37 % 101;
    locked(mutex, [&] {
        if (score > best[0]) { best[0] = score; best[1] = i; }
    });
}
// launch: --groups 2 --group-size 48 --arg i32[96]:iota --arg i32[2]:zeros --arg i32[1]:zeros
// expect: clean
// result: 1 100 30
