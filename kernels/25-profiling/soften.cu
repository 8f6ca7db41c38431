// Replaces each sample by half of itself and a quarter of each neighbour.
// Beyond the ends are zeros. The host defines GROUP_SIZE from launch.toml.
__global__ void soften(const float* signal, float* softened, unsigned n) {
  // Room for the samples and their halo, whatever the size of the block.
  __shared__ float tile[4096];

  // TODO: this is right, and slow. Run `lockstep profile 25 --step 2`, and mend what it shows.
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

  tile[t + 1] = i < n ? signal[i] : 0.0f;
  if (t == 0) tile[0] = i > 0 ? signal[i - 1] : 0.0f;
  if (t == GROUP_SIZE - 1) tile[t + 2] = i + 1 < n ? signal[i + 1] : 0.0f;
  __syncthreads();

  if (i < n) softened[i] = 0.25f * tile[t] + 0.5f * tile[t + 1] + 0.25f * tile[t + 2];
}
