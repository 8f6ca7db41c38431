#pragma once

// The plan for the kernel in solutions/28-tensor-cores/tuned/.

#include "plan.hpp"

namespace lockstep::tensor_cores {

inline void for_gpu(Plan& plan, const HalfProduct& data) {
  multiply(plan.kernel("hgemm_gpu"), data, 128, 128, {256});
}

}  // namespace lockstep::tensor_cores
