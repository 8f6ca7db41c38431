#version 450
// Each invocation adds up x[thread], x[thread + threads] and so on, in floats,
// carrying what each addition loses into the next.

// The host defines GROUP_SIZE.
layout(local_size_x = GROUP_SIZE) in;

layout(std430, binding = 0) readonly buffer X { float x[]; };
layout(std430, binding = 1) buffer Subtotals { float subtotals[]; };
layout(push_constant) uniform Arguments { uint n; };

void main() {
  const uint thread = gl_GlobalInvocationID.x;
  const uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;

  float sum = 0.0;
  // TODO: keep a second float for what the last addition lost.
  // TODO: declare these variables `precise`, or the compiler may undo your work.
  for (uint i = thread; i < n; i += threads) {
    // TODO: add what was lost to this term, and afterwards work out what is lost now.
    sum += x[i];
  }
  subtotals[thread] = sum;
}
