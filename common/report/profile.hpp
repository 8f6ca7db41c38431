#pragma once

#include "launch/kernel_run.hpp"
#include "model/card.hpp"
#include "report/style.hpp"

// What `lockstep profile` and `lockstep gpus` print.

namespace lockstep {

std::string render_profile(const KernelRun& run, const Style& style);
/// One page that works offline, with the source as a heat map, a memory chart and the roofline.
std::string profile_html(const KernelRun& run);
/// `is_single` says that it is one launch of a kernel file, and so lists no launches.
std::string profile_json(const KernelRun& run, bool is_single);

std::string render_cards(const std::vector<model::Card>& cards, const std::string& chosen,
                         const Style& style);
std::string cards_json(const std::vector<model::Card>& cards, const std::string& chosen);

/// A launch's place under a card's roof.
struct RooflinePoint {
  RooflinePoint(const Estimate& card, const LaunchEstimate& launch);

  /// Floating-point operations, and the card's peak rate for the type that most of them have.
  double operations = 0;
  double peak = 0;
  bool is_double = false;
  /// To and from the card's memory.
  double bytes = 0;
  /// The operations a second that it reaches, and the most that its operations a byte allow.
  double reached = 0;
  double roof = 0;
};

/// One level of memory, and what went through it.
struct Traffic {
  std::string level;
  double read = 0;
  double written = 0;
  /// The share of the time for which it is busy.
  double busy = 0;
  std::string note;
};

/// From the threads outwards. Shared memory is left out if it is not used.
std::vector<Traffic> traffic_of(const LaunchEstimate& launch, Backend backend);

std::string occupancy_in_words(const LaunchEstimate& launch, Backend backend);
std::string roofline_in_words(const Estimate& card, const LaunchEstimate& launch);
/// Empty if there is no change to suggest.
std::string change_in_words(const LaunchEstimate& launch);
std::string percent(double share);

}  // namespace lockstep
