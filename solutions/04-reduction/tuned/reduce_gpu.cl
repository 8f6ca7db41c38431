// A sum or a dot product shaped for a GPU. The lesson's kernel pays for a tree and nine barriers
// for every 256 elements. Here each work-item first adds many elements in a register, so the tree
// is rare and memory sets the pace.
//
// The host defines GROUP_SIZE, a power of two, and PRODUCTS: 1 to add up x * y, or 0 to add up x
// and never read y.
__kernel void reduce_gpu(__global const float* restrict x, __global const float* restrict y,
                         __global float* restrict totals, uint n) {
  __local float partial[GROUP_SIZE];
  const uint id = get_global_id(0);
  const uint t = get_local_id(0);

  // A float4 moves 16 bytes in one instruction. Stepping by the size of the whole launch covers any
  // n, and keeps neighbouring work-items on neighbouring addresses.
  __global const float4* x4 = (__global const float4*)x;
  __global const float4* y4 = (__global const float4*)y;
  float4 sums = 0.0f;
  for (uint v = id; v < n / 4; v += get_global_size(0)) sums += PRODUCTS ? x4[v] * y4[v] : x4[v];

  // Up to three elements are left after the last whole vector.
  if (id < n % 4) sums.x += PRODUCTS ? x[n - 1 - id] * y[n - 1 - id] : x[n - 1 - id];

  // OpenCL 1.2 has no sub-groups, so the whole tree is in local memory.
  partial[t] = (sums.x + sums.y) + (sums.z + sums.w);
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < stride) partial[t] += partial[t + stride];
  }

  // Work-item 0 made the last addition itself, so it need not wait again.
  if (t == 0) totals[get_group_id(0)] = partial[0];
}
