#include <fmt/core.h>

#include <algorithm>

#include "backends/isolated/isolated.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "compute/buffer.hpp"
#include "report/json.hpp"
#include "report/verdict_text.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::cli {
namespace {

constexpr std::array<std::string_view, 3> kProbes{
    "__kernel void probe(__global int* x) { x[get_global_id(0)] += abs(-41); }",
    "__global__ void probe(int* x) { x[threadIdx.x] += 41; }",
    "#version 450\nlayout(binding = 0) buffer X { int x[]; };\nvoid main() { x[0] += 41; }"};

/// Compiles and runs a kernel, since a driver that is listed may still not work.
Diagnosis try_device(std::string subject, Backend backend, const DeviceOptions& options) {
  try {
    const std::unique_ptr<Device> device = open_isolated(backend, options);
    const auto kernel = device->compile(
        {.file = "probe", .text = std::string(kProbes.at(static_cast<std::size_t>(backend)))});
    const Buffer<int> x(*device, std::vector{1});
    device->queue().run(Batch().launch(*kernel, {}, x));
    if (x.read() != std::vector{42}) throw MachineError("a test kernel gave a wrong answer.");
    return {std::move(subject), true, device_label(device->info())};
  } catch (const std::runtime_error& error) {
    return {std::move(subject), false, capitalised(error.what())};
  }
}

/// CUDA runs on the emulator without a GPU, so this is never a fault.
Diagnosis nvidia_gpu() {
  try {
    return {"NVIDIA GPU", true, list_devices("cuda", Backend::cuda).front().name};
  } catch (const Misfit& error) {
    return {"NVIDIA GPU", true,
            fmt::format("Not used, so CUDA runs on the emulator: {}", error.what())};
  } catch (const MachineError& error) {
    return {"NVIDIA GPU", true, fmt::format("Not needed, and not used: {}", error.what())};
  }
}

}  // namespace

ExitCode run_doctor(const Options& options) {
  Context context(options);
  DeviceOptions inspecting;
  inspecting.inspect = true;
  std::vector<Diagnosis> diagnoses;
  for (const Backend backend : context.backends()) {
    const std::string title(words(backend).title);
    diagnoses.push_back(try_device(title, backend, options.device));
    diagnoses.push_back(try_device("inspecting " + title, backend, inspecting));
    if (backend == Backend::cuda) diagnoses.push_back(nvidia_gpu());
  }
  if (context.has_workspace()) {
    Diagnosis& files = diagnoses.emplace_back(
        Diagnosis{"workspace", true, display_path(context.workspace().folder())});
    for (const Lesson& lesson : context.catalogue.lessons()) {
      for (const fs::path& starter : exercise_files(lesson.starters, context.followed())) {
        const fs::path copy = context.workspace().folder_of(lesson) / starter.filename();
        if (fs::exists(copy)) continue;
        files = {"workspace", false,
                 fmt::format("{} is missing. `lockstep init` brings it back.", display_path(copy))};
      }
    }
  }

  const bool healthy = std::all_of(diagnoses.begin(), diagnoses.end(),
                                   [](const Diagnosis& each) { return each.works; });
  std::string text;
  for (const Diagnosis& each : diagnoses) {
    const std::string mark = each.works ? context.style.paint(Tone::good, "ok  ")
                                        : context.style.paint(Tone::bad, "FIX ");
    text += context.style.wrap(each.detail, std::string(24, ' '),
                               fmt::format("{} {:<19}", mark, each.subject));
  }
  print(options.json ? diagnoses_json(diagnoses) : text + (healthy ? "\nAll is well.\n" : ""));
  return healthy ? kPassed : kMachineFault;
}

}  // namespace lockstep::cli
