#include "timing/tunings.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/system.hpp"

namespace lockstep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TuningKey, lesson, operation, version, backend, device, driver)

namespace {

constexpr int kTuningFormat = 1;

}  // namespace

TuningKey TuningKey::of(const Lesson& lesson, const Benchmark& benchmark, const Entrant& entrant,
                        const DeviceInfo& device) {
  return {lesson.name,
          benchmark.operation,
          entrant.role == "tuned" ? entrant.approach->name : entrant.role,
          std::string(words(device.backend).id),
          device.name,
          device.driver};
}

Tunings TuningFile::read() const {
  if (!fs::exists(file_)) return {};
  try {
    const auto stored = nlohmann::json::parse(read_bytes(file_, 64 * kMaxTextBytes));
    if (stored.at("format").get<int>() > kTuningFormat) {
      throw InputError(fmt::format("{} was written by a newer Lockstep. Update this one to use it.",
                                   display_path(file_)));
    }
    Tunings tunings;
    for (const nlohmann::json& entry : stored.at("tunings"))
      tunings[entry.get<TuningKey>()] = entry.at("settings").get<Settings>();
    return tunings;
  } catch (const nlohmann::json::exception&) {
    const fs::path kept = unused_name(file_, ".damaged-");
    fs::rename(file_, kept);
    notify_(fmt::format(
        "{} is damaged, and has been kept as {}. `lockstep tune` finds the values again.",
        display_path(file_), kept.filename().string()));
    return {};
  }
}

void TuningFile::store(const TuningKey& key, const Settings& settings) const {
  const Descriptor lock = lock_folder(file_.parent_path());
  Tunings tunings = read();
  tunings[key] = settings;
  nlohmann::json entries = nlohmann::json::array();
  for (const auto& [each, values] : tunings) entries.emplace_back(each)["settings"] = values;
  write_atomically(file_,
                   nlohmann::json{{"format", kTuningFormat}, {"tunings", entries}}.dump(2) + '\n');
}

}  // namespace lockstep
