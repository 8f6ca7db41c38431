#version 450
// y is the softmax of each row of x, in three passes. Each workgroup takes one row.
// The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; };

shared float scratch[GROUP_SIZE];

const float FLT_MAX = 3.402823466e38;

// The largest of the workgroup's values, or else their sum. All its invocations must call this
// together, and each gets the answer.
float reduce(float value, bool wants_max) {
  const uint t = gl_LocalInvocationID.x;
  scratch[t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) {
      const float other = scratch[t + stride];
      scratch[t] = wants_max ? max(scratch[t], other) : scratch[t] + other;
    }
    barrier();
  }
  const float result = scratch[0];
  barrier();  // The next call may overwrite scratch[0].
  return result;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * columns;

  // Starting from a finite number keeps -inf - -inf, which is NaN, out of a masked row.
  float largest = -FLT_MAX;
  for (uint c = t; c < columns; c += GROUP_SIZE) largest = max(largest, x[first + c]);
  largest = reduce(largest, true);

  float sum = 0.0;
  for (uint c = t; c < columns; c += GROUP_SIZE) sum += exp(x[first + c] - largest);
  sum = reduce(sum, false);

  // The largest score adds 1 to the sum, so only a row that is all masked has none.
  const float factor = sum == 0.0 ? 0.0 : 1.0 / sum;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = exp(x[first + c] - largest) * factor;
  }
}
