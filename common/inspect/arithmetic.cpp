#include "inspect/arithmetic.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep::inspect {
namespace {

using Risk = Arithmetic::Risk;

Mishap lane_of(const Arithmetic& operation, const Transfer& transfer, std::size_t lane) {
  Mishap mishap;
  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    mishap.operands[i] =
        Number::at(transfer.operands[i].data(), operation.operands[i], lane, operation.is_signed);
  }
  if (operation.risk == Risk::not_finite)
    mishap.result = Number::at(transfer.value.data(), operation.result, lane, true);
  return mishap;
}

/// Whether the result is worse than the operands, which is then not merely passed on.
bool is_birth(const Arithmetic& operation, const Transfer& transfer, const Mishap& lane) {
  if (lane.result.is_finite()) return false;
  const auto explains = [&](const Number& operand) {
    return lane.result.is_nan() ? operand.is_nan() : !operand.is_finite();
  };
  // In a function such as `dot`, any lane of the operands may reach this lane of the result.
  const bool mixes_lanes = operation.name.size() > 1 && !operation.operands.empty();
  for (std::size_t other = 0; mixes_lanes && other < operation.operands[0].lanes; ++other) {
    if (std::ranges::any_of(lane_of(operation, transfer, other).operands, explains)) return false;
  }
  return std::ranges::none_of(lane.operands, explains);
}

}  // namespace

ArithmeticJudge::ArithmeticJudge(const KernelModel& model, const Geometry& geometry,
                                 const Narrator& narrator, const std::vector<LineId>& lines,
                                 FindingLog& log)
    : model_(&model),
      narrator_(&narrator),
      lines_(&lines),
      log_(&log),
      group_threads_(geometry.group_threads()) {}

void ArithmeticJudge::begin_group() {
  threads_.clear();
  group_ = {};
  meaningless_.clear();
}

ArithmeticJudge::Latest& ArithmeticJudge::latest_of(std::uint32_t thread) {
  threads_.resize(group_threads_);
  return threads_[thread % group_threads_];
}

std::optional<Mishap> ArithmeticJudge::overflow_of(std::uint32_t thread) const {
  return threads_.empty() ? std::nullopt : threads_[thread % group_threads_].overflow;
}

std::optional<Mishap> ArithmeticJudge::birth_of(const Number& value, std::uint32_t thread) const {
  if (value.is_finite() || threads_.empty()) return std::nullopt;
  const auto sort = value.is_nan() ? &Latest::nan : &Latest::infinity;
  const std::optional<Mishap>& own = threads_[thread % group_threads_].*sort;
  return own ? own : group_.*sort;
}

void ArithmeticJudge::note_birth(const Mishap& mishap) {
  const auto sort = mishap.result.is_nan() ? &Latest::nan : &Latest::infinity;
  group_.*sort = latest_of(mishap.thread).*sort = mishap;
}

void ArithmeticJudge::on_operation(SiteId id, std::uint32_t thread, const Transfer& transfer) {
  const Arithmetic& operation = model_->arithmetic[model_->sites[id].arithmetic];
  if (operation.risk == Risk::steering && !has_births()) return;
  for (std::size_t lane = 0; lane < operation.result.lanes; ++lane) {
    Mishap mishap = lane_of(operation, transfer, lane);
    mishap.site = id;
    mishap.thread = thread;
    if (operation.risk == Risk::steering) {
      on_arrival(id, thread, mishap.operands[mishap.operands[0].is_finite() ? 1 : 0]);
    } else if (operation.risk == Risk::not_finite) {
      if (is_birth(operation, transfer, mishap)) note_birth(mishap);
    } else if (has_failed(operation, mishap)) {
      if (operation.risk == Risk::overflow) {
        latest_of(thread).overflow = mishap;
        report(mishap, id);
      } else {
        meaningless_[{id, thread}] = mishap;
      }
      return;
    }
  }
}

void ArithmeticJudge::on_use(SiteId use, SiteId origin, std::uint32_t thread) {
  auto known = meaningless_.find({origin, thread});
  // The value may have come from another lane by a shuffle.
  if (known == meaningless_.end()) known = meaningless_.lower_bound({origin, 0});
  if (known != meaningless_.end() && known->first.first == origin) report(known->second, use);
}

void ArithmeticJudge::on_output(SiteId id, std::uint32_t thread, const Transfer& transfer) {
  const Site& site = model_->sites[id];
  if (site.float_bytes == 0) {
    // A struct's copy does not say what its members are, so only the usual bits of each will do.
    const auto look_for = [&]<class Bits>(Bits infinity, Bits quiet) {
      for (std::size_t at = 0; at + sizeof(Bits) <= site.bytes; at += sizeof(Bits)) {
        Bits bits = 0;
        std::memcpy(&bits, &transfer.value[at], sizeof bits);
        if (static_cast<Bits>((bits & ~quiet) << 1U) == static_cast<Bits>(infinity << 1U))
          on_arrival(id, thread, Number::at(&transfer.value[at], {sizeof(Bits), 1, true}, 0, true));
      }
    };
    look_for(std::uint32_t{0xFF} << 23U, std::uint32_t{1} << 22U);
    look_for(std::uint64_t{0x7FF} << 52U, std::uint64_t{1} << 51U);
    return;
  }
  for (std::size_t at = 0; at < site.bytes; at += site.float_bytes)
    on_arrival(id, thread, Number::at(&transfer.value[at], {site.float_bytes, 1, true}, 0, true));
}

void ArithmeticJudge::on_arrival(SiteId id, std::uint32_t thread, const Number& value) {
  if (!value.is_nan() && model_->sites[id].may_mean_infinity) return;
  if (const std::optional<Mishap> birth = birth_of(value, thread)) report(*birth, id);
}

void ArithmeticJudge::report(const Mishap& mishap, SiteId use) {
  // After an error, the numbers are whatever that has left.
  const FindingKind kind = narrator_->kind_of(mishap);
  const FindingLog::Key key{kind, kUnknownVariable, (*lines_)[mishap.site]};
  if (log_->has_errors() && !log_->has(key)) return;
  std::optional<Mishap> cause;
  for (const Number& operand : mishap.operands) {
    if (!cause) cause = birth_of(operand, mishap.thread);
  }
  // Whatever is made of a half that has overflowed, the cure is a wider type.
  if (cause && kind == FindingKind::not_a_number &&
      narrator_->kind_of(*cause) == FindingKind::overflow) {
    report(*cause, use);
    return;
  }
  log_->note(key, [&] { return narrator_->bad_arithmetic(mishap, use, cause); });
}

}  // namespace lockstep::inspect
