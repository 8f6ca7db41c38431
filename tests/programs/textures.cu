// Textures, surfaces and 3D copies, against the formulas worked out by hand.
// expect: clean
// prints: all right
#include <cassert>
#include <cstdio>

__global__ void sample(cudaTextureObject_t smooth, cudaTextureObject_t wrapped,
                       cudaTextureObject_t bytes, cudaTextureObject_t volume) {
  // A texel's centre is at its index and a half.
  assert(tex2D<float>(smooth, 1.5f, 0.5f) == 1 && tex2D<float>(smooth, 1.75f, 1.0f) == 3.25f);
  assert(tex2D<float>(smooth, -5.0f, 9.0f) == 4);
  assert(tex2D<float>(wrapped, 1.3f, 1.2f) == 5 && tex2D<float>(wrapped, -0.1f, 0.2f) == 3);
  assert(tex1Dfetch<float2>(bytes, 1).y == 1.0f && tex1Dfetch<float2>(bytes, 2).x == 0);
  assert(tex3D<int>(volume, 1, 0, 1) == 50);
}

__global__ void scale(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x * sizeof(int);
  surf3Dwrite(10 * surf3Dread<int>(surface, x, threadIdx.y, threadIdx.z), surface, x, threadIdx.y, threadIdx.z);
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, const cudaTextureDesc& reading) {
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
  return texture;
}

__global__ void look_around(cudaTextureObject_t sky) {
  assert(texCubemap<int>(sky, 2, 1, 0) == 0 && texCubemap<int>(sky, 1, -2, 0) == 3);
  assert(texCubemap<int>(sky, 1, 1, -3) == 5);
}

int main(int count, char**) {
  const float values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaResourceDesc plane = {}, line = {}, cube = {};
  cudaMallocArray(&plane.res.array.array, &floats, 4, 2);
  const cudaArray_t array = plane.res.array.array;
  const cudaMemcpyKind up = cudaMemcpyHostToDevice;
  // clang-format off
  if (count > 1) cudaMemcpy2DToArray(array, 0, 1, values, 16, 16, 2, up);  // [edge] out-of-bounds: past the edge of an array
  // clang-format on
  cudaMemcpy2DToArray(array, 0, 0, values, 16, 16, 2, up);
  cudaTextureDesc smooth = {}, wrapped = {}, scaled = {};
  smooth.addressMode[0] = smooth.addressMode[1] = cudaAddressModeClamp;
  smooth.filterMode = cudaFilterModeLinear;
  wrapped.addressMode[1] = cudaAddressModeMirror;
  wrapped.normalizedCoords = 1;
  scaled.readMode = cudaReadModeNormalizedFloat;

  line.resType = cudaResourceTypeLinear;
  line.res.linear.desc = cudaCreateChannelDesc<uchar2>();
  line.res.linear.sizeInBytes = 4;
  cudaMalloc(&line.res.linear.devPtr, 4);
  cudaMemset(line.res.linear.devPtr, 255, 4);

  int numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(2, 2, 2);
  cudaMalloc3DArray(&copy.dstArray, &ints, copy.extent, cudaArraySurfaceLoadStore);
  copy.srcPtr = make_cudaPitchedPtr(numbers, 8, 2, 2);
  copy.kind = up;
  cudaMemcpy3D(&copy);
  cube.res.array.array = copy.dstArray;
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &cube);
  scale<<<1, dim3(2, 2, 2)>>>(surface);

  sample<<<1, 1>>>(texture_of(plane, smooth), texture_of(plane, wrapped), texture_of(line, scaled),
                   texture_of(cube, {}));
  copy.extent = make_cudaExtent(1, 1, 6);
  cudaMalloc3DArray(&copy.dstArray, &ints, copy.extent, cudaArrayCubemap);
  copy.srcPtr = make_cudaPitchedPtr(numbers, 4, 1, 1);
  cudaMemcpy3D(&copy);
  cube.res.array.array = copy.dstArray;
  look_around<<<1, 1>>>(texture_of(cube, {}));
  assert(cudaDeviceSynchronize() == cudaSuccess);
  assert(cudaDestroySurfaceObject(surface) == cudaSuccess && cudaFreeArray(array) == cudaSuccess);
  puts("all right");
}
