#version 450
// The conformance suite's shaders. The suite defines the name of the one that it wants.
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;

#if defined(SCALE)
layout(binding = 0) buffer X { float x[]; };
layout(push_constant) uniform Arguments { float factor; uint n; };
void main() {
  if (gl_GlobalInvocationID.x < n) x[gl_GlobalInvocationID.x] *= factor;
}
#elif defined(NUMBER_THREADS)
layout(binding = 0) buffer Out { uint numbers[]; };
void main() {
  const uvec3 at = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
  numbers[(at.z * size.y + at.y) * size.x + at.x] = at.x + 100 * at.y + 10000 * at.z;
}
#elif defined(SCALARS)
layout(binding = 0) buffer Out { float values[3]; };
layout(push_constant) uniform Arguments { int a; uint b; float c; };
void main() { values = float[](a, b, c); }
#elif defined(LONG_INTEGERS)
layout(binding = 0) buffer Out { int64_t values[2]; };
layout(push_constant) uniform Arguments { int a; int64_t b; uint64_t c; };
void main() { values = int64_t[](a + b, int64_t(c)); }
#elif defined(DOUBLES)
layout(binding = 0) buffer Out { double value; };
layout(push_constant) uniform Arguments { int a; double b; };
void main() { value = b / a; }
#elif defined(REVERSE) || defined(DYNAMIC)
layout(binding = 0) buffer X { uint x[]; };
#if defined(REVERSE)
layout(binding = 1) buffer Total { uint total; };
#endif
shared uint tile[gl_WorkGroupSize.x];
void main() {
  tile[gl_LocalInvocationID.x] = x[gl_GlobalInvocationID.x];
  barrier();
  x[gl_GlobalInvocationID.x] = tile[gl_WorkGroupSize.x - 1 - gl_LocalInvocationID.x];
#if defined(REVERSE)
  atomicAdd(total, tile[gl_LocalInvocationID.x]);
#endif
}
#endif
