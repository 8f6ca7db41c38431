#pragma once

#include "course/npy.hpp"

namespace lockstep::cli {

using lockstep::load_npy;
using lockstep::NumpyArray;
using lockstep::save_npy;

}  // namespace lockstep::cli
