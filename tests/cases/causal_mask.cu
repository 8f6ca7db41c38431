// The mask's -INFINITY is meant, though a harmless infinity is made on the way.
__global__ void mask(const float* score, float* masked) {
  const unsigned i = threadIdx.x;
  const float gate = 1 / (1 + expf(20 * score[i]));
  masked[i] = i % 8 > i / 8 ? -INFINITY : gate;
}
// launch: --groups 1 --group-size 64 --arg f32[64]:iota --arg f32[64]
// expect: clean
