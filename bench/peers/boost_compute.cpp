#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/function.hpp>
#include <sstream>

#include "peers/opencl_peer.hpp"

namespace lockstep::bench::boost_peer {

namespace compute = boost::compute;
using Work = OpenClPeer::Work;

/// One of the job's arrays, as a range of its first n elements.
template <class T>
struct Range {
  Range(const OpenClPeer& peer, const std::string& name)
      : buffer(peer.buffer(name)), n(peer.job.x) {}

  [[nodiscard]] compute::buffer_iterator<T> begin() const { return {buffer, 0}; }
  [[nodiscard]] compute::buffer_iterator<T> end() const { return {buffer, n}; }

  compute::buffer buffer;
  std::size_t n;
};

using Floats = Range<float>;
using Words = Range<cl_uint>;

Work saxpy(const OpenClPeer& p) {
  // A lambda expression would round `a` to six digits as it writes the kernel.
  std::ostringstream source;
  source << "float saxpy(float x, float y) { return " << std::hexfloat << p.job.number("a")
         << "f * x + y; }";
  return [queue = compute::command_queue(p.queue()), x = Floats(p, "x"), y = Floats(p, "y"),
          function = compute::make_function_from_source<float(float, float)>(
              "saxpy", source.str())]() mutable {
    compute::transform(x.begin(), x.end(), y.begin(), y.begin(), function, queue);
  };
}

Work sum(const OpenClPeer& p) {
  return [queue = compute::command_queue(p.queue()), x = Floats(p, "x"),
          total = Floats(p, "total")]() mutable {
    compute::reduce(x.begin(), x.end(), total.begin(), queue);
  };
}

Work dot(const OpenClPeer& p) {
  return [queue = compute::command_queue(p.queue()), x = Floats(p, "x"), y = Floats(p, "y"),
          total = Floats(p, "total")]() mutable {
    compute::transform_reduce(x.begin(), x.end(), y.begin(), total.begin(),
                              compute::multiplies<float>(), compute::plus<float>(), queue);
  };
}

Work scan(const OpenClPeer& p) {
  return [queue = compute::command_queue(p.queue()), values = Words(p, "values"),
          sums = Words(p, "sums")]() mutable {
    compute::exclusive_scan(values.begin(), values.end(), sums.begin(), queue);
  };
}

Work sort(const OpenClPeer& p) {
  return [queue = compute::command_queue(p.queue()), keys = Words(p, "keys"),
          sorted = Words(p, "sorted")]() mutable {
    compute::copy(keys.begin(), keys.end(), sorted.begin(), queue);
    compute::sort(sorted.begin(), sorted.end(), queue);
  };
}

}  // namespace lockstep::bench::boost_peer

const char* lockstep_peer_name() { return "Boost.Compute " LOCKSTEP_PEER_VERSION; }

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  namespace here = lockstep::bench::boost_peer;
  return lockstep::bench::OpenClPeer::make(job, {{"saxpy", here::saxpy},
                                                 {"sum", here::sum},
                                                 {"dot", here::dot},
                                                 {"scan", here::scan},
                                                 {"sort", here::sort}});
}
