struct Lock {
    int* word;
    __device__ explicit Lock(int* w) : word(w) { while (atomicCAS(word, 0, 1) != 0) {} __threadfence_block(); }
    __device__ ~Lock() { __threadfence_block(); atomicExch(word, 0); }
};

__global__ void accumulate(const double* parts, double* total, int* mutex)
{
    if (threadIdx.x == 0) {
        Lock guard(mutex);
        *total += parts[blockIdx.x];
    }
}
// launch: --groups 4 --group-size 32 --arg f64[4]:iota --arg f64[1]:zeros --arg i32[1]:zeros
// expect: race 11
