// Works out the light that falls on the point seen in each pixel, from the sky and from the sun.
// Each of the `count` balls has its centre in x, y and z, and its radius in w.

#define NEAR 0.002f     // A point that is nearer than this to a surface is on it.
#define FAR 20.0f       // A ray that gets this far has hit nothing.
#define MOST_STEPS 128  // So has a ray that takes this many steps.
#define NUDGE 0.01f     // How far to each side of a point its slope is measured.
#define LIFT 0.02f      // How far off the surface a ray to the sun starts.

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
  float nearest = fmin(p.y + 1.0f, ring(p));
  for (uint i = 0; i < count; ++i) {
    const float4 ball = balls[i];
    nearest = fmin(nearest, length(p - ball.xyz) - ball.w);
  }
  return nearest;
}

Trip march(__global const float4* balls, uint count, float3 origin, float3 direction) {
  Trip trip = {0.0f, 0};
  for (; trip.t < FAR && trip.steps < MOST_STEPS; ++trip.steps) {
    const float room = scene(balls, count, origin + direction * trip.t);
    if (room < NEAR) return trip;
    trip.t += room;  // Nothing is nearer than this, so the ray cannot pass through anything.
  }
  trip.t = FAR;
  return trip;
}

// The direction in which the distance grows fastest, with a length of 1. Zero if there is none.
float3 normal_at(__global const float4* balls, uint count, float3 p) {
  const float3 dx = (float3)(NUDGE, 0.0f, 0.0f);
  const float3 dy = (float3)(0.0f, NUDGE, 0.0f);
  const float3 dz = (float3)(0.0f, 0.0f, NUDGE);
  float3 slope;
  slope.x = scene(balls, count, p + dx) - scene(balls, count, p - dx);
  slope.y = scene(balls, count, p + dy) - scene(balls, count, p - dy);
  slope.z = scene(balls, count, p + dz) - scene(balls, count, p - dz);
  const float size = length(slope);
  return size == 0.0f ? slope : slope / size;
}

__kernel void shade(__global const float4* balls, __global const float* depth,
                    __global float* light, uint count, uint width, uint height) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  if (x >= width || y >= height) return;

  const uint i = y * width + x;
  if (depth[i] >= FAR) {
    light[i] = 1.0f;  // The sky.
    return;
  }
  const float3 p = ray_through(x, y, width, height) * depth[i];
  const float3 normal = normal_at(balls, count, p);
  const float3 sun = (float3)(-0.48f, 0.8f, -0.36f);  // Towards it, with a length of 1.

  float sunlight = fmax(dot(normal, sun), 0.0f);
  // p is on a surface, so a ray from p itself would hit that at once.
  const float3 start = p + normal * LIFT;
  if (sunlight != 0.0f && march(balls, count, start, sun).t < FAR) sunlight = 0.0f;
  light[i] = 0.15f * (1.0f + normal.y) + 0.7f * sunlight;
}
