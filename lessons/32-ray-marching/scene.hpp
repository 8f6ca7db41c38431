#pragma once

// The scene, the march and the light on the CPU, in doubles. The constants are the kernels'.

#include <numbers>

#include "plan.hpp"

namespace lockstep::marching {

inline constexpr double kNear = 0.002;
inline constexpr double kFar = 20;
inline constexpr std::uint32_t kMostSteps = 128;
inline constexpr double kNudge = 0.01;
inline constexpr double kLift = 0.02;

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  Point operator+(const Point& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Point operator-(const Point& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Point operator*(double s) const { return {x * s, y * s, z * s}; }
  [[nodiscard]] double dot(const Point& b) const { return (x * b.x) + (y * b.y) + (z * b.z); }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] Point unit() const { return length() == 0 ? *this : *this * (1 / length()); }
};

inline constexpr Point kSun{-0.48, 0.8, -0.36};

inline Point ray_through(std::size_t pixel, const View& view) {
  const std::size_t row = pixel / view.width;
  const double x =
      static_cast<double>(pixel % view.width) + 0.5 - (0.5 * static_cast<double>(view.width));
  const auto height = static_cast<double>(view.height);
  return Point{x / height, 0.35 - ((static_cast<double>(row) + 0.5) / height), 1}.unit();
}

/// Balls that rest on the floor, in an arc before the ring. Each is a centre and a radius.
inline std::vector<float> scatter_balls(Random& random, std::size_t count) {
  std::vector<float> balls;
  for (std::size_t i = 0; i < count; ++i) {
    const double place = ((static_cast<double>(i) + 0.5) / static_cast<double>(count)) - 0.5;
    const double radius = random.between(0.3, 0.55) *
                          std::min(1.0, 5 / static_cast<double>(count)) * (0.7 + std::abs(place));
    const double z = 5.2 - (1.5 * std::cos(std::numbers::pi * place)) + random.between(-0.3, 0.3);
    for (const double value : {5 * place, radius - 1, z, radius})
      balls.push_back(static_cast<float>(value));
  }
  return balls;
}

struct Trip {
  double t = 0;
  std::uint32_t steps = 0;
};

struct Scene {
  std::vector<float> balls;
  /// Stands for a device's rounding. A ray moves this much further in each step, and hits from this
  /// much further off, so above zero a march ends as soon as it could, and below zero as late.
  double haste = 0;
  // Turning one of these off gives a learner's mistake.
  bool has_floor = true;
  bool has_ring = true;
  bool misses_end_at_far = true;

  [[nodiscard]] double to_ball(std::size_t i, const Point& p) const {
    const float* ball = &balls[4 * i];
    return (p - Point{ball[0], ball[1], ball[2]}).length() - ball[3];
  }

  static double to_ring(const Point& p) {
    return Point{Point{p.x, p.y - 0.1}.length() - 0.9, p.z - 6}.length() - 0.2;
  }

  [[nodiscard]] double distance(const Point& p) const {
    double nearest = std::min(has_floor ? p.y + 1 : kFar, has_ring ? to_ring(p) : kFar);
    for (std::size_t i = 0; i < balls.size() / 4; ++i) nearest = std::min(nearest, to_ball(i, p));
    return nearest;
  }

  [[nodiscard]] Trip march(const Point& origin, const Point& direction) const {
    Trip trip;
    for (; trip.t < kFar && trip.steps < kMostSteps; ++trip.steps) {
      const double room = distance(origin + (direction * trip.t));
      if (room < kNear + haste) return trip;
      trip.t += room + haste;
    }
    return {misses_end_at_far ? kFar : trip.t, trip.steps};
  }

  [[nodiscard]] Point slope(const Point& p) const {
    const auto along = [&](const Point& nudge) {
      return distance(p + nudge) - distance(p - nudge);
    };
    return {along({kNudge, 0, 0}), along({0, kNudge, 0}), along({0, 0, kNudge})};
  }

  [[nodiscard]] bool is_in_shadow(const Point& p, const Point& normal) const {
    return march(p + (normal * kLift), kSun).t < kFar;
  }
};

inline double light_on(const Point& normal, bool is_in_shadow) {
  return (0.15 * (1 + normal.y)) + (is_in_shadow ? 0 : 0.7 * std::max(normal.dot(kSun), 0.0));
}

}  // namespace lockstep::marching
