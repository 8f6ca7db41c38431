#version 450
#extension GL_EXT_control_flow_attributes : require
// A histogram shaped for a GPU. The lesson's shader asks for 4 bytes and waits for them, and merges
// its bins after only 4,096 values. Here a few hundred workgroups stay for the whole array, each
// invocation has 64 bytes on their way at once, and the bins are laid out so that atomics seldom
// queue.
//
// The host sets `bins` to zero, and may launch any number of workgroups.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif
#ifndef ITEMS
#define ITEMS 16  // Values that an invocation loads at a time: a multiple of WIDTH.
#endif
#ifndef WIDTH
#define WIDTH 4  // Values in one load: 2 or 4.
#endif
#ifndef COPIES
#define COPIES 16  // Of each bin: a power of two, up to 32.
#endif

#if WIDTH == 4
#define Vector uvec4
#else
#define Vector uvec2
#endif

const uint kBins = 256;
const uint kBanks = 32;
const uint kTile = GROUP_SIZE * ITEMS;
const uint kRows = ITEMS / WIDTH;

layout(local_size_x = GROUP_SIZE) in;

// GLSL has no pointers to cast, but a binding may be declared twice.
layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 0) readonly buffer Vectors { Vector vectors[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Arguments { uint n; };

// The copies of a bin lie side by side, and each invocation keeps to one column. A column has its
// banks to itself, so with 16 copies 32 atomics take two turns at most, whatever the data.
shared uint counts[kBins * COPIES];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint column = t % COPIES;

  for (uint i = t; i < kBins * COPIES; i += GROUP_SIZE) counts[i] = 0;
  barrier();

  // Whole tiles need no guard. All the loads come first, so that their waits overlap.
  for (uint tile = gl_WorkGroupID.x; tile < n / kTile; tile += gl_NumWorkGroups.x) {
    Vector loaded[kRows];
    [[unroll]] for (uint row = 0; row < kRows; ++row) {
      loaded[row] = vectors[(tile * kRows + row) * GROUP_SIZE + t];
    }
    [[unroll]] for (uint k = 0; k < ITEMS; ++k) {
      atomicAdd(counts[loaded[k / WIDTH][k % WIDTH] * COPIES + column], 1u);
    }
  }

  // All the workgroups share what is left after the last whole tile.
  const uint rest = n / kTile * kTile;
  for (uint i = gl_GlobalInvocationID.x; i < n % kTile; i += gl_NumWorkGroups.x * GROUP_SIZE) {
    atomicAdd(counts[values[rest + i] * COPIES + column], 1u);
  }
  barrier();

  // If every invocation began with column 0 they would crowd into a few banks, so they start apart.
  for (uint bin = t; bin < kBins; bin += GROUP_SIZE) {
    const uint start = bin * COPIES / kBanks;
    uint total = 0;
    for (uint c = 0; c < COPIES; ++c) total += counts[bin * COPIES + (start + c) % COPIES];
    atomicAdd(bins[bin], total);
  }
}
