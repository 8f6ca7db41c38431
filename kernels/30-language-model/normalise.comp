#version 450
// Adds `update` to `stream`, in place, and writes the layer normalisation of the sum to `normal`.
// One workgroup does all `width` elements.
//
// The host defines GROUP_SIZE as a power of two.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) buffer Stream { float stream[]; };
layout(std430, binding = 1) readonly buffer Update { float update[]; };
layout(std430, binding = 2) readonly buffer Gains { float gains[]; };
layout(std430, binding = 3) readonly buffer Biases { float biases[]; };
layout(std430, binding = 4) buffer Normal { float normal[]; };
layout(push_constant) uniform Arguments {
  uint width;
  float epsilon;
};

shared float partial[GROUP_SIZE];

// The sum of every invocation's `value`. All of them must call it, and all of them get the sum.
float group_sum(float value) {
  const uint t = gl_LocalInvocationID.x;
  partial[t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    barrier();
  }
  const float sum = partial[0];
  barrier();  // The next call overwrites partial[0].
  return sum;
}

void main() {
  const uint t = gl_LocalInvocationID.x;

  // TODO: add `update` to `stream`, and find the mean of the result. `width` may be more or less
  // than GROUP_SIZE.

  // TODO: find the variance: the mean of the squared distances from the mean.

  // TODO: store each element's distance from the mean in `normal`, divided by the square root of
  // variance + epsilon, times its gain, plus its bias.
}
