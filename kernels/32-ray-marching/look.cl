// Follows a ray through each pixel, and stores how far it went and how many steps that took.
// Each of the `count` balls has its centre in x, y and z, and its radius in w.

#define NEAR 0.002f     // A point that is nearer than this to a surface is on it.
#define FAR 20.0f       // A ray that gets this far has hit nothing.
#define MOST_STEPS 128  // So has a ray that takes this many steps.

typedef struct {
  float t;     // How far the ray went: FAR if it hit nothing.
  uint steps;  // How often it moved.
} Trip;

// The direction of the ray from the eye, at (0, 0, 0), through a pixel. Its length is 1.
float3 ray_through(uint x, uint y, uint width, uint height) {
  const float right = (x + 0.5f - 0.5f * width) / height;
  const float up = 0.35f - (y + 0.5f) / height;
  const float3 ray = (float3)(right, up, 1.0f);
  return ray / length(ray);
}

// The distance from p to a ring that stands on the floor and faces the eye.
float ring(float3 p) {
  const float3 q = p - (float3)(0.0f, 0.1f, 6.0f);
  const float from_circle = sqrt(q.x * q.x + q.y * q.y) - 0.9f;
  return sqrt(from_circle * from_circle + q.z * q.z) - 0.2f;
}

// The distance from p to the nearest surface. It is negative inside something.
float scene(__global const float4* balls, uint count, float3 p) {
  // TODO: the least of the distances to the floor, where y is -1, to the ring, and to each ball.
  return ring(p);
}

Trip march(__global const float4* balls, uint count, float3 origin, float3 direction) {
  Trip trip = {0.0f, 0};
  // TODO: move along the ray until it is on a surface, or has gone too far, or has taken too long.
  return trip;
}

__kernel void look(__global const float4* balls, __global float* depth, __global uint* steps,
                   uint count, uint width, uint height) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= width || y >= height) return;

  const float3 eye = (float3)(0.0f, 0.0f, 0.0f);
  const Trip trip = march(balls, count, eye, ray_through(x, y, width, height));
  depth[y * width + x] = trip.t;
  steps[y * width + x] = trip.steps;
}
