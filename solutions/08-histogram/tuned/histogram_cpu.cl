// A histogram shaped for a processor. An atomic costs many plain additions there, even in local
// memory. So each work-group is one work-item, which counts CHUNK values in bins of its own and
// needs atomics only to merge them.
//
// The host sets `bins` to zero, and launches a work-item for each chunk.
#ifndef CHUNK
#define CHUNK 262144
#endif
#ifndef COPIES
#define COPIES 8
#endif

#define BINS 256

__kernel void histogram_cpu(__global const uint* restrict values, __global uint* restrict bins,
                            uint n) {
  const size_t first = get_global_id(0) * CHUNK;
  const size_t count = min((size_t)CHUNK, n - first);
  values += first;

  // To add to a bin, a core must wait until its last addition to that bin is done, and real data
  // often repeats. So neighbouring values go to different copies. The spare cache line keeps copies
  // of a bin from being a multiple of 4 KiB apart, which a core mistakes for the same address.
  uint counts[COPIES][BINS + 16] = {{0}};
  size_t i = 0;
  for (; i + COPIES <= count; i += COPIES) {
#pragma unroll
    for (uint copy = 0; copy < COPIES; ++copy) ++counts[copy][values[i + copy]];
  }
  for (; i < count; ++i) ++counts[0][values[i]];

  for (uint bin = 0; bin < BINS; ++bin) {
    uint total = 0;
    for (uint copy = 0; copy < COPIES; ++copy) total += counts[copy][bin];
    atomic_add(&bins[bin], total);
  }
}
