#include "report/json.hpp"

#include "report/json_document.hpp"

namespace lockstep {
namespace {

using Json = OrderedJson;

Json scalar_json(const Scalar& scalar) {
  return scalar.visit([](auto value) { return Json(value); });
}

Json speed_json(const StepSpeed& speed) {
  return {{"gpu", speed.estimate.gpu},
          {"seconds", speed.estimate.seconds()},
          {"solution_seconds", speed.solution_seconds > 0 ? Json(speed.solution_seconds) : Json()},
          {"case", speed.size},
          {"bound", speed.estimate.whole().bound}};
}

Json cost_json(const SiteCost& site) {
  return {{"file", site.place.file},
          {"line", site.place.line},
          {"column", site.place.column},
          {"operation", name_of(site.operation)},
          {"space", site.operation == Operation::branch ? Json() : Json(name_of(site.space))},
          {"variable", site.variable},
          {"accesses", site.accesses},
          {"requests", site.requests},
          {"unit", unit_of(site)},
          {"cost", site.cost},
          {"ideal", site.ideal}};
}

}  // namespace

Json device_json(const DeviceInfo& device) {
  const auto axes = [](const Extent& extent) { return Json{extent.x, extent.y, extent.z}; };
  return {{"id", device.id},
          {"backend", words(device.backend).id},
          {"name", device.name},
          {"driver", device.driver},
          {"kind", name_of(device.kind)},
          {"emulated", device.emulated()},
          {"doubles", device.features.doubles},
          {"subgroups", device.features.subgroups},
          {"max_groups", axes(device.limits.groups)},
          {"max_group_size", axes(device.limits.group_size)},
          {"max_group_threads", device.limits.group_threads},
          {"max_shared_bytes", device.limits.shared_bytes},
          {"max_buffer_bytes", device.limits.buffer_bytes},
          {"subgroup_size", device.subgroup_size},
          {"compute_units", device.compute_units},
          {"cache_bytes", device.cache_bytes}};
}

Json finding_json(const Finding& finding) {
  return {{"kind", name_of(finding.kind)},
          {"code", finding.code_name()},
          {"severity", name_of(severity_of(finding.kind))},
          {"file", finding.place.file},
          {"line", finding.place.line},
          {"column", finding.place.column},
          {"message", finding.message()},
          {"related", array_of(finding.related, [](const Related& related) {
             return Json{{"file", related.place.file}, {"line", related.place.line}};
           })}};
}

Json verdict_json(const Verdict& verdict) {
  Json findings = Json::array();
  for (const StepVerdict& step : verdict.steps) {
    for (const Finding& finding : step.findings) {
      const Json entry = finding_json(finding);
      if (std::find(findings.begin(), findings.end(), entry) == findings.end())
        findings.push_back(entry);
    }
  }
  return {{"lesson", verdict.lesson->name},
          {"backend", words(verdict.backend).id},
          {"device", verdict.device.name},
          {"emulated", verdict.emulated},
          {"notice", verdict.device.notice},
          {"inspected", verdict.inspected},
          {"status", name_of(verdict.status())},
          {"reason", verdict.reason()},
          {"findings", findings},
          {"steps", array_of(verdict.steps, [](const StepVerdict& step) {
             return Json{{"title", step.title},
                         {"status", name_of(step.status)},
                         {"case", step.failed_case},
                         {"reason", step.reason},
                         {"remarks", step.remarks},
                         {"estimate", step.speed ? speed_json(*step.speed) : Json()}};
           })}};
}

std::string lessons_json(const Catalogue& catalogue) {
  return document({{"lessons", array_of(catalogue.lessons(), [](const Lesson& lesson) {
                      return Json{{"number", lesson.number},
                                  {"name", lesson.name},
                                  {"title", lesson.title},
                                  {"part", lesson.part},
                                  {"minutes", lesson.minutes}};
                    })}});
}

std::string verdicts_json(const std::vector<Verdict>& verdicts, std::uint64_t seed) {
  return document({{"seed", seed}, {"results", array_of(verdicts, verdict_json)}});
}

std::string kernel_run_json(const KernelRun& run) {
  Json body{{"findings", array_of(run.inspection.findings, finding_json)},
            {"buffers", array_of(run.buffers,
                                 [](const KernelRun::Head& buffer) {
                                   return Json{{"arg", buffer.argument},
                                               {"head", array_of(buffer.values, scalar_json)}};
                                 })},
            {"accesses", run.inspection.accesses},
            {"costs", array_of(run.inspection.costs, cost_json)},
            {"output", run.output},
            {"device", run.device.name},
            {"emulated", run.device.emulated()},
            {"notice", run.device.notice}};
  if (run.program) {
    body["launches"] = run.program->launches;
    body["exit_code"] = run.program->exit_code ? Json(*run.program->exit_code) : Json();
  }
  if (run.timing) body["seconds"] = run.timing->device_seconds;
  return document(body);
}

std::string devices_json(const std::vector<DeviceInfo>& devices,
                         const std::vector<Absence>& absences) {
  return document({{"devices", array_of(devices, device_json)},
                   {"absent", array_of(absences, [](const Absence& absence) {
                      return Json{{"backend", words(absence.backend).id},
                                  {"reason", absence.reason}};
                    })}});
}

std::string diagnoses_json(const std::vector<Diagnosis>& diagnoses) {
  return document(
      {{"checks", array_of(diagnoses, [](const Diagnosis& each) {
          return Json{{"subject", each.subject}, {"works", each.works}, {"detail", each.detail}};
        })}});
}

}  // namespace lockstep
