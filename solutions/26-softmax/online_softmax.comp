#version 450
// y is the softmax of each row of x, in two passes. Each workgroup takes one row.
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

  // After every round, own_sum is the sum of exp(score - own_largest) over the scores so far.
  float own_largest = -FLT_MAX;
  float own_sum = 0.0;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    const float score = x[first + c];
    const float raised = max(own_largest, score);
    own_sum = own_sum * exp(own_largest - raised) + exp(score - raised);
    own_largest = raised;
  }

  // Sums can be added only once they are measured from the same maximum.
  const float largest = reduce(own_largest, true);
  const float sum = reduce(own_sum * exp(own_largest - largest), false);

  const float factor = sum == 0.0 ? 0.0 : 1.0 / sum;
  for (uint c = t; c < columns; c += GROUP_SIZE) {
    y[first + c] = exp(x[first + c] - largest) * factor;
  }
}
