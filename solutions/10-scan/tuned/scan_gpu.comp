#version 450
#extension GL_EXT_control_flow_attributes : require
// A scan in one pass, which reads and writes each element once where the lesson does so twice.
//
// A workgroup keeps its tile in registers, and posts the tile's total at once. Then it looks back
// over what earlier tiles have posted, adding up their totals until it meets one that has gone
// further and posted the sum of everything up to its own end. It posts that sum for its own tile
// too, so nobody has to look far. This is Merrill and Garland's "decoupled look-back".
//
// Vulkan does not promise that another workgroup runs while this one waits. So an invocation looks
// at a post only `patience` times, and then adds up that tile itself. That is slow, but rare.
//
// The host sets `ticket` and `posts` to zero, and launches a workgroup for each tile.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 32  // Elements for each invocation: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Elements in one load: 2 or 4.
#endif

#if WIDTH == 4
#define Vector uvec4
#else
#define Vector uvec2
#endif

const uint kTile = GROUP_SIZE * ITEMS;
// A row of the tile is one vector for each invocation. A run is 32 neighbouring vectors.
const uint kRows = ITEMS / WIDTH;
const uint kRun = 32;
const uint kRuns = GROUP_SIZE * kRows / kRun;
// How many earlier tiles are looked at together.
const uint kWindow = 32;
const uint kNotFound = 0xffffffffu;

layout(local_size_x = GROUP_SIZE) in;

// GLSL has no pointers to cast, but a binding may be declared twice.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 0) readonly buffer Vectors { Vector vectors[]; };
layout(std430, binding = 1) writeonly buffer Sums { uint sums[]; };
layout(std430, binding = 1) writeonly buffer SumVectors { Vector sum_vectors[]; };
layout(std430, binding = 2) buffer Ticket { uint ticket; };
layout(std430, binding = 3) coherent buffer Posts { uint posts[]; };
layout(push_constant) uniform Arguments { uint n; uint patience; };

// A number for each vector. The spare column puts the start of each run in a different bank.
shared uint in_run[kRuns][kRun + 1];
shared uint run_totals[kRuns];
shared uint run_starts[kRuns];
shared uint drawn;
shared uint nearest;  // How far back the nearest tile of the kind kAllSoFar is.
shared uint before;   // The sum of all the earlier tiles.

// Vector v of `values`, with zeros past the end.
Vector load_guarded(uint v) {
  if ((v + 1) * WIDTH <= n) return vectors[v];
  Vector vector;
  [[unroll]] for (uint k = 0; k < WIDTH; ++k) {
    vector[k] = v * WIDTH + k < n ? values[v * WIDTH + k] : 0;
  }
  return vector;
}

// A post is a sum and its kind. Between workgroups only one atomic word is sure to arrive whole,
// so each of a post's two words holds the kind and 16 bits of the sum.
const uint kNothing = 0;
const uint kOwnTile = 1;
const uint kAllSoFar = 2;

void post(uint tile, uint kind, uint sum) {
  atomicExchange(posts[2 * tile], kind << 16 | (sum & 0xffff));
  atomicExchange(posts[2 * tile + 1], kind << 16 | sum >> 16);
}

uint total_of(Vector vector) {
  uint total = 0;
  [[unroll]] for (uint k = 0; k < WIDTH; ++k) total += vector[k];
  return total;
}

// Returns an earlier tile's kind and sum, with or without its workgroup's help.
uvec2 ask(uint tile) {
  for (uint look = 0; look < patience; ++look) {
    const uint low = atomicOr(posts[2 * tile], 0u);
    const uint high = atomicOr(posts[2 * tile + 1], 0u);
    // Halves of different kinds are a post that is being replaced.
    const uint kind = low >> 16;
    if (kind != kNothing && kind == high >> 16) return uvec2(kind, high << 16 | (low & 0xffff));
  }
  Vector sum = Vector(0);
  for (uint v = 0; v < kTile / WIDTH; ++v) sum += vectors[tile * (kTile / WIDTH) + v];
  return uvec2(kOwnTile, total_of(sum));
}

void main() {
  const uint t = gl_LocalInvocationID.x;

  // Workgroups may start in any order, but whoever drew an earlier ticket has at least started.
  if (t == 0) {
    drawn = atomicAdd(ticket, 1u);
    nearest = kNotFound;
    before = 0;
  }
  barrier();
  const uint tile = drawn;
  const uint left = n - tile * kTile;

  // Only the last tile can be short. The others load with no branch between, so the waits overlap.
  Vector own[kRows];
  if (kTile <= left) {
    [[unroll]] for (uint row = 0; row < kRows; ++row) {
      own[row] = vectors[(tile * kRows + row) * GROUP_SIZE + t];
    }
  } else {
    [[unroll]] for (uint row = 0; row < kRows; ++row) {
      own[row] = load_guarded((tile * kRows + row) * GROUP_SIZE + t);
    }
  }

  // The elements stay where they were loaded. Only each vector's total goes to shared memory.
  [[unroll]] for (uint row = 0; row < kRows; ++row) {
    in_run[(row * GROUP_SIZE + t) / kRun][t % kRun] = total_of(own[row]);
  }
  barrier();

  // Two short loops take the place of doubling and its many barriers: along each run,
  if (t < kRuns) {
    uint sum = 0;
    [[unroll]] for (uint v = 0; v < kRun; ++v) {
      const uint total = in_run[t][v];
      in_run[t][v] = sum;
      sum += total;
    }
    run_totals[t] = sum;
  }
  barrier();

  // and then over the runs. All the invocations read the same word, which takes one turn.
  uint tile_total = 0;
  if (t < kRuns) {
    uint start = 0;
    for (uint run = 0; run < kRuns; ++run) {
      if (run == t) start = tile_total;
      tile_total += run_totals[run];
    }
    run_starts[t] = start;
    if (t == 0) post(tile, kOwnTile, tile_total);
  }

  uint limit = kNotFound;
  for (uint back = t + 1; limit == kNotFound; back += kWindow) {
    uvec2 answer = uvec2(kNothing, 0);
    if (t < kWindow) {
      // Before the first tile, everything so far adds up to 0.
      answer = back <= tile ? ask(tile - back) : uvec2(kAllSoFar, 0);
      if (answer.x == kAllSoFar) atomicMin(nearest, back);
    }
    barrier();
    // Tiles beyond the nearest finished one are in its sum already.
    limit = nearest;
    if (t < kWindow && back <= limit) atomicAdd(before, answer.y);
    barrier();
  }
  const uint tile_start = before;
  if (t == 0) post(tile, kAllSoFar, tile_start + tile_total);

  [[unroll]] for (uint row = 0; row < kRows; ++row) {
    const uint v = row * GROUP_SIZE + t;
    uint sum = tile_start + run_starts[v / kRun] + in_run[v / kRun][v % kRun];
    Vector result;
    [[unroll]] for (uint k = 0; k < WIDTH; ++k) {
      result[k] = sum;
      sum += own[row][k];
    }

    if ((v + 1) * WIDTH <= left) {
      sum_vectors[tile * (kTile / WIDTH) + v] = result;
    } else {
      [[unroll]] for (uint k = 0; k < WIDTH; ++k) {
        if (v * WIDTH + k < left) sums[tile * kTile + v * WIDTH + k] = result[k];
      }
    }
  }
}
