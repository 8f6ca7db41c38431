#pragma once

#include "emulator/rewrite/stages.hpp"

namespace lockstep::emulator {

/// What the code around each access says about it. Must be made before any hook is added.
class AccessTraits {
 public:
  explicit AccessTraits(const KernelEditor& editor);

  /// A plain read that comes before a compare-and-swap of the same place. It is a guess, and a
  /// stale one only costs another round.
  [[nodiscard]] bool is_guess(const llvm::Instruction& access) const {
    return guesses_.contains(&access);
  }
  /// Fills in how a load, a store or an atomic is to be judged.
  void describe(llvm::Instruction& access, inspect::Site& site) const;

 private:
  /// The same for two values that are computed in the same way from the same things.
  std::uint32_t form_of(const llvm::Value* value);

  ValueSet infinities_;
  llvm::SmallPtrSet<const llvm::Value*, 4> guesses_;
  llvm::DenseMap<const llvm::Value*, std::uint32_t> forms_;
  /// Numbers each form: an operation, a type, and the forms of the operands.
  std::map<std::tuple<unsigned, const void*, std::vector<std::uint32_t>>, std::uint32_t> numbers_;
  llvm::DenseMap<const llvm::Value*, std::uint32_t> address_forms_;
};

/// Setting a bit-field reads the word around it, which may well be unset.
bool starts_bit_field_store(const llvm::LoadInst& load);

/// When a read by this load or copy is sure to see a hand-over.
inspect::Sight sight_of(const llvm::Instruction& access);

}  // namespace lockstep::emulator
