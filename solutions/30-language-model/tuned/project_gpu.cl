// `project`, shaped for a GPU. A team of LANES work-items does a row, and a work-group has several
// teams. A work-item fetches four weights with each load, and has DEPTH loads under way before it
// uses the first, since rows are too few to hide the memory's latency by themselves.
//
// The host defines DEPTH, and GROUP_SIZE and LANES as powers of two. `columns` is a multiple of 4.

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
float gelu(float z) {
  const float inner = 0.7978845608f * (z + 0.044715f * z * z * z);
  return 0.5f * z * (1.0f + tanh(clamp(inner, -10.0f, 10.0f)));
}

__kernel void project_gpu(__global const half* restrict weights,
                          __global const float* restrict biases, __global const float4* restrict x,
                          __global float* restrict y, uint rows, uint columns, uint activate) {
  __local float partial[GROUP_SIZE];
  const uint t = get_local_id(0);
  const uint lane = t % LANES;
  const uint row = get_group_id(0) * (GROUP_SIZE / LANES) + t / LANES;
  const uint fours = columns / 4;
  // A spare team repeats the last row, and so needs no guard until it would store.
  const uint start = min(row, rows - 1) * fours;

  float sum = 0.0f;
  uint i = lane;
  for (; i + (DEPTH - 1) * LANES < fours; i += DEPTH * LANES) {
    float4 fetched[DEPTH];
#pragma unroll
    for (uint k = 0; k < DEPTH; ++k) fetched[k] = vloada_half4(start + i + k * LANES, weights);
#pragma unroll
    for (uint k = 0; k < DEPTH; ++k) sum += dot(fetched[k], x[i + k * LANES]);
  }
  for (; i < fours; i += LANES) sum += dot(vloada_half4(start + i, weights), x[i]);

  partial[t] = sum;
  for (uint stride = LANES / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < stride) partial[t] += partial[t + stride];
  }
  if (lane == 0 && row < rows) {
    const float z = partial[t] + biases[row];
    y[row] = activate != 0 ? gelu(z) : z;
  }
}
