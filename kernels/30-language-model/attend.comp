#version 450
// The newest token's attention to the positions from 0 to `position`, which is its own. Each
// workgroup does one head, which owns `head_size` neighbouring elements of every vector.
//
//   qkv      starts with the query, of `width` floats
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position
//   mixed    the result, of `width` floats
//
// The host defines GROUP_SIZE, and `head_size` is no more than that.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Qkv { float qkv[]; };
layout(std430, binding = 1) readonly buffer Keys { float keys[]; };
layout(std430, binding = 2) readonly buffer Values { float values[]; };
layout(std430, binding = 3) buffer Mixed { float mixed[]; };
layout(push_constant) uniform Arguments {
  uint width;
  uint head_size;
  uint capacity;
  uint position;
};

shared float scores[GROUP_SIZE];

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint head = gl_WorkGroupID.x;

  // TODO: go through the positions in tiles of GROUP_SIZE. The last tile may be short. First
  // invocation t puts the score of the tile's position t in scores[t]. Then it adds the tile to a
  // running softmax, for element t of the head.

  // TODO: store the head's `head_size` elements of `mixed`.
}
