#version 450
// Follows a ray through each pixel, and stores how far it went and how many steps that took.
// Each of the `count` balls has its centre in x, y and z, and its radius in w.

layout(local_size_x = 8, local_size_y = 8) in;

layout(std430, binding = 0) readonly buffer Balls { vec4 balls[]; };
layout(std430, binding = 1) buffer Depth { float depth[]; };
layout(std430, binding = 2) buffer Steps { uint steps[]; };
layout(push_constant) uniform Arguments { uint count; uint width; uint height; };

#define NEAR 0.002      // A point that is nearer than this to a surface is on it.
#define FAR 20.0        // A ray that gets this far has hit nothing.
#define MOST_STEPS 128  // So has a ray that takes this many steps.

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
  // TODO: the least of the distances to the floor, where y is -1, to the ring, and to each ball.
  return ring(p);
}

Trip march(vec3 origin, vec3 direction) {
  Trip trip = {0.0, 0};
  // TODO: move along the ray until it is on a surface, or has gone too far, or has taken too long.
  return trip;
}

void main() {
  const uint x = gl_GlobalInvocationID.x;
  const uint y = gl_GlobalInvocationID.y;
  if (x >= width || y >= height) return;

  const vec3 eye = vec3(0.0, 0.0, 0.0);
  const Trip trip = march(eye, ray_through(x, y, width, height));
  depth[y * width + x] = trip.t;
  steps[y * width + x] = trip.steps;
}
