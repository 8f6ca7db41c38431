#include "model/card.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace lockstep::model {
namespace {

constexpr int kCardFormat = 1;
constexpr int kMaxCardDepth = 8;
constexpr double kKibi = 1024;

/// One number in a card's file.
struct Figure {
  std::string key;
  double least;
  double most;
  std::function<void(Card&, double)> store;
};

const std::vector<Figure>& figures() {
  const auto times = [](double unit, double Card::* member) {
    return [=](Card& card, double value) { card.*member = unit * value; };
  };
  const auto limit = []<class T>(double unit, T CardLimits::* member) {
    return [=](Card& card, double value) {
      card.limits.*member = static_cast<T>(std::llround(unit * value));
    };
  };
  static const std::vector<Figure> all{
      {"capability", 5, 99, limit(10, &CardLimits::capability)},
      {"multiprocessors", 1, 4096, times(1, &Card::multiprocessors)},
      {"clock_mhz", 100, 10'000, times(1e6, &Card::clock_hz)},
      {"resident_threads", 1024, 8192, limit(1, &CardLimits::resident_threads)},
      {"resident_groups", 1, 128, limit(1, &CardLimits::resident_groups)},
      {"resident_registers", 32768, 1 << 20, limit(1, &CardLimits::resident_registers)},
      {"resident_shared_kib", 48, 1024, limit(kKibi, &CardLimits::resident_shared_bytes)},
      {"group_shared_kib", 48, 1024, limit(kKibi, &CardLimits::shared_bytes_on_request)},
      {"reserved_shared_kib", 0, 16, times(kKibi, &Card::reserved_shared_bytes)},
      {"f32_lanes", 16, 128, times(1, &Card::f32_lanes)},
      {"f64_lanes", 1, 128, times(1, &Card::f64_lanes)},
      {"integer_lanes", 16, 128, times(1, &Card::integer_lanes)},
      {"special_lanes", 1, 128, times(1, &Card::special_lanes)},
      {"tensor_lanes", 16, 8192, times(1, &Card::tensor_lanes)},
      {"multiply_add_slots", 1, 4, times(1, &Card::multiply_add_slots)},
      {"f64_latency", 1, 1000, times(1, &Card::f64_latency)},
      {"l1_kib", 48, 2048, times(kKibi, &Card::l1_bytes)},
      {"l1_latency", 1, 1000, times(1, &Card::l1_latency)},
      {"shared_latency", 1, 1000, times(1, &Card::shared_latency)},
      {"pass_cycles", 0.25, 16, times(1, &Card::pass_cycles)},
      {"load_cycles", 0.25, 16, times(1, &Card::load_cycles)},
      {"l2_mib", 0.1, 4096, times(kKibi * kKibi, &Card::l2_bytes)},
      {"l2_latency", 1, 10'000, times(1, &Card::l2_latency)},
      {"l2_read_gbs", 1, 1e6, times(1e9, &Card::l2_read_rate)},
      {"l2_write_gbs", 1, 1e6, times(1e9, &Card::l2_write_rate)},
      {"partial_write_cost", 1, 32, times(1, &Card::partial_write_cost)},
      {"atomic_cycles", 0.1, 1000, times(1, &Card::atomic_cycles)},
      {"memory_gib", 0.25, 4096, limit(kKibi * kKibi * kKibi, &CardLimits::memory_bytes)},
      {"memory_latency", 1, 10'000, times(1, &Card::memory_latency)},
      {"memory_read_gbs", 1, 1e6, times(1e9, &Card::memory_read_rate)},
      {"memory_copy_gbs", 1, 1e6, times(1e9, &Card::memory_copy_rate)},
      {"memory_write_gbs", 1, 1e6, times(1e9, &Card::memory_write_rate)},
      {"transfer_gbs", 0.1, 1e4, times(1e9, &Card::transfer_rate)},
      {"turnover_ns", 1, 1e5, times(1e-9, &Card::turnover_seconds)},
      {"launch_us", 0.01, 1000, times(1e-6, &Card::launch_seconds)}};
  return all;
}

fs::path cards_folder() { return share_folder() / "cards"; }

std::vector<std::string> card_names() {
  std::vector<std::string> names;
  for (const fs::path& file : sorted_entries(cards_folder())) {
    if (file.extension() == ".toml") names.push_back(file.stem());
  }
  return names;
}

std::string guess_at(const std::string& word, const std::vector<std::string>& known) {
  const std::string guess = closest(word, known);
  return guess.empty() ? "" : fmt::format(" Did you mean {}?", guess);
}

/// `folder` is where a relative path starts. Returns an empty path if there is no such card.
fs::path card_file(const std::string& name, const fs::path& folder) {
  const auto squeezed = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '-' || c == '_' || c == ' '; });
    return lowercase(text);
  };
  for (const std::string& known : card_names()) {
    if (squeezed(known) == squeezed(name)) return cards_folder() / (known + ".toml");
  }
  std::error_code unreadable;
  return !name.empty() && fs::exists(folder / name, unreadable) ? folder / name : fs::path();
}

std::string no_such_card(const std::string& name) {
  return fmt::format("there is no card or file called \"{}\".{} `lockstep gpus` lists the cards.",
                     name, guess_at(lowercase(name), card_names()));
}

/// Reads one file, and those that it is like.
class CardReader {
 public:
  Card read(const fs::path& file) {
    add(file, 0);
    card_.name = file.stem();
    card_.file = file;
    if (card_.title.empty()) card_.title = card_.name;
    for (const Figure& figure : figures()) {
      if (given_.contains(figure.key)) continue;
      throw InputError(
          fmt::format("{}:1: the card has no `{}`. Add it, or take what is missing from another "
                      "card with a line such as: like = \"a100-80gb\"",
                      display_path(file), figure.key));
    }
    return card_;
  }

 private:
  [[noreturn]] static void refuse(const fs::path& file, const toml::source_region& where,
                                  const std::string& why) {
    throw InputError(fmt::format("{}:{}: {}", display_path(file), where.begin.line, why));
  }

  void add(const fs::path& file, int depth) {
    toml::table table;
    try {
      table = toml::parse(read_text(file));
    } catch (const toml::parse_error& error) {
      refuse(file, error.source(),
             fmt::format("{}. Write each figure as `name = 16`.", error.description()));
    }
    if (const toml::node* like = table.get("like")) {
      const std::string name = like->value_or(std::string());
      const fs::path other = card_file(name, file.parent_path());
      if (other.empty()) refuse(file, like->source(), no_such_card(name));
      if (depth == kMaxCardDepth)
        refuse(file, like->source(), "the cards are like each other in a circle.");
      add(other, depth + 1);
      card_.title.clear();
    }
    for (const auto& [key, value] : table) {
      if (key != "like") add_value(file, std::string(key.str()), value);
    }
  }

  void add_value(const fs::path& file, const std::string& key, const toml::node& value) {
    if (key == "format") {
      if (value.value<int>() == kCardFormat) return;
      refuse(file, value.source(),
             fmt::format("this Lockstep reads cards of format {}. Update it to read this one.",
                         kCardFormat));
    }
    if (key == "title") {
      if (!value.is_string()) refuse(file, value.source(), "`title` is text in quotation marks.");
      card_.title = value.value_or(std::string());
      return;
    }
    const auto figure = std::ranges::find(figures(), key, &Figure::key);
    if (figure == figures().end()) {
      std::vector<std::string> keys{"title", "like", "format"};
      for (const Figure& each : figures()) keys.push_back(each.key);
      refuse(file, value.source(),
             fmt::format("a card has no `{}`.{} docs/profiling.md lists its figures.", key,
                         guess_at(lowercase(key), keys)));
    }
    const double number = value.is_number() ? value.value_or(-1.0) : -1;
    if (std::isnan(number) || number < figure->least || number > figure->most) {
      refuse(file, value.source(),
             fmt::format("`{}` is a number from {} to {}.", key, figure->least, figure->most));
    }
    figure->store(card_, number);
    given_.insert(key);
  }

  Card card_;
  std::set<std::string> given_;
};

}  // namespace

Card load_card(const std::string& name_or_file) {
  const fs::path file = card_file(name_or_file, {});
  if (file.empty()) throw InputError(no_such_card(name_or_file));
  return CardReader().read(file);
}

std::vector<Card> built_in_cards() {
  std::vector<Card> cards;
  for (const std::string& name : card_names()) cards.push_back(load_card(name));
  return cards;
}

}  // namespace lockstep::model
