#include "cudart/runtime/scheduler.hpp"

#include <algorithm>
#include <ranges>

#include "cudart/runtime/faults.hpp"
#include "cudart/runtime/trace.hpp"

namespace lockstep::cudart {
namespace {

// A GPU's queues are finite too. Past these, the oldest work runs, and then is forgotten.
constexpr std::size_t kMaxPending = 512;
constexpr std::size_t kMaxRecent = 256;
constexpr std::size_t kMaxSuspects = 8;
constexpr int kPollsUntilReady = 3;

}  // namespace

Scheduler::Scheduler(Reporter& reporter, AddressSpace& memory)
    : reporter_(&reporter), memory_(&memory) {
  legacy_stream();
}

std::size_t Scheduler::legacy_stream() {
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i].is_legacy && streams_[i].device == present_device) return i;
  }
  const std::size_t opened = open_stream(true);
  streams_[opened].is_legacy = true;
  return opened;
}

void Scheduler::join_devices() {
  std::vector<std::pair<std::size_t, WorkPointer>> tails;
  const int present = present_device;
  for (present_device = 0; present_device < kDevices; ++present_device) {
    const std::size_t stream = legacy_stream();
    tails.emplace_back(stream, tail(stream));
  }
  present_device = present;
  for (const auto& [stream, own] : tails) {
    for (const auto& [other, last] : tails) {
      if (other != stream) issue(stream, {}, {}, last);
    }
  }
}

std::size_t Scheduler::open_stream(bool is_blocking) {
  // A program may make and destroy streams without end.
  auto place = std::ranges::find_if(streams_, [&](const Stream& stream) {
    return !stream.is_open && (!stream.last || is_known_to_have_ended(*stream.last));
  });
  if (place == streams_.end()) place = streams_.emplace(place);
  *place = {.is_blocking = is_blocking, .traced = trace::queue(), .device = present_device};
  return static_cast<std::size_t>(place - streams_.begin());
}

WorkPointer Scheduler::issue(std::size_t stream, Work work, std::vector<record::Access> accesses,
                             const WorkPointer& event) {
  std::vector<const Timestamp*> after;
  std::vector<record::Id> traced_after;
  const auto follow = [&](const WorkPointer& earlier) {
    if (!earlier) return;
    after.push_back(&earlier->order);
    work.after.push_back(earlier);
    traced_after.push_back(earlier->traced);
  };
  follow(streams_[stream].last);
  follow(event);
  for (const Stream& other : streams_) {
    if (are_ordered(streams_[stream], other)) follow(other.last);
  }
  work.stream = stream;
  work.order = order_.issue(after);
  if (trace::is_on() && !reporter_->settings().inspect) watch_if_suspect(work);
  work.end_time = stopwatch_.seconds() - discounted_seconds_;
  work.traced = trace::command({streams_[stream].traced, work.kind,
                                work.kind == record::Work::kernel ? work.name : "",
                                std::move(accesses), std::move(traced_after), work.site, true});

  WorkPointer issued = std::make_shared<Work>(std::move(work));
  streams_[stream].last = issued;
  pending_.push_back(issued);
  if (pending_.size() > kMaxPending) run(*pending_.front());
  return issued;
}

/// A lesson's large cases run without the inspector, which alone gives a kernel's footprint. It is
/// called in for the first few kernels that could race, if they used all that their arguments
/// allow.
void Scheduler::watch_if_suspect(Work& work) {
  const auto most_of = [](const Work& each) -> const Footprint& {
    return each.kind == record::Work::kernel ? each.bounds : each.footprint;
  };
  for (const std::deque<WorkPointer>* list : {&recent_, &pending_}) {
    for (const WorkPointer& other : *list) {
      if (suspects_ >= kMaxSuspects) return;
      if (!race_between(work.order, most_of(work), other->order, most_of(*other))) continue;
      for (Work* each : {&work, other.get()}) {
        if (each->kind == record::Work::kernel && !std::exchange(each->needs_footprint, true))
          ++suspects_;
      }
    }
  }
}

WorkPointer Scheduler::tail(std::size_t stream) {
  const WorkPointer last = streams_[stream].last;
  const auto is_further_on = [&](const Stream& other) {
    return are_ordered(streams_[stream], other) && other.last &&
           !is_known_to_have_ended(*other.last) && !(last && last->order.covers(other.last->order));
  };
  return streams_[stream].is_legacy && std::ranges::any_of(streams_, is_further_on)
             ? issue(stream, {})
             : last;
}

void Scheduler::run(const Work& work) {
  VectorClock clock;
  clock.include(work.order);
  run_covered_by(clock);
}

void Scheduler::run_everything() {
  // The latest first, so that work that should have waited for another stream runs too soon.
  while (!pending_.empty()) run(*pending_.back());
}

void Scheduler::run_covered_by(VectorClock clock) {
  if (reporter_->settings().inspect) {
    // A kernel that ran ahead of the one that feeds it would be blamed for unset values, and not
    // for the race. So kernels keep their order here, which hides nothing from look_for_race().
    bool has_later_kernel = false;
    for (const WorkPointer& work : std::views::reverse(pending_)) {
      if (work->kind != record::Work::kernel) continue;
      has_later_kernel |= clock.covers(work->order);
      if (has_later_kernel) clock.include(work->order);
    }
  }
  for (std::size_t i = 0; i < pending_.size();) {
    if (!clock.covers(pending_[i]->order)) {
      ++i;
      continue;
    }
    const WorkPointer work = pending_[i];
    pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(i));
    execute(work);
  }
}

void Scheduler::execute(const WorkPointer& work) {
  for (const WorkPointer& earlier : std::exchange(work->after, {}))
    work->end_time = std::max(work->end_time, earlier->end_time);

  const auto action = std::exchange(work->action, {});
  if (!action || sticky_error_ != cudaSuccess) return;

  const Stopwatch duration;
  running_ = work.get();
  Outcome outcome = action(*work);
  running_ = nullptr;
  work->end_time += duration.seconds();
  sticky_error_ = outcome.error;
  if (!work->footprint.empty()) {
    look_for_race(*work);
    recent_.push_back(work);
    if (recent_.size() > kMaxRecent) recent_.pop_front();
  }
  if (work->kind == record::Work::kernel) reporter_->add_launch(std::move(outcome.inspection));
}

void Scheduler::look_for_race(const Work& work) {
  if (!has_several_streams() || reporter_->has_errors()) return;
  for (const std::deque<WorkPointer>* list : {&recent_, &pending_}) {
    for (const WorkPointer& other : *list) {
      const auto [earlier, later] = std::minmax<const Work*>(
          {&work, other.get()},
          [](const Work* a, const Work* b) { return a->order.number < b->order.number; });
      const std::optional<Footprint::Clash> clash =
          race_between(later->order, later->footprint, earlier->order, earlier->footprint);
      const Allocation* allocation = clash ? memory_->around(clash->address) : nullptr;
      if (!clash || allocation == nullptr) continue;
      reporter_->add(race_between_streams(*later, *earlier, *clash, *allocation));
      return;
    }
  }
}

void Scheduler::learn(const Work& ended) {
  order_.wait_for(ended.order);
  if (pending_.empty())
    std::erase_if(recent_, [&](const WorkPointer& work) { return is_known_to_have_ended(*work); });
}

void Scheduler::wait(const WorkPointer& work) {
  trace::wait({work ? work->traced : 0}, false);
  if (!work) return;
  run(*work);
  learn(*work);
}

void Scheduler::wait_for_everything(std::optional<int> device) {
  std::vector<record::Id> traced;
  std::vector<WorkPointer> tails;
  for (const Stream& stream : streams_) {
    if (stream.device != device.value_or(stream.device)) continue;
    if (!stream.last || is_known_to_have_ended(*stream.last)) continue;
    traced.push_back(stream.last->traced);
    tails.push_back(stream.last);
  }
  trace::wait(traced, false);
  run_everything();
  for (const WorkPointer& last : tails) learn(*last);
}

bool Scheduler::poll(const WorkPointer& work) {
  const bool is_ready = !work || is_known_to_have_ended(*work) || ++work->polls >= kPollsUntilReady;
  trace::wait({work && is_ready ? work->traced : 0}, true);
  if (work && is_ready) {
    run(*work);
    learn(*work);
  }
  return is_ready;
}

Footprint::Span Scheduler::admit_host(const Allocation& allocation, Footprint::Span access,
                                      Operation how) {
  Footprint::Span room{allocation.begin, allocation.begin + allocation.bytes};
  if (reporter_->has_errors()) return room;
  // A host function in a stream knows what that stream knows, and cannot start other work.
  const auto is_ordered = [&](const Work& work) {
    if (!is_running()) return is_known_to_have_ended(work);
    return running_->order.covers(work.order) || work.order.covers(running_->order);
  };
  if (!is_running()) {
    // Only running a kernel shows which bytes it uses. It may reach managed memory through
    // pointers.
    const bool may_be_reached =
        reporter_->settings().inspect && allocation.kind == Allocation::Kind::managed;
    VectorClock needed;
    for (const WorkPointer& work : pending_) {
      if (work->kind != record::Work::kernel) continue;
      if (!may_be_reached && std::ranges::count(work->shared_with_host, allocation.begin) == 0)
        continue;
      work->needs_footprint = true;
      needed.include(work->order);
    }
    run_covered_by(needed);
  }

  Footprint mine;
  mine.add(how, access);
  for (const std::deque<WorkPointer>* list : {&recent_, &pending_}) {
    for (const WorkPointer& work : *list) {
      if (is_ordered(*work)) continue;
      if (const std::optional<Footprint::Clash> clash = mine.clash_with(work->footprint)) {
        reporter_->add_if_first(race_with_host(*work, *clash, allocation));
        return room;
      }
      work->footprint.narrow(room, access.begin, how);
    }
  }
  return room;
}

}  // namespace lockstep::cudart
