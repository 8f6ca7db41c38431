__global__ void brighten(const float* level, unsigned char* pixel) {
  const float bright = 10 * level[threadIdx.x];
  pixel[threadIdx.x] = (unsigned char)bright;
}
// launch: --groups 1 --group-size 32 --arg f32[32]:iota --arg u8[32]
// expect: bad-conversion 3
// says: converts 260 to an unsigned 8-bit integer
// repair: )bright => )fminf(bright, 255)
