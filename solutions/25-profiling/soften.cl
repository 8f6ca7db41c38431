// Replaces each sample by half of itself and a quarter of each neighbour.
// Beyond the ends are zeros. The host defines GROUP_SIZE from launch.toml.
__kernel void soften(__global const float* signal, __global float* softened, uint n) {
  // Just what a work-group uses, since what it declares is kept from every other work-group.
  __local float tile[GROUP_SIZE + 2];

  const uint t = get_local_id(0);
  const uint i = get_global_id(0);

  tile[t + 1] = i < n ? signal[i] : 0.0f;
  if (t == 0) tile[0] = i > 0 ? signal[i - 1] : 0.0f;
  if (t == GROUP_SIZE - 1) tile[t + 2] = i + 1 < n ? signal[i + 1] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (i < n) softened[i] = 0.25f * tile[t] + 0.5f * tile[t + 1] + 0.25f * tile[t + 2];
}
