// Plays the commands of one submit on snapshots of the device's memory.
//
// A command is carried out only when a later dispatch needs to see what it did, and memory is
// copied only where a command uses it.

#include <fmt/core.h>

#include <algorithm>

#include "host/inspection/embedded_source.hpp"
#include "host/layers/vk_layer/layer.hpp"
#include "spirv/binary.hpp"

namespace lockstep::vk_layer {
namespace {

constexpr std::size_t kPageBytes = 4096;

KernelSource source_of(const Pipeline& pipeline) {
  KernelSource source = spirv::source_of_binary(pipeline.spirv, "shader");
  if (const std::string own = foreign::file_with(source.text); !own.empty()) source.file = own;
  source.entry = pipeline.entry;
  // Vulkan passes over a value for a constant that the shader does not have.
  const spirv::Module module(source.spirv);
  for (const spirv::Instruction& in : module.instructions()) {
    if (in.op() == spv::OpDecorate && in[2] == spv::DecorationSpecId &&
        pipeline.constants.contains(in[3]))
      source.constants[in[3]] = pipeline.constants.at(in[3]);
  }
  return source;
}

class Player {
 public:
  explicit Player(const DeviceNotes& device) : device_(device) {}

  void operator()(const OpaqueCommand& command) {
    obstacle_ = command.name;
    if (command.is_a_dispatch)
      notes_->examiner.attempt(
          [&] { foreign::cannot_follow({}, command.name, "Use vkCmdDispatch."); });
  }

  void operator()(const CopyCommand& copy) {
    unplayed_.emplace_back([this, copy] {
      loaded(copy.to).copy_from(loaded(copy.from), copy.from.offset, copy.to.offset, copy.to.bytes);
    });
  }

  void operator()(const WriteCommand& write) {
    unplayed_.emplace_back([this, &write] {
      std::vector<std::byte> content(write.to.bytes);
      for (std::size_t i = 0; i < content.size(); ++i)
        content[i] = write.pattern[i % write.pattern.size()];
      loaded(write.to).write(write.to.offset, content);
    });
  }

  void operator()(const Dispatch& dispatch) {
    if (!notes_->examiner.attempt([&] { examine(dispatch); }))
      obstacle_ = "one that it could not follow";
  }

 private:
  struct Copied {
    std::unique_ptr<foreign::Snapshot> snapshot;
    std::vector<bool> has_page;
  };

  Copied& copy_of(VkDeviceMemory memory) {
    if (!notes_->memories.contains(memory)) {
      foreign::cannot_follow(
          {}, "memory that the host cannot map",
          "It needs the Vulkan driver for CPUs: sudo apt-get install mesa-vulkan-drivers");
    }
    Copied& copied = copies_[memory];
    const std::size_t bytes = notes_->memories[memory].size();
    if (!copied.snapshot)
      copied = {std::make_unique<foreign::Snapshot>(bytes, notes_->examiner.inspects()),
                std::vector<bool>(ceil_div(bytes, kPageBytes))};
    return copied;
  }

  foreign::Snapshot& loaded(const Stretch& stretch) {
    Copied& copied = copy_of(stretch.memory);
    copied.snapshot->require_range(stretch.offset, stretch.bytes);
    for (std::size_t page = stretch.offset / kPageBytes;
         page * kPageBytes < stretch.offset + stretch.bytes; ++page) {
      if (copied.has_page[page]) continue;
      copied.has_page[page] = true;
      const std::span<std::byte> rest = notes_->memories[stretch.memory].subspan(page * kPageBytes);
      copied.snapshot->write(page * kPageBytes, rest.first(std::min(kPageBytes, rest.size())));
    }
    return *copied.snapshot;
  }

  void catch_up() {
    for (const auto& command : std::exchange(unplayed_, {})) command();
  }

  /// By the emulator's numbers for the bindings. One that the shader does not use has no memory.
  static std::vector<Stretch> buffers_of(const Dispatch& dispatch,
                                         const emulator::Compilation& code, std::size_t count) {
    std::vector<std::uint32_t> words(dispatch.pipeline->spirv.size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), dispatch.pipeline->spirv.data(),
                words.size() * sizeof(std::uint32_t));
    std::vector<Stretch> buffers(count);
    for (const auto& [slot, place] : spirv::binding_places(spirv::Module(words))) {
      if (place >= count || code.signature().parameters[place].is_unused) continue;
      const auto bound = dispatch.sets.find(slot.first);
      if (bound == dispatch.sets.end() || !bound->second.set ||
          !bound->second.set->buffers.contains(slot.second)) {
        const Parameter& parameter = code.signature().parameters[place];
        throw KernelError(
            Finding{.kind = FindingKind::bad_launch,
                    .place = parameter.place,
                    .title = fmt::format("no buffer is bound for `{}`", parameter.name),
                    .cure = fmt::format(
                        "Write one to binding {} of set {}, and bind the set before the dispatch.",
                        slot.second, slot.first)});
      }
      buffers[place] = bound->second.set->buffers.at(slot.second);
      const auto& offsets = bound->second.dynamic_offsets;
      if (offsets.contains(slot.second)) buffers[place].offset += offsets.at(slot.second);
    }
    return buffers;
  }

  static void add_push_constants(foreign::ForeignLaunch& launch, const spirv::Interface& shader,
                                 std::vector<std::byte> pushed) {
    pushed.resize(std::max<std::size_t>(pushed.size(), shader.push_bytes));
    for (const std::uint32_t offset : shader.push_offsets) {
      const Parameter& parameter = shader.signature.parameters[launch.arguments.size()];
      launch.arguments.emplace_back(
          foreign::number_in(std::span(pushed).subspan(offset), parameter));
    }
  }

  Extent groups_of(const Dispatch& dispatch) {
    const auto* counts = std::get_if<Stretch>(&dispatch.groups);
    if (counts == nullptr) return std::get<Extent>(dispatch.groups);
    catch_up();
    Extent groups;
    loaded(*counts).read(counts->offset, std::as_writable_bytes(std::span(&groups, 1)));
    return groups;
  }

  void examine(const Dispatch& dispatch) {
    if (!dispatch.pipeline) return;
    const Pipeline& pipeline = *dispatch.pipeline;
    std::string key = pipeline.entry + pipeline.spirv;
    for (const auto& [id, value] : pipeline.constants) key += fmt::format(" {}={}", id, value);
    foreign::ForeignLaunch launch{
        .code = notes_->examiner.compile(key, [&] { return source_of(pipeline); }),
        .subgroup_size = device_.subgroup_size};
    const spirv::Interface shader = launch.code->interface().value_or(spirv::Interface{});
    if (!obstacle_.empty())
      foreign::cannot_follow(shader.signature.place, "a dispatch that comes after " + obstacle_,
                             "Submit the two apart.");
    launch.shape = {groups_of(dispatch), shader.group_size(pipeline.constants)};
    if (launch.shape.groups.count() == 0) return;
    const std::vector<Stretch> buffers = buffers_of(dispatch, *launch.code, shader.bindings.size());
    for (const Stretch& each : buffers)
      launch.arguments.emplace_back(
          each.bytes == 0 ? Region{}
                          : Region{copy_of(each.memory).snapshot.get(), each.offset, each.bytes});
    add_push_constants(launch, shader, dispatch.pushed);
    const auto load = [this, buffers] {
      for (const Stretch& each : buffers) {
        if (each.bytes != 0) loaded(each);
      }
    };
    launch.load = [this, load] {
      catch_up();
      load();
    };
    notes_->examiner.examine(launch);
    // An estimate leaves memory as it was.
    if (notes_->examiner.inspects()) return;
    unplayed_.emplace_back([this, load, launch] {
      load();
      notes_->examiner.run(launch);
    });
  }

  Locked notes_;
  const DeviceNotes& device_;
  std::map<VkDeviceMemory, Copied> copies_;
  std::vector<std::function<void()>> unplayed_;
  /// After it, the snapshots are no longer what the device will hold.
  std::string obstacle_;
};

}  // namespace

void play(const DeviceNotes& device, const std::vector<const Command*>& commands) {
  Player player(device);
  for (const Command* command : commands) std::visit(player, *command);
}

}  // namespace lockstep::vk_layer
