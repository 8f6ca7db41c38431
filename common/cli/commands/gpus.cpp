#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "report/profile.hpp"

namespace lockstep::cli {

ExitCode run_gpus(const Options& options, const std::string& choice) {
  Context context(options);
  if (!choice.empty()) {
    const std::string name = lasting_name_of(choice);
    context.workspace().progress().update([&](Progress& progress) { progress.card = name; });
  }
  std::vector<model::Card> cards = model::built_in_cards();
  const std::vector<std::string> wanted = context.cards();
  for (const std::string& name : wanted) {
    if (std::ranges::count(cards, name, &model::Card::name) == 0)
      cards.push_back(model::load_card(name));
  }
  const std::string chosen = model::load_card(wanted.front()).name;
  print(options.json ? cards_json(cards, chosen) : render_cards(cards, chosen, context.style));
  return kPassed;
}

}  // namespace lockstep::cli
