#version 450
// Weakens the fine detail in a picture's spectrum, which is stored row by row, in place.
// A wave that has `cutoff` cycles across the picture is halved.

layout(local_size_x = 16, local_size_y = 8) in;

layout(std430, binding = 0) buffer Spectrum { vec2 spectrum[]; };
layout(push_constant) uniform Arguments { uint width; uint height; float cutoff; };

// What is kept of a wave with these numbers of cycles across and down the picture.
float gain(float across, float down, float cutoff) {
  const float q = (across * across + down * down) / (cutoff * cutoff);
  return 1.0 / (1.0 + q * q * q * q);
}

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  // TODO: find the frequencies that column x and row y stand for, and multiply that element of the
  //       spectrum by their gain.
}
