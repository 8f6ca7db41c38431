enum : int { Nothing, Aggregate, Prefix };

__global__ void chained(const int* in, int* out, int* state, volatile int* aggregate,
                        volatile int* prefix, int* ticket)
{
    __shared__ int tile, before, total;
    if (threadIdx.x == 0) { tile = atomicAdd(ticket, 1); total = 0; }
    __syncthreads();
    atomicAdd(&total, in[tile * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        aggregate[tile] = total;
        __threadfence();
        atomicExch(&state[tile], Aggregate);
        int sum = 0;
        for (int p = tile - 1; p >= 0; --p) {
            int s;
            do s = atomicAdd(&state[p], 0); while (s == Nothing);
            __threadfence();
            if (s == Prefix) { sum += prefix[p]; break; }
            sum += aggregate[p];
        }
        prefix[tile] = sum + total;
        __threadfence();
        atomicExch(&state[tile], Prefix);
        before = sum;
    }
    __syncthreads();
    if (threadIdx.x == 1) out[tile] = before;
}
// launch: --groups 6 --group-size 32 --arg i32[192]:ones --arg i32[6] --arg i32[6]:zeros --arg i32[6] --arg i32[6] --arg i32[1]:zeros
// expect: clean
// result: 1 0 32 64 96 128 160
