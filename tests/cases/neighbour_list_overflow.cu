struct Neighbours {
    int ids[4];
    int count;
    float radius;
    __device__ void push(int id) { ids[count++] = id; }
};

__global__ void count_neighbours(const float* x, int* counts, int n)
{
    const int i = threadIdx.x;
    Neighbours near{{}, 0, 2.5f};
    for (int j = 0; j < n; ++j)
        if (fabsf(x[j] - x[i]) < near.radius) near.push(j);
    counts[i] = near.count;
}
// launch: --groups 1 --group-size 3 --arg f32[5]:iota --arg i32[3] --arg i32=5
// expect: out-of-bounds 5,13
