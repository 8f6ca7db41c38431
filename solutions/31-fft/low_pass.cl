// Weakens the fine detail in a picture's spectrum, which is stored row by row, in place.
// A wave that has `cutoff` cycles across the picture is halved.

// What is kept of a wave with these numbers of cycles across and down the picture.
float gain(float across, float down, float cutoff) {
  const float q = (across * across + down * down) / (cutoff * cutoff);
  return 1.0f / (1.0f + q * q * q * q);
}

__kernel void low_pass(__global float2* spectrum, uint width, uint height, float cutoff) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= width || y >= height) return;

  // The upper half of each axis holds the negative frequencies: width - 1 stands for -1.
  const float across = min(x, width - x);
  const float down = min(y, height - y);
  spectrum[y * width + x] = spectrum[y * width + x] * gain(across, down, cutoff);
}
