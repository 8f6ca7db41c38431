#pragma once

#include <stdexcept>

namespace lockstep {

/// The user asked for something that cannot be done as asked. Exit code 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request was sound, but this machine or one of its drivers could not do it. Exit code 3.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A driver, a device or a tool is absent. The message ends with the remedy.
class Unavailable : public MachineError {
 public:
  using MachineError::MachineError;
};

/// There is a GPU, but its driver and its toolkit cannot work with it or with each other. Unlike an
/// absence, this is worth telling when another device is taken instead.
class Misfit : public Unavailable {
 public:
  using Unavailable::Unavailable;
};

}  // namespace lockstep
