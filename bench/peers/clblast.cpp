#include <clblast.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "peers/opencl_peer.hpp"

namespace lockstep::bench::clblast_peer {

using clblast::Layout;
using clblast::Transpose;
using Work = OpenClPeer::Work;

/// The folder that CLBlast's tuners were run in, or null.
const char* tuning_folder() { return std::getenv("LOCKSTEP_CLBLAST_TUNING"); }

/// Each tuner leaves a file with the best parameters that it found for one kernel. Of several for
/// the same kernel, the fastest is used.
void apply_tuning(cl_device_id device) {
  if (tuning_folder() == nullptr) return;
  const std::map<std::string, std::string> database_names{{"xaxpy", "Xaxpy"},
                                                          {"xdot_1", "Xdot"},
                                                          {"xdot_2", "Xdot"},
                                                          {"copy", "Copy"},
                                                          {"pad", "Pad"},
                                                          {"transpose", "Transpose"},
                                                          {"padtranspose", "Padtranspose"},
                                                          {"xgemm", "Xgemm"},
                                                          {"xgemm_direct", "XgemmDirect"}};
  std::multimap<double, nlohmann::json, std::greater<>> slowest_first;
  for (const auto& file : std::filesystem::directory_iterator(tuning_folder())) {
    if (!file.path().filename().string().ends_with("_32.json")) continue;
    const nlohmann::json result = nlohmann::json::parse(std::ifstream(file.path()));
    slowest_first.emplace(std::stod(result.at("best_time").get<std::string>()), result);
  }
  std::map<std::string, std::unordered_map<std::string, std::size_t>> best;
  for (const auto& [time, result] : slowest_first) {
    std::string family = result.at("kernel_family");
    if (family.starts_with("xgemm")) family.erase(family.rfind('_'));
    if (!database_names.contains(family)) continue;
    std::istringstream settings(result.at("best_parameters").get<std::string>());
    for (std::string setting; settings >> setting;) {
      const std::size_t equals = setting.find('=');
      best[database_names.at(family)][setting.substr(0, equals)] =
          std::stoul(setting.substr(equals + 1));
    }
  }
  for (const auto& [kernel, parameters] : best) {
    if (clblast::OverrideParameters(device, kernel, clblast::Precision::kSingle, parameters) !=
        clblast::StatusCode::kSuccess)
      throw std::runtime_error("LOCKSTEP_CLBLAST_TUNING lacks some parameters of " + kernel + '.');
  }
}

/// CLBlast takes its queue by pointer, and reports by status.
template <class Routine>
Work calling(const OpenClPeer& peer, Routine routine) {
  apply_tuning(peer.device());
  return [queue = peer.queue(), routine]() mutable {
    const clblast::StatusCode status = routine(&queue);
    if (status == clblast::StatusCode::kSuccess) return;
    throw std::runtime_error("CLBlast gave status " + std::to_string(static_cast<int>(status)) +
                             '.');
  };
}

Work saxpy(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Axpy(p.job.x, p.job.number("a"), p.buffer("x"), 0, 1, p.buffer("y"), 0, 1,
                         queue);
  });
}

Work sum(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Sum<float>(p.job.x, p.buffer("total"), 0, p.buffer("x"), 0, 1, queue);
  });
}

Work dot(const OpenClPeer& p) {
  return calling(p, [&p](cl_command_queue* queue) {
    return clblast::Dot<float>(p.job.x, p.buffer("total"), 0, p.buffer("x"), 0, 1, p.buffer("y"), 0,
                               1, queue);
  });
}

Work transpose(const OpenClPeer& p) {
  return calling(p, [&p, rows = p.job.x, columns = p.job.y](cl_command_queue* queue) {
    return clblast::Omatcopy(Layout::kRowMajor, Transpose::kYes, rows, columns, 1.0F,
                             p.buffer("source"), 0, columns, p.buffer("target"), 0, rows, queue);
  });
}

Work sgemm(const OpenClPeer& p) {
  return calling(
      p, [&p, rows = p.job.x, columns = p.job.y, depth = p.job.z](cl_command_queue* queue) {
        return clblast::Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, rows, columns,
                             depth, 1.0F, p.buffer("a"), 0, depth, p.buffer("b"), 0, columns, 0.0F,
                             p.buffer("c"), 0, columns, queue);
      });
}

}  // namespace lockstep::bench::clblast_peer

const char* lockstep_peer_name() {
  return lockstep::bench::clblast_peer::tuning_folder() == nullptr
             ? "CLBlast " LOCKSTEP_PEER_VERSION
             : "CLBlast " LOCKSTEP_PEER_VERSION ", tuned";
}

lockstep::bench::Peer* lockstep_peer(const lockstep::bench::PeerJob& job) {
  using namespace lockstep::bench::clblast_peer;
  return lockstep::bench::OpenClPeer::make(
      job,
      {{"saxpy", saxpy}, {"sum", sum}, {"dot", dot}, {"transpose", transpose}, {"sgemm", sgemm}});
}
