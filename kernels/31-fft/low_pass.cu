// Weakens the fine detail in a picture's spectrum, which is stored row by row, in place.
// A wave that has `cutoff` cycles across the picture is halved.

__device__ float2 operator*(float2 a, float s) { return make_float2(a.x * s, a.y * s); }

// What is kept of a wave with these numbers of cycles across and down the picture.
__device__ float gain(float across, float down, float cutoff) {
  const float q = (across * across + down * down) / (cutoff * cutoff);
  return 1.0f / (1.0f + q * q * q * q);
}

__global__ void low_pass(float2* spectrum, unsigned width, unsigned height, float cutoff) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: find the frequencies that column x and row y stand for, and multiply that element of the
  //       spectrum by their gain.
}
