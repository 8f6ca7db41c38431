// Counts what each access and branch would cost a warp.
//
// The idea. A GPU runs the 32 lanes of a warp together, and one instruction of theirs is a request.
// The emulator runs them one after another, so requests are put together again: the lanes that come
// to one site with one stamp, which stands for the iteration of every loop around it, share one.
//
// The invariant. A request stays open until its warp gives way or meets a barrier. No lane can join
// it after that, so it is then priced once and forgotten.
//
// An example. At `x[2 * i]`, on floats, the lanes leave the offsets 0, 8, ..., 248. Those lie in 8
// sectors of 32 bytes, where 4 would hold the 128 bytes that are wanted: the cost is 8 and the
// ideal is 4. In shared memory the same offsets put two words in each of 16 banks, which takes 2
// passes.
#pragma once

#include "inspect/model.hpp"
#include "inspect/request_price.hpp"
#include "support/mapping.hpp"

namespace lockstep::inspect {

/// Gathers what the lanes of one warp do at one site in one loop iteration into a request, and
/// prices each request on the model in findings/inspection.hpp.
class Profiler {
 public:
  explicit Profiler(const KernelModel& model);

  /// `stamp` tells iterations apart. `offset` is a byte offset, or a branch's direction.
  void note(SiteId site, std::uint64_t stamp, std::uint32_t lane, std::uint32_t offset) {
    const OpenRequest& open = latest_[site];
    if ((open.entries == nullptr || open.stamp != stamp) && !find_or_open(site, stamp)) {
      add_to_run(site, stamp, lane, offset);
      return;
    }
    open.entries[lane] = offset;
  }
  void name(SiteId site, VariableId variable) { tallies_[site].variable = variable; }
  /// By site.
  [[nodiscard]] const OpenRequest* open_requests() const { return latest_.data(); }
  /// Call when another warp is about to run.
  void close_requests();

  [[nodiscard]] std::vector<SiteCost> costs() const;

 private:
  struct Request {
    std::uint64_t stamp;
    SiteId site;
    std::uint32_t slot;
    LaneOffsets offsets;
  };
  /// One lane's offsets at one site in successive iterations, a fixed step apart.
  struct Run {
    std::uint64_t stamp = 0;
    std::uint32_t lane = 0;
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t count = 1;
  };
  struct Tally {
    std::uint64_t accesses = 0;
    std::uint64_t requests = 0;
    std::uint64_t cost = 0;
    std::uint64_t ideal = 0;
    VariableId variable = kUnknownVariable;
    Price worst_price;
    Request worst{};
  };

  [[gnu::noinline]] bool find_or_open(SiteId site, std::uint64_t stamp);
  [[nodiscard]] Price price(const Request& request) const;
  [[gnu::noinline]] void add_to_run(SiteId site, std::uint64_t stamp, std::uint32_t lane,
                                    std::uint32_t offset);
  void close_runs(SiteId site, std::vector<Run>& runs);
  void add_up(const Request& request);

  const KernelModel* model_;
  std::vector<Tally> tallies_;
  std::vector<OpenRequest> latest_;
  Mapping requests_;
  std::uint32_t open_ = 0;
  /// Open addressing: one more than an index into requests_, or 0.
  std::vector<std::uint32_t> slots_;
  /// By site: what came after the table was full. Usually empty.
  std::vector<std::vector<Run>> runs_;
};

}  // namespace lockstep::inspect
