#version 450
// Turns each of n counters into four random words.

layout(local_size_x_id = 0) in;

layout(std430, binding = 0) readonly buffer Counters { uvec4 counters[]; };
layout(std430, binding = 1) buffer Words { uvec4 words[]; };
layout(push_constant) uniform Arguments { uint n; uint key0; uint key1; };

const uint MULTIPLIER0 = 0xD2511F53u;
const uint MULTIPLIER1 = 0xCD9E8D57u;
const uint KEY_STEP0 = 0x9E3779B9u;
const uint KEY_STEP1 = 0xBB67AE85u;

// Philox4x32-10: four random words that depend only on the counter and the key.
uvec4 philox(uvec4 counter, uvec2 key) {
  // TODO: ten rounds. Each makes a new counter from the old one and the key, then steps the key.
  return counter;
}

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < n) words[i] = philox(counters[i], uvec2(key0, key1));
}
