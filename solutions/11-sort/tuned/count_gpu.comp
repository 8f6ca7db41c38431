#version 450
#extension GL_EXT_control_flow_attributes : require
// The first of the three launches in a pass of the sort that scatter_gpu.comp describes. For each
// digit, a workgroup finds how many of its tile's keys have it, and where they would start if the
// tile were sorted alone. Both fit in one word of `spans`: start << 16 | count.
//
// `spans` has a row for each tile, where the lesson has one for each digit, so that it coalesces.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of 32.
#endif
#ifndef ITEMS
#define ITEMS 16  // Keys for each invocation: a multiple of 4.
#endif

const uint kRadix = 256;
const uint kTile = GROUP_SIZE * ITEMS;
const uint kRows = ITEMS / 4;
// A band is this many neighbouring digits.
const uint kBand = 16;

layout(local_size_x = GROUP_SIZE) in;

// GLSL has no pointers to cast, but a binding may be declared twice.
layout(std430, binding = 0) readonly buffer Keys { uint keys[]; };
layout(std430, binding = 0) readonly buffer Vectors { uvec4 vectors[]; };
layout(std430, binding = 1) writeonly buffer Spans { uint spans[]; };
layout(push_constant) uniform Arguments { uint n; uint shift; };

shared uint counts[kRadix];
shared uint band_counts[kRadix / kBand];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  const uint left = n - tile * kTile;

  for (uint digit = t; digit < kRadix; digit += GROUP_SIZE) counts[digit] = 0;
  if (t < kRadix / kBand) band_counts[t] = 0;
  barrier();

  // Counting takes keys in any order, so a whole tile comes in 16 bytes at a time, all loads first.
  if (kTile <= left) {
    uvec4 loaded[kRows];
    [[unroll]] for (uint row = 0; row < kRows; ++row) {
      loaded[row] = vectors[(tile * kRows + row) * GROUP_SIZE + t];
    }
    [[unroll]] for (uint k = 0; k < ITEMS; ++k) {
      atomicAdd(counts[(loaded[k / 4][k % 4] >> shift) % kRadix], 1u);
    }
  } else {
    for (uint i = t; i < left; i += GROUP_SIZE) {
      atomicAdd(counts[(keys[tile * kTile + i] >> shift) % kRadix], 1u);
    }
  }
  barrier();

  // A scan with one barrier: a digit starts after the earlier bands, and the rest of its own band.
  for (uint digit = t; digit < kRadix; digit += GROUP_SIZE) {
    atomicAdd(band_counts[digit / kBand], counts[digit]);
  }
  barrier();

  for (uint digit = t; digit < kRadix; digit += GROUP_SIZE) {
    uint start = 0;
    for (uint band = 0; band < digit / kBand; ++band) start += band_counts[band];
    for (uint lower = digit / kBand * kBand; lower < digit; ++lower) start += counts[lower];
    spans[tile * kRadix + digit] = start << 16 | counts[digit];
  }
}
