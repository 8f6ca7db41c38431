// A scan in one pass, which reads and writes each element once where the lesson does so twice.
//
// A work-group keeps its tile in registers, and posts the tile's total at once. Then it looks back
// over what earlier tiles have posted, adding up their totals until it meets one that has gone
// further and posted the sum of everything up to its own end. It posts that sum for its own tile
// too, so nobody has to look far. This is Merrill and Garland's "decoupled look-back".
//
// OpenCL does not promise that another work-group runs while this one waits. So a work-item looks
// at a post only `patience` times, and then adds up that tile itself. That is slow, but rare.
//
// The host sets `ticket` and `posts` to zero, and launches a work-group for each tile.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 32  // Elements for each work-item: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Elements in one load: 2 or 4.
#endif

#define TILE (GROUP_SIZE * ITEMS)
// A row of the tile is one vector for each work-item. A run is 32 neighbouring vectors.
#define ROWS (ITEMS / WIDTH)
#define RUN 32
#define RUNS (GROUP_SIZE * ROWS / RUN)
// How many earlier tiles are looked at together.
#define WINDOW 32

#if WIDTH == 4
typedef uint4 Vector;
#else
typedef uint2 Vector;
#endif
// OpenCL C cannot index a vector, but a union can.
typedef union {
  Vector whole;
  uint at[WIDTH];
} Elements;

// Vector v of `values`, with zeros from values[left] on.
Vector load_guarded(__global const uint* values, uint v, uint left) {
  if ((v + 1) * WIDTH <= left) return ((__global const Vector*)values)[v];
  Elements vector;
#pragma unroll
  for (uint k = 0; k < WIDTH; ++k) vector.at[k] = v * WIDTH + k < left ? values[v * WIDTH + k] : 0;
  return vector.whole;
}

// A post is a sum and its kind. Between work-groups only one atomic word is sure to arrive whole,
// so each of a post's two words holds the kind and 16 bits of the sum.
#define NOTHING 0
#define OWN_TILE 1
#define ALL_SO_FAR 2

void post(volatile __global uint* posts, uint tile, uint kind, uint sum) {
  atomic_xchg(&posts[2 * tile], kind << 16 | (sum & 0xffff));
  atomic_xchg(&posts[2 * tile + 1], kind << 16 | sum >> 16);
}

// Returns an earlier tile's kind and sum, with or without its work-group's help.
uint2 ask(volatile __global uint* posts, __global const Vector* vectors, uint tile, uint patience) {
  for (uint look = 0; look < patience; ++look) {
    const uint low = atomic_or(&posts[2 * tile], 0);
    const uint high = atomic_or(&posts[2 * tile + 1], 0);
    // Halves of different kinds are a post that is being replaced.
    const uint kind = low >> 16;
    if (kind != NOTHING && kind == high >> 16) return (uint2)(kind, high << 16 | (low & 0xffff));
  }
  Elements sum = {(Vector)(0)};
  for (uint v = 0; v < TILE / WIDTH; ++v) sum.whole += vectors[tile * (TILE / WIDTH) + v];
  uint total = 0;
  for (uint k = 0; k < WIDTH; ++k) total += sum.at[k];
  return (uint2)(OWN_TILE, total);
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void scan_gpu(
    __global const uint* restrict values, __global uint* restrict sums,
    volatile __global uint* ticket, volatile __global uint* posts, uint n, uint patience) {
  // A number for each vector. The spare column puts the start of each run in a different bank.
  __local uint in_run[RUNS][RUN + 1];
  __local uint run_totals[RUNS];
  __local uint run_starts[RUNS];
  __local uint drawn;
  __local uint nearest;  // How far back the nearest tile of the kind ALL_SO_FAR is.
  __local uint before;   // The sum of all the earlier tiles.
  const uint t = get_local_id(0);

  // Work-groups may start in any order, but whoever drew an earlier ticket has at least started.
  if (t == 0) {
    drawn = atomic_inc(ticket);
    nearest = UINT_MAX;
    before = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint tile = drawn;
  const uint left = n - tile * TILE;
  __global const Vector* vectors = (__global const Vector*)values;

  // Only the last tile can be short. The others load with no branch between, so the waits overlap.
  Elements own[ROWS];
  if (TILE <= left) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      own[row].whole = vectors[(tile * ROWS + row) * GROUP_SIZE + t];
    }
  } else {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
      own[row].whole = load_guarded(values + tile * TILE, row * GROUP_SIZE + t, left);
    }
  }

  // The elements stay where they were loaded. Only each vector's total goes to local memory.
#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    uint total = 0;
#pragma unroll
    for (uint k = 0; k < WIDTH; ++k) total += own[row].at[k];
    in_run[(row * GROUP_SIZE + t) / RUN][t % RUN] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // Two short loops take the place of doubling and its many barriers: along each run,
  if (t < RUNS) {
    uint sum = 0;
#pragma unroll
    for (uint v = 0; v < RUN; ++v) {
      const uint total = in_run[t][v];
      in_run[t][v] = sum;
      sum += total;
    }
    run_totals[t] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // and then over the runs. All the work-items read the same word, which takes one turn.
  uint tile_total = 0;
  if (t < RUNS) {
    uint start = 0;
    for (uint run = 0; run < RUNS; ++run) {
      if (run == t) start = tile_total;
      tile_total += run_totals[run];
    }
    run_starts[t] = start;
    if (t == 0) post(posts, tile, OWN_TILE, tile_total);
  }

  uint limit = UINT_MAX;
  for (uint back = t + 1; limit == UINT_MAX; back += WINDOW) {
    uint2 answer = (uint2)(NOTHING, 0);
    if (t < WINDOW) {
      // Before the first tile, everything so far adds up to 0.
      answer = back <= tile ? ask(posts, vectors, tile - back, patience) : (uint2)(ALL_SO_FAR, 0);
      if (answer.x == ALL_SO_FAR) atomic_min(&nearest, back);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // Tiles beyond the nearest finished one are in its sum already.
    limit = nearest;
    if (t < WINDOW && back <= limit) atomic_add(&before, answer.y);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const uint tile_start = before;
  if (t == 0) post(posts, tile, ALL_SO_FAR, tile_start + tile_total);

#pragma unroll
  for (uint row = 0; row < ROWS; ++row) {
    const uint v = row * GROUP_SIZE + t;
    uint sum = tile_start + run_starts[v / RUN] + in_run[v / RUN][v % RUN];
    Elements result;
#pragma unroll
    for (uint k = 0; k < WIDTH; ++k) {
      result.at[k] = sum;
      sum += own[row].at[k];
    }

    if ((v + 1) * WIDTH <= left) {
      ((__global Vector*)sums)[tile * (TILE / WIDTH) + v] = result.whole;
    } else {
#pragma unroll
      for (uint k = 0; k < WIDTH; ++k) {
        if (v * WIDTH + k < left) sums[tile * TILE + v * WIDTH + k] = result.at[k];
      }
    }
  }
}
