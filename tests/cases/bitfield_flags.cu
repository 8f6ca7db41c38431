struct Cell { unsigned visited : 1, frontier : 1, depth : 30; };

__global__ void mark(unsigned* out)
{
    __shared__ Cell cells[32];
    const int c = threadIdx.x % 32;
    if (threadIdx.x < 32) cells[c] = Cell{};
    __syncthreads();
    if (threadIdx.x < 32) cells[c].visited = 1;
    else cells[c].depth = c;
    __syncthreads();
    out[threadIdx.x] = cells[c].visited + cells[c].depth;
}
// launch: --groups 1 --group-size 64 --arg u32[64]
// expect: race 9,10
