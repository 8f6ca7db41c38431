#version 450
// y = weights x, where a weight is a signed byte times the scale of its block of 32. A word holds
// four bytes, with the first column's lowest. Each workgroup takes one row. `columns` is a multiple
// of 32. The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Weights { uint weights[]; };
layout(std430, binding = 1) readonly buffer Scales { float scales[]; };
layout(std430, binding = 2) readonly buffer X { float x[]; };
layout(std430, binding = 3) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; };

shared float scratch[GROUP_SIZE];

// Lesson 4's tree. All the invocations must call it together, and each gets the sum.
float sum_of_group(float value) {
  const uint t = gl_LocalInvocationID.x;
  scratch[t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    barrier();
  }
  return scratch[0];
}

// Byte k of `word`, as a number from -128 to 127. Byte 0 is the lowest.
float level_of(uint word, int k) { return float(bitfieldExtract(int(word), 8 * k, 8)); }

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint row = gl_WorkGroupID.x;
  const uint words = columns / 4;
  const uint blocks = columns / 32;

  float sum = 0.0;
  for (uint w = t; w < words; w += GROUP_SIZE) {
    const uint word = weights[row * words + w];
    float part = 0.0;
    for (int k = 0; k < 4; ++k) part += level_of(word, k) * x[4 * w + k];
    // Eight words make a block, so these four weights share a scale, and one product serves.
    sum += part * scales[row * blocks + w / 8];
  }

  const float total = sum_of_group(sum);
  if (t == 0) y[row] = total;
}
