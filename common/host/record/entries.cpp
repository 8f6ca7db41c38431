#include "host/record/entries.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "findings/serialisation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace lockstep::record {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, line, callers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, name, queues)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Queue, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, bytes, on_host, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mapped, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Release, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, name, specialised, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Access, memory, offset, bytes, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command, queue, work, name, accesses, after, origin,
                                   accesses_are_bounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Submit, queue, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Wait, commands, limited, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Touch, command, writes, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Times, command, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Opened, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, finding, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exchange, sent_bytes)

namespace {

template <std::size_t Index = 0>
Entry entry_of(std::size_t type, const nlohmann::json& fields) {
  if constexpr (Index < std::variant_size_v<Entry>) {
    return type == Index ? Entry(fields.get<std::variant_alternative_t<Index, Entry>>())
                         : entry_of<Index + 1>(type, fields);
  } else {
    throw InputError("an entry is of no known type");
  }
}

/// Says whether each entry names only what earlier ones have made.
class Numbering {
 public:
  bool operator()(const Queue& /*queue*/) { return ++queues_ <= kMaxCommands; }
  bool operator()(const Memory& /*memory*/) { return ++memories_ <= kMaxCommands; }
  bool operator()(const Mapped& entry) const { return is_among(entry.memory, memories_); }
  bool operator()(const Release& entry) const { return is_among(entry.memory, memories_); }
  bool operator()(const Submit& entry) const { return is_among(entry.queue, queues_); }
  bool operator()(const Wait& entry) const { return are_commands(entry.commands); }
  bool operator()(const Touch& entry) const { return is_among(entry.command, commands_); }
  bool operator()(const Times& entry) const { return is_among(entry.command, commands_); }
  bool operator()(const Fault& entry) const {
    return entry.finding.kind <= FindingKind::same_value_write;
  }
  bool operator()(const Command& entry) {
    const auto is_known = [&](const Access& access) { return access.memory <= memories_; };
    return is_among(entry.queue, queues_) && entry.work <= Work::fill &&
           entry.accesses.size() <= kMaxAccesses && std::ranges::all_of(entry.accesses, is_known) &&
           are_commands(entry.after) && ++commands_ <= kMaxCommands;
  }
  bool operator()(const auto& /*names_nothing*/) const { return true; }

 private:
  static constexpr std::size_t kMaxAccesses = 256;

  static bool is_among(Id id, std::size_t count) { return id >= 1 && id <= count; }
  [[nodiscard]] bool are_commands(const std::vector<Id>& ids) const {
    return std::ranges::all_of(ids, [&](Id id) { return is_among(id, commands_); });
  }

  std::size_t queues_ = 0;
  std::size_t memories_ = 0;
  std::size_t commands_ = 0;
};

}  // namespace

std::string encode(const Entry& entry) {
  nlohmann::json line =
      std::visit([](const auto& fields) { return nlohmann::json(fields); }, entry);
  line["format"] = 1;
  line["type"] = entry.index();
  return line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::vector<Entry> decode(std::string_view lines) {
  std::vector<Entry> entries;
  Numbering numbering;
  for (std::size_t end = lines.find('\n'); end != std::string_view::npos; end = lines.find('\n')) {
    try {
      const nlohmann::json line = nlohmann::json::parse(lines.substr(0, end));
      entries.push_back(entry_of(line.at("type").get<std::size_t>(), line));
    } catch (const nlohmann::json::exception&) {
      throw InputError("a line is not an entry");
    }
    if (!std::visit(numbering, entries.back())) {
      throw InputError("an entry names something that does not exist, or there are more than " +
                       counted(kMaxCommands, "command"));
    }
    lines.remove_prefix(end + 1);
  }
  return entries;
}

}  // namespace lockstep::record
