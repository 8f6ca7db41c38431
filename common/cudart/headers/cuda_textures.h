// What a kernel does with texture and surface objects, by the formulas in the appendix on texture
// fetching of the CUDA C++ Programming Guide. They are ordinary loads, so the inspector sees them.
#pragma once
#include "cuda_arrays.h"

template <class T>
struct __lockstep_channel {
  using type = T;
};
template <class T>
  requires(__is_class(T))
struct __lockstep_channel<T> {
  using type = decltype(T::x);
};

/// Where the address mode puts an index; -1 for the border.
LOCKSTEP_BUILTIN int __lockstep_place(const __lockstep_image& image, int axis, int i) {
  const int size = image.size[axis];
  const cudaTextureAddressMode mode = image.reading.addressMode[axis];
  if (i >= 0 && i < size) return i;
  if (mode == cudaAddressModeBorder) return -1;
  if (mode == cudaAddressModeClamp || !image.reading.normalizedCoords) return i < 0 ? 0 : size - 1;
  const int period = mode == cudaAddressModeMirror ? 2 * size : size;
  i = ((i % period) + period) % period;
  return i < size ? i : period - 1 - i;
}

LOCKSTEP_BUILTIN char* __lockstep_texel(const __lockstep_image& image, int x, int y, int z) {
  return image.data + ((((size_t)z * image.size[1]) + y) * image.pitch) +
         ((size_t)x * image.channels * image.channel_bytes);
}

/// A double holds a channel of any type exactly.
LOCKSTEP_BUILTIN double __lockstep_channel_at(const __lockstep_image& image, int x, int y, int z,
                                              int channel) {
  if (x < 0 || y < 0 || z < 0) return image.reading.borderColor[channel];
  if (channel >= image.channels) return channel == 3 ? 1 : 0;
  const int bytes = image.channel_bytes;
  const char* at = __lockstep_texel(image, x, y, z) + (channel * bytes);
  if (image.kind == cudaChannelFormatKindFloat)
    return bytes == 4 ? *(const float*)at : (float)*(const _Float16*)at;
  const bool is_signed = image.kind == cudaChannelFormatKindSigned;
  long value = bytes == 4   ? *(const int*)at
               : bytes == 2 ? *(const short*)at
                            : *(const signed char*)at;
  if (!is_signed) value &= (1L << 8 * bytes) - 1;
  if (image.reading.readMode == cudaReadModeElementType) return value;
  return fmax((double)value / ((1L << ((8 * bytes) - is_signed)) - 1), -1.0);
}

template <class T, class Read>
LOCKSTEP_BUILTIN T __lockstep_gather(Read read) {
  using Channel = typename __lockstep_channel<T>::type;
  T result;
  for (int channel = 0; channel < (int)(sizeof(T) / sizeof(Channel)); ++channel) {
    if constexpr (__is_floating_point(Channel)) {
      ((Channel*)&result)[channel] = read(channel);
    } else {
      ((Channel*)&result)[channel] = (long)read(channel);
    }
  }
  return result;
}

/// Filters along the first `Axes` axes. The third is otherwise `layer`.
template <class T, int Axes>
LOCKSTEP_BUILTIN T __lockstep_sample(cudaTextureObject_t texture, float x, float y, float z,
                                     int layer) {
  const __lockstep_image image = *(const __lockstep_image*)texture;
  const bool is_linear = image.reading.filterMode == cudaFilterModeLinear;
  const float coordinates[3] = {x, y, z};
  int places[3][2] = {{0, 0}, {0, 0}, {min(max(layer, 0), image.size[2] - 1), 0}};
  float fractions[3] = {0, 0, 0};
  for (int axis = 0; axis < Axes; ++axis) {
    float at = coordinates[axis] * (image.reading.normalizedCoords ? image.size[axis] : 1);
    at = fminf(fmaxf(at - (is_linear ? 0.5f : 0), -1e9f), 1e9f);
    const int below = floorf(at);
    places[axis][0] = __lockstep_place(image, axis, below);
    if (!is_linear) continue;
    places[axis][1] = __lockstep_place(image, axis, below + 1);
    // The hardware keeps eight bits of the fraction.
    fractions[axis] = rintf((at - below) * 256) / 256;
  }
  return __lockstep_gather<T>([&](int channel) __attribute__((nodebug)) {
    if (!is_linear)
      return __lockstep_channel_at(image, places[0][0], places[1][0], places[2][0], channel);
    double sum = 0;
    for (int corner = 0; corner < 1 << Axes; ++corner) {
      float weight = 1;
      for (int axis = 0; axis < Axes; ++axis)
        weight *= corner >> axis & 1 ? fractions[axis] : 1 - fractions[axis];
      if (weight == 0) continue;
      sum +=
          weight * __lockstep_channel_at(image, places[0][corner & 1], places[1][corner >> 1 & 1],
                                         places[2][corner >> 2], channel);
    }
    return sum;
  });
}

template <class T>
LOCKSTEP_BUILTIN T tex1Dfetch(cudaTextureObject_t texture, int x) {
  const __lockstep_image image = *(const __lockstep_image*)texture;
  if (x < 0 || x >= image.size[0]) return T();
  return __lockstep_gather<T>([&](int channel) __attribute__((nodebug)) {
    return __lockstep_channel_at(image, x, 0, 0, channel);
  });
}

/// A surface's x counts bytes. Null where the boundary mode drops the access.
template <class T>
LOCKSTEP_BUILTIN T* __lockstep_cell(cudaSurfaceObject_t surface, int x, int y, int z,
                                    cudaSurfaceBoundaryMode mode) {
  const __lockstep_image image = *(const __lockstep_image*)surface;
  const int last = (image.size[0] * image.channels * image.channel_bytes) - (int)sizeof(T);
  const int3 inside = {min(max(x, 0), last), min(max(y, 0), image.size[1] - 1),
                       min(max(z, 0), image.size[2] - 1)};
  if (inside.x != x || inside.y != y || inside.z != z) {
    if (mode == cudaBoundaryModeTrap) __lockstep_trap("a surface's coordinates lie inside it");
    if (mode != cudaBoundaryModeClamp) return nullptr;
  }
  return (T*)(__lockstep_texel(image, 0, inside.y, inside.z) + inside.x);
}

#define LOCKSTEP_LIST(...) __VA_ARGS__
#define LOCKSTEP_TEXTURE(name, axes, parameters, ...)                              \
  template <class T>                                                               \
  LOCKSTEP_BUILTIN T name(cudaTextureObject_t texture, LOCKSTEP_LIST parameters) { \
    return __lockstep_sample<T, axes>(texture, __VA_ARGS__);                       \
  }
LOCKSTEP_TEXTURE(tex1D, 1, (float x), x, 0, 0, 0)
LOCKSTEP_TEXTURE(tex2D, 2, (float x, float y), x, y, 0, 0)
LOCKSTEP_TEXTURE(tex3D, 3, (float x, float y, float z), x, y, z, 0)
LOCKSTEP_TEXTURE(tex1DLayered, 1, (float x, int layer), x, 0, 0, layer)
LOCKSTEP_TEXTURE(tex2DLayered, 2, (float x, float y, int layer), x, y, 0, layer)

/// The six faces are layers. Filtering stops at a face's edge.
template <class T>
LOCKSTEP_BUILTIN T texCubemapLayered(cudaTextureObject_t texture, float x, float y, float z,
                                     int layer) {
  const float most = fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z)));
  const int face = fabsf(x) == most ? x < 0 : fabsf(y) == most ? 2 + (y < 0) : 4 + (z < 0);
  const float s = face == 0 ? -z : face == 1 ? z : face == 5 ? -x : x;
  const float t = face == 2 ? z : face == 3 ? -z : -y;
  const __lockstep_image image = *(const __lockstep_image*)texture;
  const float side = image.size[0];
  const auto along = [&](float at) __attribute__((nodebug)) {
    return fminf(fmaxf((at / most + 1) / 2 * side, 0.5f), side - 0.5f) /
           (image.reading.normalizedCoords ? side : 1);
  };
  return __lockstep_sample<T, 2>(texture, along(s), along(t), 0, 6 * layer + face);
}
template <class T>
LOCKSTEP_BUILTIN T texCubemap(cudaTextureObject_t texture, float x, float y, float z) {
  return texCubemapLayered<T>(texture, x, y, z, 0);
}

#define LOCKSTEP_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define LOCKSTEP_SURFACE(name, parameters, ...)                                                  \
  template <class T>                                                                             \
  LOCKSTEP_BUILTIN T name##read(cudaSurfaceObject_t surface, LOCKSTEP_LIST parameters,           \
                                LOCKSTEP_BOUNDARY) {                                             \
    const T* cell = __lockstep_cell<T>(surface, __VA_ARGS__, mode);                              \
    return cell != nullptr ? *cell : T();                                                        \
  }                                                                                              \
  template <class T>                                                                             \
  LOCKSTEP_BUILTIN void name##read(T* to, cudaSurfaceObject_t surface, LOCKSTEP_LIST parameters, \
                                   LOCKSTEP_BOUNDARY) {                                          \
    const T* cell = __lockstep_cell<T>(surface, __VA_ARGS__, mode);                              \
    *to = cell != nullptr ? *cell : T();                                                         \
  }                                                                                              \
  template <class T>                                                                             \
  LOCKSTEP_BUILTIN void name##write(T value, cudaSurfaceObject_t surface,                        \
                                    LOCKSTEP_LIST parameters, LOCKSTEP_BOUNDARY) {               \
    if (T* cell = __lockstep_cell<T>(surface, __VA_ARGS__, mode)) *cell = value;                 \
  }
LOCKSTEP_SURFACE(surf1D, (int x), x, 0, 0)
LOCKSTEP_SURFACE(surf2D, (int x, int y), x, y, 0)
LOCKSTEP_SURFACE(surf3D, (int x, int y, int z), x, y, z)
