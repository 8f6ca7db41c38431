template <int N, class T> struct Vec {
    T v[N];
    __device__ T& operator[](int i) { return v[i]; }
};
__device__ int larger(int a, int b) { return a > b ? a : b; }
template <class Op, class... Ts> __device__ int fold(Op op, int first, Ts... rest)
{
    ((first = op(first, rest)), ...);
    return first;
}
__global__ void pool(const Vec<3, int>* in, int* out)
{
    auto w = in[threadIdx.x];
    auto [a, b] = make_int2(w[0], w[1]);
    out[threadIdx.x] = fold(larger, a, b, w[2]);
}
// launch: --groups 1 --group-size 4 --arg i32[12]:iota --arg i32[4]
// expect: clean
// result: 1 2 5 8 11
