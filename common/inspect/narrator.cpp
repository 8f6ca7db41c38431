#include "inspect/narrator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace lockstep::inspect {
namespace {

/// "5" or "(5, 1)".
std::string coordinates(std::uint64_t number, const std::array<std::uint32_t, 3>& extent) {
  const std::uint64_t x = number % extent[0];
  const std::uint64_t y = number / extent[0] % extent[1];
  if (extent[2] > 1) return fmt::format("({}, {}, {})", x, y, number / extent[0] / extent[1]);
  return extent[1] > 1 ? fmt::format("({}, {})", x, y) : std::to_string(x);
}

const Variable::Part& part_at(const Variable& variable, std::int64_t offset) {
  const auto after = std::find_if(
      variable.parts.begin() + 1, variable.parts.end(),
      [&](const auto& part) { return static_cast<std::int64_t>(part.offset) > offset; });
  return *std::prev(after);
}

/// "tile[3][4]".
std::string element_at(const Variable& variable, std::int64_t offset) {
  const Variable::Part& part = part_at(variable, offset);
  std::string text = part.name;
  offset -= static_cast<std::int64_t>(part.offset);
  for (const std::size_t each : part.strides) {
    const auto stride = static_cast<std::int64_t>(each);
    const std::int64_t index = (offset < 0 ? offset - stride + 1 : offset) / stride;
    text += fmt::format("[{}]", index);
    offset -= index * stride;
  }
  return text;
}

}  // namespace

Narrator::Narrator(const KernelModel& model, const Geometry& geometry)
    : model_(&model), geometry_(geometry), say_(&words(model.backend)) {}

std::string_view Narrator::verb_of(const Site& site) {
  if (site.kind == Site::Kind::atomic)
    return site.atomic_writes ? "atomically updates" : "atomically reads";
  return site.kind == Site::Kind::read ? "reads" : "writes";
}

Finding Narrator::start(FindingKind kind, SiteId at, VariableId about) const {
  Finding finding{.kind = kind, .place = site(at).place};
  for (const Place& caller : site(at).callers)
    finding.related.push_back({caller, "called from here"});
  if (about != kUnknownVariable && model_->variables[about].place.line != 0) {
    finding.related.push_back({model_->variables[about].place});
  }
  return finding;
}

std::string Narrator::who(std::uint32_t thread) const {
  const std::uint32_t size = geometry_.group_threads();
  std::string text =
      fmt::format("{} {}", say_->thread, coordinates(thread % size, geometry_.group_size));
  if (geometry_.group_count() == 1) return text;
  return fmt::format("{} of {} {}", text, say_->group,
                     coordinates(thread / size, geometry_.groups));
}

std::string Narrator::deed(const ThreadAccess& access) const {
  return fmt::format("{} {} {}", who(access.thread), verb_of(site(access.site)),
                     element_at(variable(access), access.offset));
}

std::string Narrator::subject(const ThreadAccess& access) const {
  const std::array<std::string_view, 4> memories{say_->global_memory, say_->shared_memory,
                                                 "constant memory", "a local variable"};
  return fmt::format("`{}` ({})", part_at(variable(access), access.offset).name,
                     memories.at(static_cast<std::size_t>(variable(access).space)));
}

std::string Narrator::bounds_cure(const ThreadAccess& access) const {
  const Variable& target = variable(access);
  if (access.offset < 0) return "Test or clamp an index that can go below zero before you use it.";
  const std::vector<std::size_t>& strides = target.parts.back().strides;
  if (target.space == Space::global && !strides.empty() &&
      static_cast<std::size_t>(access.offset) / strides[0] == access.thread) {
    return fmt::format(
        "A launch has whole {}s, so there may be more {}s than elements. Guard the access, as in "
        "`if (i < n)`, with `<` and not `<=`.",
        say_->group, say_->thread);
  }
  if (target.space == Space::global) {
    return "Work out the largest value that this index can take. Each part of it needs its own "
           "limit, and the last valid index is one less than the length.";
  }
  if (target.space == Space::shared && target.is_dynamic) {
    return "Its size comes from the launch, and is counted in bytes, not in elements.";
  }
  if (target.space == Space::shared) {
    return fmt::format(
        "Index it by the number within the {}, and make it large enough for all that "
        "the {} keeps there.",
        say_->group, say_->group);
  }
  return "Keep the index below the array's length, or make the array longer.";
}

Finding Narrator::out_of_bounds(const ThreadAccess& access, std::size_t variable_bytes) const {
  Finding finding = start(FindingKind::out_of_bounds, access.site, access.variable);
  finding.code = FindingCode::past_bounds;
  finding.title = "out of bounds in " + subject(access);
  finding.label = deed(access);
  finding.cure = bounds_cure(access);

  if (variable_bytes == 0 && variable(access).space == Space::shared) {
    finding.detail = fmt::format("The launch gives `{}` no bytes at all.", variable(access).name);
    finding.cure =
        "An `extern __shared__` array gets its size from the launch's third parameter, as in "
        "`<<<blocks, threads, threads * sizeof(float)>>>`.";
    return finding;
  }
  const Variable::Part& part = part_at(variable(access), access.offset);
  if (part.strides.empty() || part.offset + part.strides[0] > variable_bytes) {
    finding.detail = fmt::format("It touches {} at byte {}, but `{}` holds {}.",
                                 counted(site(access.site).bytes, "byte"), access.offset,
                                 variable(access).name, counted(variable_bytes, "byte"));
    return finding;
  }
  const std::size_t count = (variable_bytes - part.offset) / part.strides[0];
  finding.detail = fmt::format("`{}` has {}, so the last is {}[{}].", part.name,
                               counted(count, part.strides.size() > 1 ? "row" : "element"),
                               part.name, count - 1);
  if (part.is_padded) {
    finding.detail += fmt::format(" Each is padded to {} bytes.", part.strides[0]);
    finding.cure =
        "If the host packs its data tightly, declare plain numbers here and index those: a "
        "3-vector takes the room of four, and std140 rounds every element up to 16 bytes. "
        "Otherwise guard the index.";
  } else if (part.strides.back() != site(access.site).bytes) {
    finding.detail += fmt::format(" Each takes {}.", counted(part.strides[0], "byte"));
  }
  if (site(access.site).bytes > part.strides.back()) {
    finding.detail += fmt::format(" This access is {} bytes wide.", site(access.site).bytes);
  }
  constexpr std::int64_t kWrap = std::int64_t{1} << 32;
  const std::int64_t index = access.offset / static_cast<std::int64_t>(part.strides.back());
  if (index > kWrap - (1 << 24) && index < kWrap) {
    finding.detail +=
        fmt::format(" That index is what {} becomes as an unsigned number.", index - kWrap);
    finding.cure = "Test before you subtract, or work out the index as a signed `int`.";
  }
  return finding;
}

Finding Narrator::inner_out_of_bounds(const ThreadAccess& access, const Transfer& transfer) const {
  Finding finding = start(FindingKind::out_of_bounds, access.site, access.variable);
  finding.code = FindingCode::inner_index;
  finding.title = "out of bounds in " + subject(access);
  finding.label = fmt::format("{} uses index {} in an array of {}", who(access.thread),
                              transfer.inner_index, transfer.inner_length);
  finding.detail =
      fmt::format("That array is a row or a member of `{}`, so the access lands next door, in {}.",
                  variable(access).name, element_at(variable(access), access.offset));
  finding.cure = "Keep each index below the length of its own array, or make that array longer.";
  return finding;
}

Finding Narrator::stray_pointer(const ThreadAccess& access, bool is_null) const {
  Finding finding = start(FindingKind::out_of_bounds, access.site);
  finding.code = is_null ? FindingCode::null_pointer : FindingCode::stray_pointer;
  finding.title = is_null ? "access through a null pointer" : "access through a stray pointer";
  finding.label = fmt::format("{} {} memory that is in no buffer or variable", who(access.thread),
                              verb_of(site(access.site)));
  finding.cure =
      "Pointers kept inside a buffer mean nothing on the device. Keep offsets there, and "
      "pass each buffer as an argument.";
  return finding;
}

Finding Narrator::unreachable(const ThreadAccess& access, Finding why) const {
  const Finding here = start(FindingKind::out_of_bounds, access.site);
  why.place = here.place;
  why.related.insert(why.related.begin(), here.related.begin(), here.related.end());
  why.label =
      fmt::format("{} {} through {}", who(access.thread), verb_of(site(access.site)),
                  access.variable == kUnknownVariable ? "it" : '`' + variable(access).name + '`');
  return why;
}

Finding Narrator::misaligned(const ThreadAccess& access) const {
  Finding finding = start(FindingKind::misaligned, access.site, access.variable);
  finding.title = "misaligned access to " + subject(access);
  finding.label = fmt::format("{} {} {} at byte {}", who(access.thread), verb_of(site(access.site)),
                              counted(site(access.site).bytes, "byte"), access.offset);
  finding.detail = fmt::format("A value of this type must start at a multiple of {} bytes.",
                               site(access.site).alignment);
  finding.cure =
      model_->backend == Backend::opencl
          ? "Round the offset up, or use vload and vstore, which need only an element's alignment."
          : "Round the offset up, put the widest types first, or move single elements.";
  return finding;
}

Finding Narrator::unset_read(const ThreadAccess& access) const {
  Finding finding = start(FindingKind::uninitialized, access.site, access.variable);
  finding.code = FindingCode::unset_memory;
  finding.title = "uninitialised read of " + subject(access);
  finding.label = deed(access);
  if (variable(access).space == Space::shared) {
    finding.detail =
        fmt::format("Nothing has written it. Each {}'s {} starts with whatever was left there.",
                    say_->group, say_->shared_memory);
    finding.cure = fmt::format(
        "Write every element that will be read, with a neutral value such as 0 "
        "where there is no data, and then wait at {}.",
        say_->barrier);
  } else {
    finding.detail = "Neither the host nor a kernel has written it, and a new buffer is not zero.";
    finding.cure =
        "Assign to an output with `=` before any `+=`, or add up in a local variable. If an "
        "earlier kernel should have filled it, see what that kernel skips.";
  }
  return finding;
}

bool Narrator::seems_meant_for_sharing(const Variable& local, const Site& use) const {
  return std::ranges::any_of(model_->sites, [&](const Site& each) {
    return each.kind == Site::Kind::barrier && each.place.file == local.place.file &&
           each.place.line > local.place.line && each.position <= use.position &&
           (each.place.line <= use.place.line || !use.callers.empty());
  });
}

Finding Narrator::unset_use(SiteId use, const ThreadAccess& source) const {
  const Site& origin = site(source.site);
  if (origin.kind == Site::Kind::declaration) {
    const Variable& local = model_->variables[origin.variable];
    Finding finding = start(FindingKind::uninitialized, use);
    finding.code = FindingCode::unset_variable;
    finding.title = fmt::format("`{}` is used before it is set", local.name);
    finding.label = source.variable == kUnknownVariable
                        ? fmt::format("{} uses its value", who(source.thread))
                        : fmt::format("{} uses {}", who(source.thread),
                                      element_at(variable(source), source.offset));
    const std::size_t element_bytes =
        local.parts[0].strides.empty() ? local.bytes : local.parts[0].strides.back();
    if (source.variable != kUnknownVariable && element_bytes > sizeof(double)) {
      finding.label += fmt::format(", whose member at byte {} is unset",
                                   source.offset % static_cast<std::int64_t>(element_bytes));
    }
    finding.detail = "A variable does not start at zero.";
    finding.cure = "Give it a value where it is declared, or on every path that leads here.";
    if (local.is_shader_parameter) {
      finding.cure =
          "An `out` parameter starts unset, and overwrites the caller's value. Set it on every "
          "path, or make it `inout`.";
    } else if (seems_meant_for_sharing(local, site(use))) {
      finding.detail = fmt::format(
          "Each {} has its own `{}`, which does not start at zero, and a barrier shows it nothing "
          "of the others'.",
          say_->thread, local.name);
      finding.cure =
          fmt::format("If the {} is meant to share it, declare it `{}`. Otherwise set it first.",
                      say_->group, say_->shared_keyword);
    }
    if (local.place.line != 0)
      finding.related.push_back({local.place, local.is_shader_parameter ? "" : "declared here"});
    return finding;
  }
  Finding finding = start(FindingKind::uninitialized, source.site);
  finding.code = FindingCode::absent_lane;
  finding.title = "shuffle from a lane that takes no part";
  finding.label = fmt::format("{} reads lane {}", who(source.thread), source.offset);
  finding.detail = fmt::format(
      "That lane is {}, so the value is undefined, and it reaches a result on {}.",
      model_->backend == Backend::cuda
          ? "not in the mask, or has returned"
          : fmt::format("elsewhere, or beyond this {} of {}", say_->warp, geometry_.subgroup_size),
      line_in_words(site(use).place, finding.place));
  finding.cure =
      model_->backend == Backend::cuda
          ? "Let every lane take part, with a neutral value if it has no data, and name them all "
            "in the mask."
          : fmt::format(
                "Ask for the {}'s size instead of assuming it, and let every lane take part.",
                say_->warp);
  finding.related.push_back(
      {site(use).place, site(use).place.line == origin.place.line ? "" : "the value is used here"});
  return finding;
}

}  // namespace lockstep::inspect
