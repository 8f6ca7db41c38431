#version 450
// Stores the newest token's key and value in the cache, at `position`. There is an invocation for
// each of the `width` elements, and perhaps some to spare.
//
//   qkv      the query, then the key, then the value: `width` floats each
//   keys     `width` rows of `capacity`: a column for each position
//   values   `capacity` rows of `width`: a row for each position

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Qkv { float qkv[]; };
layout(std430, binding = 1) buffer Keys { float keys[]; };
layout(std430, binding = 2) buffer Values { float values[]; };
layout(push_constant) uniform Arguments {
  uint width;
  uint capacity;
  uint position;
};

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < width) {
    // The key's stores are scattered. They are made once, and every later token reads them.
    keys[i * capacity + position] = qkv[width + i];
    values[position * width + i] = qkv[2 * width + i];
  }
}
