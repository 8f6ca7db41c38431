#version 450
// `project`, shaped for a GPU. A team of LANES invocations does a row, and a workgroup has several
// teams. An invocation fetches four weights with each load, and has DEPTH loads under way before it
// uses the first, since rows are too few to hide the memory's latency by themselves.
//
// The host defines DEPTH, and GROUP_SIZE and LANES as powers of two. `columns` is a multiple of 4.

layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer Weights { uvec2 weights[]; };
layout(std430, binding = 1) readonly buffer Biases { float biases[]; };
layout(std430, binding = 2) readonly buffer X { vec4 x[]; };
layout(std430, binding = 3) buffer Y { float y[]; };
layout(push_constant) uniform Arguments {
  uint rows;
  uint columns;
  uint activate;
};

shared float partial[GROUP_SIZE];

// The activation function: nearly z above 2, and nearly 0 below -2. Past 10, tanh is 1 in a float,
// and a driver that builds it from exp could overflow.
float gelu(float z) {
  const float inner = 0.7978845608 * (z + 0.044715 * z * z * z);
  return 0.5 * z * (1.0 + tanh(clamp(inner, -10.0, 10.0)));
}

float dot_of_four(uvec2 halves, vec4 four) {
  return dot(vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)), four);
}

void main() {
  const uint t = gl_LocalInvocationID.x;
  const uint lane = t % LANES;
  const uint row = gl_WorkGroupID.x * (GROUP_SIZE / LANES) + t / LANES;
  const uint fours = columns / 4;
  // A spare team repeats the last row, and so needs no guard until it would store.
  const uint start = min(row, rows - 1) * fours;

  float sum = 0.0;
  uint i = lane;
  for (; i + (DEPTH - 1) * LANES < fours; i += DEPTH * LANES) {
    uvec2 fetched[DEPTH];
    for (uint k = 0; k < DEPTH; ++k) fetched[k] = weights[start + i + k * LANES];
    for (uint k = 0; k < DEPTH; ++k) sum += dot_of_four(fetched[k], x[i + k * LANES]);
  }
  for (; i < fours; i += LANES) sum += dot_of_four(weights[start + i], x[i]);

  partial[t] = sum;
  for (uint stride = LANES / 2; stride > 0; stride /= 2) {
    barrier();
    if (lane < stride) partial[t] += partial[t + stride];
  }
  if (lane == 0 && row < rows) {
    const float z = partial[t] + biases[row];
    y[row] = activate != 0 ? gelu(z) : z;
  }
}
