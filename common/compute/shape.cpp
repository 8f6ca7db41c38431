#include "compute/shape.hpp"

#include <fmt/core.h>

namespace lockstep {

std::string to_string(const Extent& extent) {
  if (extent.z != 1) return fmt::format("{} x {} x {}", extent.x, extent.y, extent.z);
  if (extent.y != 1) return fmt::format("{} x {}", extent.x, extent.y);
  return std::to_string(extent.x);
}

std::uint32_t LaunchShape::dimensions() const {
  if (groups.z > 1 || group_size.z > 1) return 3;
  return groups.y > 1 || group_size.y > 1 ? 2 : 1;
}

LaunchShape cover(std::size_t items, std::uint32_t group_size) {
  return cover(items, 1, {group_size});
}

LaunchShape cover(std::size_t width, std::size_t height, Extent group_size) {
  return {.groups = {narrow<std::uint32_t>(ceil_div(width, group_size.x)),
                     narrow<std::uint32_t>(ceil_div(height, group_size.y))},
          .group_size = group_size};
}

}  // namespace lockstep
