__device__ int subtree(int node, int n)
{
    if (node >= n) return 0;
    return 1 + subtree(2 * node + 1, n) + subtree(2 * node + 2, n);
}
__global__ void sizes(int* out, int n) { out[threadIdx.x] = subtree(threadIdx.x, n); }
// launch: --groups 1 --group-size 15 --arg i32[15] --arg i32=15
// expect: clean
// result: 0 15 7 7 3 3 3 3 1
