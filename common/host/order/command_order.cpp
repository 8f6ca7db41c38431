#include "host/order/command_order.hpp"

namespace lockstep::programs {

bool VectorClock::covers(const Timestamp& command) const {
  return command.chain < latest_.size() && command.number <= latest_[command.chain];
}

void VectorClock::include(const Timestamp& command) {
  if (covers(command)) return;
  const std::vector<std::uint64_t>& earlier = command.before->latest_;
  for (std::size_t chain = earlier.size(); chain-- > 0;) advance(chain, earlier[chain]);
  advance(command.chain, command.number);
}

void VectorClock::advance(std::size_t chain, std::uint64_t number) {
  if (chain >= latest_.size()) latest_.resize(chain + 1);
  latest_[chain] = std::max(latest_[chain], number);
}

Timestamp CommandOrder::issue(const std::vector<const Timestamp*>& after) {
  VectorClock before = host_;
  for (const Timestamp* earlier : after) before.include(*earlier);
  if (before != *before_) before_ = std::make_shared<VectorClock>(std::move(before));
  const std::size_t chain = chain_for(after);
  if (chain == chain_ends_.size()) chain_ends_.emplace_back();
  chain_ends_[chain] = ++issued_;
  return {issued_, chain, before_};
}

std::size_t CommandOrder::chain_for(const std::vector<const Timestamp*>& after) const {
  for (const Timestamp* earlier : after) {
    if (chain_ends_[earlier->chain] == earlier->number) return earlier->chain;
  }
  std::size_t chain = 0;
  while (chain < chain_ends_.size() && !before_->covers({chain_ends_[chain], chain})) ++chain;
  return chain;
}

}  // namespace lockstep::programs
