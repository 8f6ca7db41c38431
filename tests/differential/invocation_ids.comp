#version 450
// GLSL's built-in variables in three dimensions.
// launch: --groups 2,3,2 --group-size 4,2,3 --arg u32[4608]:zeros
layout(local_size_x = 4, local_size_y = 2, local_size_z = 3) in;
layout(binding = 0) writeonly buffer Results { uvec4 results[][4]; };

void main() {
  uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
  results[(id.z * size.y + id.y) * size.x + id.x] =
      uvec4[](uvec4(gl_LocalInvocationID, gl_LocalInvocationIndex), uvec4(gl_WorkGroupID, 0),
              uvec4(gl_NumWorkGroups, 0), uvec4(gl_WorkGroupSize, 0));
}
