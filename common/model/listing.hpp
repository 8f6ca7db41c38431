#pragma once

#include <cstdint>
#include <vector>

#include "inspect/model.hpp"

// A kernel as a GPU's compiler would leave it: unrolled, with values in registers and neighbouring
// loads merged. The emulator makes this, and the model needs nothing else of the code.

namespace lockstep::model {

inline constexpr std::uint32_t kNone = ~0U;

inline constexpr double kTensorPart = 512;

/// The part of a multiprocessor that carries an instruction out.
enum class Pipe : std::uint8_t {
  /// Takes an issue slot and nothing more.
  control,
  integer,
  /// Floats, and integer multiplies.
  single,
  twice,
  /// Reciprocals, roots, exponentials and conversions.
  special,
  /// kTensorPart of the multiply-adds in a product of two tiles.
  tensor,
  // The results of the rest arrive after a time that is known only in the run.
  load,
  store,
  atomic,
  shuffle,
  barrier,
};

constexpr bool is_arithmetic(Pipe pipe) { return pipe < Pipe::load; }
constexpr bool is_access(Pipe pipe) { return pipe >= Pipe::load && pipe <= Pipe::atomic; }

/// One machine instruction, or several in a row on one pipe.
struct Instruction {
  Pipe pipe = Pipe::control;
  std::uint16_t count = 1;
  /// How many of them wait each for the one before.
  std::uint16_t depth = 1;
  /// Floating-point operations, for each lane.
  std::uint16_t flops = 0;
  /// The registers that a load fills.
  std::uint16_t words = 0;
  bool is_multiply_add = false;
  /// An integer atomic that a warp can combine into one.
  bool combines = false;
  /// Nothing is moved past it.
  bool is_volatile = false;
  /// In Listing::lines.
  std::uint32_t line = 0;
  inspect::SiteId site = kNone;
  /// Accesses in different classes never overlap. kNone may overlap any.
  std::uint32_t alias_class = kNone;
  /// The instructions whose results it uses, in any block.
  std::vector<std::uint32_t> operands;
};

struct Block {
  /// Its instructions in Listing::instructions.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  /// The innermost loop around it, in Listing::loops.
  std::uint32_t loop = kNone;
  /// A short block that a warp issues after this one even if no lane takes it, as a GPU does in
  /// place of a branch.
  std::uint32_t predicated = kNone;
  bool ends_in_branch = false;
};

struct Loop {
  std::uint32_t header = 0;
  std::uint32_t outer = kNone;
  /// The registers that carry values from one iteration to the next.
  std::uint32_t carried_words = 0;
};

struct Listing {
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;
  std::vector<Loop> loops;
  std::vector<Place> lines;
  /// What a thread would like to have.
  std::uint32_t registers = 0;
  /// From __launch_bounds__: the groups that must fit on a multiprocessor.
  std::uint32_t least_groups = 1;
  /// A branch or an address depends on something that is loaded, so the inputs must be real.
  bool is_steered_by_data = false;
};

}  // namespace lockstep::model
