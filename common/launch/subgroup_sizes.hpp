#pragma once

#include "course/npy.hpp"
#include "findings/inspection.hpp"
#include "findings/language.hpp"

namespace lockstep {

/// What one launch gave with subgroups of one size.
struct SubgroupTrial {
  std::uint32_t lanes = 0;
  Inspection inspection;
  /// With their names.
  std::vector<std::pair<std::string, NumpyArray>> buffers;
};

/// A warning, if `other` has an error or a result that differs by more than rounding. `usual` has
/// no error, and uses subgroups.
std::optional<Finding> compare_subgroups(const SubgroupTrial& usual, const SubgroupTrial& other,
                                         Backend backend);

}  // namespace lockstep
