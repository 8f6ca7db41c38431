// Replaces each sample by half of itself and a quarter of each neighbour.
// Beyond the ends are zeros. The host defines GROUP_SIZE from launch.toml.
__global__ void soften(const float* signal, float* softened, unsigned n) {
  // Just what a block uses, since what it declares is kept from every other block.
  __shared__ float tile[GROUP_SIZE + 2];

  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

  tile[t + 1] = i < n ? signal[i] : 0.0f;
  if (t == 0) tile[0] = i > 0 ? signal[i - 1] : 0.0f;
  if (t == GROUP_SIZE - 1) tile[t + 2] = i + 1 < n ? signal[i + 1] : 0.0f;
  __syncthreads();

  if (i < n) softened[i] = 0.25f * tile[t] + 0.5f * tile[t + 1] + 0.25f * tile[t + 2];
}
