#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "findings/inspection.hpp"
#include "findings/language.hpp"

// What the inspector is told about a kernel before it runs, in terms that fit every language.

namespace lockstep::inspect {

using SiteId = std::uint32_t;
using VariableId = std::uint32_t;
inline constexpr VariableId kUnknownVariable = ~0U;

/// Where an unset value came from: one more than a site's id. 0 marks a value that is set.
using Origin = std::uint16_t;
inline constexpr SiteId kMaxSites = 0xFFFE;

/// Loops nested deeper than this are not told apart when lanes reconverge or a thread hangs.
inline constexpr std::size_t kMaxLoopDepth = 8;

/// The memory that a barrier or a fence orders, and how far a fence reaches. These are bits.
enum Reach : std::uint8_t { kOrdersShared = 1, kOrdersGlobal = 2, kReachesDevice = 4 };

/// When an access is sure to see what another thread has handed over.
enum class Sight : std::uint8_t {
  /// A write, an atomic or a volatile read, none of which a cache can answer.
  at_once,
  after_fence,
  /// A read of a GLSL buffer that is not `coherent`.
  never_between_groups,
};

/// An operation that can go wrong, as the source wrote it.
struct Arithmetic {
  enum class Risk : std::uint8_t {
    /// Its result may be a NaN or an infinity.
    not_finite,
    /// A comparison, through which such a value steers the kernel.
    steering,
    overflow,
    // With these the result is meaningless, and is followed as an unset value is.
    zero_divisor,
    wide_shift,
    conversion,
    outside_domain,
  };
  /// A number, or a vector of them.
  struct Type {
    std::uint8_t bytes = 0;
    std::uint8_t lanes = 1;
    bool is_float = false;
  };
  static constexpr std::size_t kMaxOperands = 3;

  Risk risk = Risk::not_finite;
  bool is_signed = false;
  /// An operator, or a function's name.
  std::string name;
  std::vector<Type> operands;
  Type result;
};

struct Variable {
  /// A named stretch: the whole variable, or one member of a GLSL block.
  struct Part {
    std::string name;
    std::size_t offset = 0;
    /// The bytes that one step of each index covers, outermost first. Empty if it is no array.
    std::vector<std::size_t> strides;
    /// The language gives each element more room than its numbers need.
    bool is_padded = false;
  };

  std::string name;
  Space space = Space::global;
  Place place;
  std::vector<Part> parts;
  /// A GLSL function's parameter, which is unset if it is `out`.
  bool is_shader_parameter = false;
  /// Its size comes from the launch.
  bool is_dynamic = false;
  /// A parameter through which the kernel has promised not to write.
  bool points_to_const = false;
  /// A parameter that is promised to overlap no other.
  bool is_restrict = false;
  /// Shared and private variables: the size, and the offset in the group's or thread's memory.
  std::size_t bytes = 0;
  std::size_t offset = 0;
};

/// A point in the kernel at which something is reported.
struct Site {
  enum class Kind : std::uint8_t {
    read,
    write,
    atomic,
    branch,
    /// A value that might be unset is computed with.
    use,
    arithmetic,
    /// An async copy starts.
    copy_start,
    /// A local variable comes into being, unset.
    declaration,
    barrier,
    warp_operation,
    loop,
    trap,
  };

  Kind kind = Kind::read;
  Place place;
  /// The calls that led here, innermost first.
  std::vector<Place> callers;
  /// The variable that is accessed or declared, if that is known before the run.
  VariableId variable = kUnknownVariable;

  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;
  /// The parts of the value that can be set or unset independently.
  std::uint32_t lanes = 1;
  /// Part of copying a struct, which may carry unset bytes along.
  bool is_copy = false;
  /// A read that hands origins to the kernel, or a write that is given them.
  bool tracks_origins = false;
  /// A read whose value goes to printf and nowhere else.
  bool is_only_printed = false;
  /// Transfer::inner_index is meaningful.
  bool has_inner_index = false;
  /// An atomic that only reads, or only writes.
  bool atomic_reads = true;
  bool atomic_writes = true;
  /// It writes only if the place holds Transfer::value.
  bool is_compare_swap = false;
  /// An atomic in a loop that tests for, or stores, a constant, which is in Transfer::value.
  bool may_take_lock = false;
  /// It is atomic only for the threads of one group.
  bool is_group_scoped = false;
  /// A read of integers that are only stored again, and so may be any type's bytes.
  bool is_moved = false;
  /// What is written or compared here may be an infinity that the source spells out.
  bool may_mean_infinity = false;
  /// A loop whose iterations, and those of all around it, are known when it starts.
  bool is_counted = false;
  Sight sight = Sight::at_once;
  /// The size of each number that is written, if they are floating-point.
  std::uint8_t float_bytes = 0;
  /// An index into KernelModel::arithmetic.
  std::uint32_t arithmetic = 0;
  /// The same for accesses whose addresses are computed in the same way.
  std::uint32_t address_form = 0;

  /// The loops around it, outermost first; a loop's own site comes last in its list.
  std::vector<SiteId> loops;
  /// Rises in program order, and is least for a loop's own site among all that it holds.
  std::uint32_t position = 0;
  /// What a trap says, or what a barrier stands for if it is not one in the source.
  std::string text;
};

struct KernelModel {
  Backend backend = Backend::opencl;
  std::vector<Variable> variables;
  std::vector<Site> sites;
  std::vector<Arithmetic> arithmetic;
  /// The compiler's.
  std::vector<Finding> warnings;
  /// These three are as in Inspection.
  bool uses_doubles = false;
  std::vector<Place> subgroup_uses;
  bool depends_on_order = false;
};

/// The request that a site added to last. While the stamp matches, a kernel may store its lane's
/// entry there itself, which spares a call at most branches.
struct OpenRequest {
  /// One for each lane; null if no request is open.
  std::uint32_t* entries = nullptr;
  std::uint64_t stamp = 0;
};

/// What a kernel and the analyser hand each other along with one access.
struct Transfer {
  static constexpr std::size_t kMaxBytes = 128;

  /// The value that is about to be written.
  alignas(kMaxBytes) std::array<std::byte, kMaxBytes> value{};
  std::array<Origin, kMaxBytes> origins{};
  /// An index into an array that lies inside the variable, and that array's length.
  std::int64_t inner_index = 0;
  std::uint64_t inner_length = 0;
  /// Loop iterations until the group is stopped.
  std::int64_t steps_left = 0;
  /// The same for counted loops, which are sure to end and so are given longer.
  std::int64_t counted_steps_left = 0;
  /// The operands of arithmetic that may have gone wrong. Its result is in `value`.
  std::array<std::array<std::byte, kMaxBytes>, Arithmetic::kMaxOperands> operands{};
};

/// The threads of a launch. They are numbered through, group by group.
struct Geometry {
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  std::array<std::uint32_t, 3> group_size{1, 1, 1};
  std::uint32_t subgroup_size = kModelLanes;

  [[nodiscard]] std::uint32_t group_threads() const {
    return group_size[0] * group_size[1] * group_size[2];
  }
  [[nodiscard]] std::uint64_t group_count() const {
    return std::uint64_t{groups[0]} * groups[1] * groups[2];
  }
};

}  // namespace lockstep::inspect
