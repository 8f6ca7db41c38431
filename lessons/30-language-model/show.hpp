#pragma once

// `lockstep demo 30`: GPT-2's real weights continue a prompt, a token at a time.

#include "checkpoint.hpp"
#include "course/demo.hpp"
#include "sampling.hpp"
#include "tokenizer.hpp"
#include "tuned_plans.hpp"

namespace lockstep::language_model {

class Show {
 public:
  explicit Show(DemoSettings& set)
      : folder_(set.folder("model", "GPT-2's files, as the Hugging Face hub serves them")),
        prompt_(set.text("prompt", "The best way to learn a new skill is", "the text to continue")),
        wanted_(set.whole("tokens", set.emulated() ? 20 : 40, 1, kMaxPositions,
                          "the most tokens to write")),
        sampling_{
            set.real("temperature", 0.8, 0, 10,
                     "how freely to choose, where 0 takes the likeliest token"),
            set.whole("top", 40, 1, 1'000'000, "how many of the likeliest tokens to choose among")},
        tuned_(set.choice("kernels", {"plain", "tuned"},
                          "the lesson's four kernels, or the tuned versions") == "tuned") {
    set.insist_on("model", fmt::format("this demo needs a model's folder. {}", kHowToGetOne));
    if (folder_.empty()) return;
    checkpoint_ = std::make_unique<Checkpoint>(folder_);
    const Dimensions size = checkpoint_->size();
    tokenizer_ = std::make_unique<Tokenizer>(folder_, size.vocabulary);
    // With no prompt, the model starts a new document.
    tokens_ = prompt_.empty() ? Tokens{tokenizer_->end_of_text()} : tokenizer_->encode(prompt_);
    if (tokens_.size() > size.positions) {
      throw InputError(fmt::format("the prompt has {}, and this model can read {}. Shorten it.",
                                   counted(tokens_.size(), "token"), with_commas(size.positions)));
    }
  }

  void run(Demo& demo) {
    const Dimensions size = checkpoint_->size();
    weights_ = checkpoint_->read(
        [&](std::size_t layers) { demo.progress("reading the weights", layers, size.layers); });
    const std::size_t prompt_tokens = tokens_.size();
    // The last token is chosen, and never read.
    const std::size_t positions = std::min(prompt_tokens + wanted_ - 1, size.positions);
    Problem problem({}, demo.seed());
    // Each row of the keys then starts a new line of a GPU's cache.
    model_ = place(problem, weights_, round_up(positions, 32));
    Plan buffers = demo.plan(problem);
    buffers.reset();

    for (std::size_t position = 0; position < prompt_tokens; ++position) {
      read_token(demo, buffers, position, position + 1 == prompt_tokens);
      demo.progress("reading the prompt", position + 1, prompt_tokens);
    }
    demo.write_npy("logits", {size.vocabulary}, logits_);
    const std::vector<double> seconds = write_text(demo, buffers, positions, problem.random);
    demo.write_txt("text", demo.outcome().text);
    demo.write_npy("tokens", {tokens_.size()}, tokens_);

    demo.figure("prompt_tokens", static_cast<double>(prompt_tokens));
    demo.figure("tokens", static_cast<double>(tokens_.size() - prompt_tokens));
    demo.say(fmt::format("A model of {} read {} and wrote {}.", counted(size.layers, "layer"),
                         counted(prompt_tokens, "token"),
                         with_commas(tokens_.size() - prompt_tokens)));
    if (tokens_.back() == tokenizer_->end_of_text()) {
      demo.say("It chose to end the text there.");
    } else if (tokens_.size() < prompt_tokens + wanted_) {
      demo.say(fmt::format("It stopped because it can read only {}.",
                           counted(size.positions, "position")));
    }
    report_speed(demo, seconds);
    report_estimate(demo, problem, tokens_.size() - 2);
  }

 private:
  /// The launches for the token at `position`.
  [[nodiscard]] Plan record(const Demo& demo, const Plan& buffers, std::size_t position,
                            bool predicts) const {
    Plan plan = tuned_ ? demo.tuned_sibling(buffers) : demo.sibling(buffers);
    const auto launch = [&](const Kernels& kernels) {
      forward(kernels, model_, position);
      if (predicts) predict(kernels, model_);
    };
    if (!tuned_) {
      launch(Kernels(plan));
    } else if (plan.device().kind == DeviceKind::cpu && plan.device().backend == Backend::opencl) {
      launch(CpuKernels(plan));
    } else {
      launch(GpuKernels(plan));
    }
    return plan;
  }

  /// Two embeddings go to the device, and the logits come back.
  void read_token(const Demo& demo, const Plan& buffers, std::size_t position, bool predicts) {
    demo.send(buffers, model_.stream, weights_.token_embedding(tokens_[position]));
    demo.send(buffers, model_.update, weights_.position_embedding(position));
    record(demo, buffers, position, predicts).run();
    if (!predicts) return;
    logits_ = demo.receive(buffers, model_.logits);
    if (std::ranges::all_of(logits_, [](float logit) { return std::isfinite(logit); })) return;
    throw InputError(
        fmt::format("at position {}, some logits are NaN or infinite. If that happens with "
                    "--solutions too, the weights are "
                    "damaged: download them again. If not, look in your kernels for an exp or a "
                    "tanh of a large number.",
                    position));
  }

  /// Streams the prompt and what follows it. Returns the seconds of each pass after the prompt's.
  std::vector<double> write_text(Demo& demo, const Plan& buffers, std::size_t positions,
                                 Random& random) {
    demo.stream(prompt_);
    std::string unshown;
    std::vector<double> seconds;
    tokens_.push_back(sampling_.choose(logits_, random));
    while (tokens_.back() != tokenizer_->end_of_text()) {
      unshown += tokenizer_->decode(tokens_.back());
      demo.stream(take_whole_characters(unshown));
      if (tokens_.size() > positions) break;
      const Stopwatch stopwatch;
      read_token(demo, buffers, tokens_.size() - 1, true);
      tokens_.push_back(sampling_.choose(logits_, random));
      seconds.push_back(stopwatch.seconds());
    }
    demo.stream(valid_utf8(unshown));
    return seconds;
  }

  /// What `project` reads for each token.
  [[nodiscard]] double weight_bytes() const {
    std::size_t halves = weights_.tokens.halves.size();
    for (const LayerWeights& layer : weights_.layers) {
      for (const LinearWeights* linear :
           {&layer.to_qkv, &layer.from_heads, &layer.widen, &layer.narrow})
        halves += linear->halves.size();
    }
    return static_cast<double>(halves * sizeof(std::uint16_t));
  }

  void report_speed(Demo& demo, const std::vector<double>& seconds) const {
    if (seconds.empty()) return;
    const double rate =
        static_cast<double>(seconds.size()) / std::accumulate(seconds.begin(), seconds.end(), 0.0);
    demo.figure("tokens_per_second", rate);
    demo.say(
        fmt::format("That was {:.1f} tokens a second{}. Each token reads {:.3g} MB of weights, "
                    "which makes {:.3g} GB a second.",
                    rate, demo.outcome().emulated ? " on the emulator" : "", weight_bytes() / 1e6,
                    weight_bytes() * rate / 1e9));
    Series times{.name = "one token"};
    for (std::size_t pass = 0; pass < seconds.size(); ++pass) {
      times.x.push_back(static_cast<double>(tokens_.size() - 1 - seconds.size() + pass));
      times.y.push_back(1000 * seconds[pass]);
    }
    demo.write_svg("time", {.title = "The time for each token, as the cache grows",
                            .x = {"position"},
                            .y = {.label = "milliseconds", .low = 0},
                            .series = {times}});
  }

  void report_estimate(Demo& demo, const Problem& problem, std::size_t position) const {
    const std::optional<Estimate> estimate = demo.estimate(
        problem, [&](const Plan& buffers) { return record(demo, buffers, position, true); });
    if (!estimate) {
      demo.say("Each kernel's share on a card is not estimated, since that needs the emulator.");
      return;
    }
    std::vector<std::vector<std::string>> rows{
        {"kernel", "launches", "estimated time", "share", "bound"}};
    for (const LaunchEstimate& kernel : estimate->by_kernel()) {
      const double share = kernel.seconds / estimate->seconds();
      rows.push_back({kernel.kernel, with_commas(kernel.count), about(kernel.seconds),
                      fmt::format("{:.0f}%", 100 * share), kernel.bound});
      demo.figure("estimated_share_" + kernel.kernel, share);
    }
    demo.tabulate(std::move(rows));
    demo.figure("estimated_seconds", estimate->seconds());
    demo.say(
        fmt::format("On {}, the kernels for the token at position {} would take {}. That is an "
                    "estimate, and it takes any "
                    "matrix that fits in the card's L2 cache to be there already. Reading all the "
                    "weights from its memory takes {}.",
                    estimate->card_in_words(), position, about(estimate->seconds()),
                    about(weight_bytes() / estimate->peak_bandwidth)));
  }

  fs::path folder_;
  std::string prompt_;
  std::size_t wanted_;
  Sampling sampling_;
  bool tuned_;
  /// These are null only while the settings are being listed.
  std::unique_ptr<Checkpoint> checkpoint_;
  std::unique_ptr<Tokenizer> tokenizer_;
  Weights weights_;
  Model model_;
  Tokens tokens_;
  std::vector<float> logits_;
};

}  // namespace lockstep::language_model
