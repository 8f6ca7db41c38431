// Follows a ray through each pixel, and stores how far it went and how many steps that took.
// Each of the `count` balls has its centre in x, y and z, and its radius in w.

#define NEAR 0.002f     // A point that is nearer than this to a surface is on it.
#define FAR 20.0f       // A ray that gets this far has hit nothing.
#define MOST_STEPS 128  // So has a ray that takes this many steps.

// CUDA's vectors come with no arithmetic.
__device__ float3 operator+(float3 a, float3 b) {
  return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}
__device__ float3 operator-(float3 a, float3 b) {
  return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}
__device__ float3 operator*(float3 a, float s) { return make_float3(a.x * s, a.y * s, a.z * s); }
__device__ float3 operator/(float3 a, float s) { return make_float3(a.x / s, a.y / s, a.z / s); }
__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float length(float3 a) { return sqrtf(dot(a, a)); }

struct Trip {
  float t;         // How far the ray went: FAR if it hit nothing.
  unsigned steps;  // How often it moved.
};

// The direction of the ray from the eye, at (0, 0, 0), through a pixel. Its length is 1.
__device__ float3 ray_through(unsigned x, unsigned y, unsigned width, unsigned height) {
  const float right = (x + 0.5f - 0.5f * width) / height;
  const float up = 0.35f - (y + 0.5f) / height;
  const float3 ray = make_float3(right, up, 1.0f);
  return ray / length(ray);
}

// The distance from p to a ring that stands on the floor and faces the eye.
__device__ float ring(float3 p) {
  const float3 q = p - make_float3(0.0f, 0.1f, 6.0f);
  const float from_circle = sqrtf(q.x * q.x + q.y * q.y) - 0.9f;
  return sqrtf(from_circle * from_circle + q.z * q.z) - 0.2f;
}

// The distance from p to the nearest surface. It is negative inside something.
__device__ float scene(const float4* balls, unsigned count, float3 p) {
  float nearest = fminf(p.y + 1.0f, ring(p));
  for (unsigned i = 0; i < count; ++i) {
    const float4 ball = balls[i];
    nearest = fminf(nearest, length(p - make_float3(ball.x, ball.y, ball.z)) - ball.w);
  }
  return nearest;
}

__device__ Trip march(const float4* balls, unsigned count, float3 origin, float3 direction) {
  Trip trip = {0.0f, 0};
  for (; trip.t < FAR && trip.steps < MOST_STEPS; ++trip.steps) {
    const float room = scene(balls, count, origin + direction * trip.t);
    if (room < NEAR) return trip;
    trip.t += room;  // Nothing is nearer than this, so the ray cannot pass through anything.
  }
  trip.t = FAR;
  return trip;
}

__global__ void look(const float4* balls, float* depth, unsigned* steps, unsigned count,
                     unsigned width, unsigned height) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float3 eye = make_float3(0.0f, 0.0f, 0.0f);
  const Trip trip = march(balls, count, eye, ray_through(x, y, width, height));
  depth[y * width + x] = trip.t;
  steps[y * width + x] = trip.steps;
}
