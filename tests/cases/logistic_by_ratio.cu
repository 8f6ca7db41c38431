__global__ void logistic(const float* x, float4* y) {
  const float e = expf(4 * x[threadIdx.x]);
  const float p = e / (1 + e);
  y[threadIdx.x] = make_float4(p, 1 - p, 0, 0);
}
// launch: --groups 1 --group-size 32 --arg f32[32]:iota --arg f32[128]
// expect: not-a-number 3
// says: infinity / infinity
// repair: e / (1 + e) => 1 - 1 / (1 + e)
