#version 450
// The second launch of a pass. It turns each of count_gpu.comp's spans into the place in the sorted
// array where that tile's keys with that digit begin.
//
// Ahead of them come all the keys with a smaller digit, and those with the same digit in earlier
// tiles. A span's start is the number of smaller digits in its own tile. So both are sums down one
// column of `spans`, and no workgroup needs anything from another.
//
// The host launches 256 / kColumns workgroups.
#ifndef GROUP_SIZE
#define GROUP_SIZE 256  // A multiple of kColumns.
#endif

const uint kRadix = 256;
// Eight words are one sector of memory, the least that is worth fetching.
const uint kColumns = 8;
// Each column is cut into this many slices, with an invocation for each.
const uint kSlices = GROUP_SIZE / kColumns;

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) restrict readonly buffer Spans { uint spans[]; };
layout(std430, binding = 1) restrict writeonly buffer Places { uint places[]; };
layout(push_constant) uniform Arguments { uint tiles; };

shared uint slice_starts[kSlices][kColumns];
shared uint slice_counts[kSlices][kColumns];

void main() {
  const uint column = gl_LocalInvocationID.x % kColumns;
  const uint slice = gl_LocalInvocationID.x / kColumns;
  const uint digit = gl_WorkGroupID.x * kColumns + column;
  const uint first = tiles * slice / kSlices;
  const uint end = tiles * (slice + 1) / kSlices;

  uint starts = 0;
  uint counts = 0;
  for (uint tile = first; tile < end; ++tile) {
    const uint span = spans[tile * kRadix + digit];
    starts += span >> 16;
    counts += span & 0xffff;
  }
  slice_starts[slice][column] = starts;
  slice_counts[slice][column] = counts;
  barrier();

  uint place = 0;
  for (uint s = 0; s < kSlices; ++s) place += slice_starts[s][column];
  for (uint s = 0; s < slice; ++s) place += slice_counts[s][column];

  for (uint tile = first; tile < end; ++tile) {
    places[tile * kRadix + digit] = place;
    place += spans[tile * kRadix + digit] & 0xffff;
  }
}
