#version 450
// Packs the values whose flag in `keep` is 1 into the front of `kept`, in order, and stores how
// many there are in count[0]. `places` is the exclusive scan of `keep`.

// The host defines GROUP_SIZE and ITEMS.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Values { uint values[]; };
layout(std430, binding = 1) readonly buffer Keep { uint keep[]; };
layout(std430, binding = 2) readonly buffer Places { uint places[]; };
layout(std430, binding = 3) buffer Kept { uint kept[]; };
layout(std430, binding = 4) buffer Count { uint count[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint tile = gl_WorkGroupID.x;
  for (uint k = 0; k < ITEMS; ++k) {
    const uint i = (tile * ITEMS + k) * GROUP_SIZE + t;
    // TODO: if there is a value i and it is to be kept, store it in its place.
    // TODO: if i is the last element, store the count.
  }
}
