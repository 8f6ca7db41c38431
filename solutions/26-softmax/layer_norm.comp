#version 450
// Adds `update` to x, and stores the layer normalisation of each new row in y. Each workgroup takes
// one row. The host defines GROUP_SIZE and ITEMS. A row has at most GROUP_SIZE * ITEMS columns.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) buffer X { float x[]; };
layout(std430, binding = 1) readonly buffer Update { float update[]; };
layout(std430, binding = 2) readonly buffer Gain { float gain[]; };
layout(std430, binding = 3) readonly buffer Bias { float bias[]; };
layout(std430, binding = 4) buffer Y { float y[]; };
layout(push_constant) uniform Arguments { uint columns; float epsilon; };

shared float scratch[GROUP_SIZE];

// The sum of the workgroup's values. All its invocations must call this together, and each gets the
// answer.
float sum_of_group(float value) {
  const uint t = gl_LocalInvocationID.x;
  scratch[t] = value;
  barrier();
  for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
    if (t < stride) scratch[t] += scratch[t + stride];
    barrier();
  }
  const float result = scratch[0];
  barrier();  // The next call may overwrite scratch[0].
  return result;
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint first = gl_WorkGroupID.x * columns;

  // values[i] is for column t + i * GROUP_SIZE, if the row has one.
  float values[ITEMS];
  float sum = 0.0;
  for (uint i = 0; i < ITEMS; ++i) {
    const uint c = t + i * GROUP_SIZE;
    values[i] = 0.0;
    if (c < columns) {
      values[i] = x[first + c] + update[first + c];
      x[first + c] = values[i];
    }
    sum += values[i];
  }
  const float mean = sum_of_group(sum) / float(columns);

  // A zero added nothing to the sum, but it is far from the mean, so this loop needs a guard too.
  float squares = 0.0;
  for (uint i = 0; i < ITEMS; ++i) {
    const float deviation = values[i] - mean;
    if (t + i * GROUP_SIZE < columns) squares += deviation * deviation;
  }
  const float variance = sum_of_group(squares) / float(columns);

  const float factor = inversesqrt(variance + epsilon);
  for (uint i = 0; i < ITEMS; ++i) {
    const uint c = t + i * GROUP_SIZE;
    if (c < columns) y[first + c] = (values[i] - mean) * factor * gain[c] + bias[c];
  }
}
