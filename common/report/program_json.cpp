#include "report/program_json.hpp"

#include <nlohmann/json.hpp>

#include "report/json.hpp"

namespace lockstep {

std::string file_run_json(const KernelRun& run) {
  if (!run.program) return kernel_run_json(run);
  auto body = nlohmann::ordered_json::parse(kernel_run_json(run));
  body["launches"] = run.program->launches;
  body["exit_code"] = nullptr;
  if (run.program->exit_code) body["exit_code"] = *run.program->exit_code;
  return body.dump(2) + '\n';
}

}  // namespace lockstep
