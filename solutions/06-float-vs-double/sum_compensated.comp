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

  // By algebra `lost` is always zero. `precise` forbids the compiler to act on that.
  precise float sum = 0.0;
  precise float lost = 0.0;
  for (uint i = thread; i < n; i += threads) {
    precise float term = x[i] + lost;
    precise float next = sum + term;
    // next - sum is the part of the term that arrived.
    lost = term - (next - sum);
    sum = next;
  }
  subtotals[thread] = sum;
}
