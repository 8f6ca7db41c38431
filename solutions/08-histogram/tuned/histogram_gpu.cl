// A histogram shaped for a GPU. The lesson's kernel asks for 4 bytes and waits for them, and merges
// its bins after only 4,096 values. Here a few hundred work-groups stay for the whole array, each
// work-item has 64 bytes on their way at once, and the bins are laid out so that atomics seldom
// queue.
//
// The host sets `bins` to zero, and may launch any number of work-groups.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif
#ifndef ITEMS
#define ITEMS 16  // Values that a work-item loads at a time: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Values in one load: 2 or 4.
#endif
#ifndef COPIES
#define COPIES 16  // Of each bin: a power of two, up to 32.
#endif

#define BINS 256
#define BANKS 32
#define TILE (GROUP_SIZE * ITEMS)
#define ROWS (ITEMS / WIDTH)

#if WIDTH == 4
typedef uint4 Vector;
#else
typedef uint2 Vector;
#endif

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void histogram_gpu(
    __global const uint* restrict values, __global uint* restrict bins, uint n) {
  // The copies of a bin lie side by side, and each work-item keeps to one column. A column has its
  // banks to itself, so with 16 copies 32 atomics take two turns at most, whatever the data.
  __local uint counts[BINS * COPIES];
  const uint t = get_local_id(0);
  const uint column = t % COPIES;

  for (uint i = t; i < BINS * COPIES; i += GROUP_SIZE) counts[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Whole tiles need no guard. All the loads come first, so that their waits overlap.
  __global const Vector* vectors = (__global const Vector*)values;
  for (uint tile = get_group_id(0); tile < n / TILE; tile += get_num_groups(0)) {
    Vector loaded[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      loaded[row] = vectors[(tile * ROWS + row) * GROUP_SIZE + t];
    }
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      const Vector places = loaded[row] * COPIES + column;
      atomic_inc(&counts[places.x]);
      atomic_inc(&counts[places.y]);
#if WIDTH == 4
      atomic_inc(&counts[places.z]);
      atomic_inc(&counts[places.w]);
#endif
    }
  }

  // All the work-groups share what is left after the last whole tile.
  __global const uint* rest = values + n / TILE * TILE;
  for (uint i = get_global_id(0); i < n % TILE; i += get_global_size(0)) {
    atomic_inc(&counts[rest[i] * COPIES + column]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // If every work-item began with column 0 they would crowd into a few banks, so they start apart.
  for (uint bin = t; bin < BINS; bin += GROUP_SIZE) {
    const uint start = bin * COPIES / BANKS;
    uint total = 0;
    for (uint c = 0; c < COPIES; ++c) total += counts[bin * COPIES + (start + c) % COPIES];
    atomic_add(&bins[bin], total);
  }
}
