// Every front end reduces its language's built-in functions to the few calls in this table, and the
// stages of the rewrite ask the table how each behaves. headers/codes.h has their arguments.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace lockstep::emulator {

enum class Builtin : std::uint8_t {
  id,
  barrier,
  fence,
  shuffle,
  collective,
  print,
  trap,
  heap,
  tensor,
  libm
};

struct BuiltinTraits {
  /// Whether the result can differ between lanes that pass the same arguments.
  enum class Divergence : std::uint8_t { never, always, for_a_thread_id };
  /// What the thread stops and waits for.
  enum class Suspension : std::uint8_t { none, group, warp, for_good };

  Builtin builtin;
  std::string_view name;
  Divergence divergence = Divergence::never;
  Suspension suspension = Suspension::none;
  /// The argument that may be unset without a fault, since it is only moved to some lane's result.
  /// That result may then be unset too. Any other argument counts as used.
  std::optional<unsigned> moved_argument;
  /// The name is followed by that of a function of the host's C library.
  bool is_prefix = false;
};

/// In the order of Builtin.
inline constexpr std::array<BuiltinTraits, 10> kBuiltins = [] {
  using Divergence = BuiltinTraits::Divergence;
  using Suspension = BuiltinTraits::Suspension;
  return std::array<BuiltinTraits, 10>{{
      {Builtin::id, "__lockstep_id", Divergence::for_a_thread_id},
      {Builtin::barrier, "__lockstep_barrier", Divergence::never, Suspension::group},
      {Builtin::fence, "__lockstep_fence"},
      {Builtin::shuffle, "__lockstep_shuffle", Divergence::always, Suspension::warp, 2},
      {Builtin::collective, "__lockstep_collective", Divergence::always, Suspension::warp},
      {Builtin::print, "__lockstep_printf"},
      {Builtin::trap, "__lockstep_trap", Divergence::never, Suspension::for_good},
      {Builtin::heap, "__lockstep_heap", Divergence::always},
      {Builtin::tensor, "__lockstep_tensor"},
      {.builtin = Builtin::libm, .name = "__lockstep_libm_", .is_prefix = true},
  }};
}();

constexpr std::string_view symbol_of(Builtin builtin) {
  return kBuiltins.at(static_cast<std::size_t>(builtin)).name;
}

/// Null if no built-in has this name.
constexpr const BuiltinTraits* builtin_named(std::string_view name) {
  for (const BuiltinTraits& each : kBuiltins) {
    if (each.is_prefix ? name.starts_with(each.name) : name == each.name) return &each;
  }
  return nullptr;
}

}  // namespace lockstep::emulator
