#version 450
// Works out the light that falls on the point seen in each pixel, from the sky and from the sun.
// Each of the `count` balls has its centre in x, y and z, and its radius in w.

layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Balls { vec4 balls[]; };
layout(std430, binding = 1) readonly buffer Depth { float depth[]; };
layout(std430, binding = 2) buffer Light { float light[]; };
layout(push_constant) uniform Arguments { uint count; uint width; uint height; };

#define NEAR 0.002      // A point that is nearer than this to a surface is on it.
#define FAR 20.0        // A ray that gets this far has hit nothing.
#define MOST_STEPS 128  // So has a ray that takes this many steps.
#define NUDGE 0.01      // How far to each side of a point its slope is measured.
#define LIFT 0.02       // How far off the surface a ray to the sun starts.

struct Trip {
  float t;     // How far the ray went: FAR if it hit nothing.
  uint steps;  // How often it moved.
};

// The direction of the ray from the eye, at (0, 0, 0), through a pixel. Its length is 1.
vec3 ray_through(uint x, uint y, uint width, uint height) {
  const float right = (x + 0.5 - 0.5 * width) / height;
  const float up = 0.35 - (y + 0.5) / height;
  const vec3 ray = vec3(right, up, 1.0);
  return ray / length(ray);
}

// The distance from p to a ring that stands on the floor and faces the eye.
float ring(vec3 p) {
  const vec3 q = p - vec3(0.0, 0.1, 6.0);
  const float from_circle = sqrt(q.x * q.x + q.y * q.y) - 0.9;
  return sqrt(from_circle * from_circle + q.z * q.z) - 0.2;
}

// The distance from p to the nearest surface. It is negative inside something.
float scene(vec3 p) {
  float nearest = min(p.y + 1.0, ring(p));
  for (uint i = 0; i < count; ++i) {
    const vec4 ball = balls[i];
    nearest = min(nearest, length(p - ball.xyz) - ball.w);
  }
  return nearest;
}

Trip march(vec3 origin, vec3 direction) {
  Trip trip = {0.0, 0};
  for (; trip.t < FAR && trip.steps < MOST_STEPS; ++trip.steps) {
    const float room = scene(origin + direction * trip.t);
    if (room < NEAR) return trip;
    trip.t += room;  // Nothing is nearer than this, so the ray cannot pass through anything.
  }
  trip.t = FAR;
  return trip;
}

// The direction in which the distance grows fastest, with a length of 1. Zero if there is none.
vec3 normal_at(vec3 p) {
  const vec3 dx = vec3(NUDGE, 0.0, 0.0);
  const vec3 dy = vec3(0.0, NUDGE, 0.0);
  const vec3 dz = vec3(0.0, 0.0, NUDGE);
  vec3 slope;
  slope.x = scene(p + dx) - scene(p - dx);
  slope.y = scene(p + dy) - scene(p - dy);
  slope.z = scene(p + dz) - scene(p - dz);
  const float size = length(slope);
  return size == 0.0 ? slope : slope / size;
}

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  if (x >= width || y >= height) return;

  const uint i = y * width + x;
  if (depth[i] >= FAR) {
    light[i] = 1.0;  // The sky.
    return;
  }
  const vec3 p = ray_through(x, y, width, height) * depth[i];
  const vec3 normal = normal_at(p);
  const vec3 sun = vec3(-0.48, 0.8, -0.36);  // Towards it, with a length of 1.

  float sunlight = max(dot(normal, sun), 0.0);
  // p is on a surface, so a ray from p itself would hit that at once.
  const vec3 start = p + normal * LIFT;
  if (sunlight != 0.0 && march(start, sun).t < FAR) sunlight = 0.0;
  light[i] = 0.15 * (1.0 + normal.y) + 0.7 * sunlight;
}
