#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D target;
void main() {
  imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(1));
}
// launch: --groups 1 --group-size 8,8 --arg u32[64]
// expect: unsupported 3,5
