#include "../lessons/20-path-integral/exact.hpp"
#include "../lessons/20-path-integral/statistics.hpp"
#include "../lessons/21-genetic-algorithm/convergence.hpp"
#include "backends/isolated/isolated.hpp"
#include "check/checker.hpp"
#include "check/mistakes.hpp"
#include "helpers.hpp"
#include "timing/trial.hpp"

namespace lockstep::test::projects {

namespace paths = path_integral;
using Sample = std::vector<double>;

double skewness(const Sample& sample) {
  const paths::Estimate all(sample);
  double sum = 0;
  for (const double x : sample) sum += std::pow((x - all.mean) / all.scatter, 3);
  return sum / static_cast<double>(sample.size());
}

paths::Estimate checked_run(std::uint32_t seed, paths::Fault fault = paths::Fault::none) {
  return paths::Estimate(
      simulate({}, paths::kCheckedSchedule, {{seed, 0}}, paths::kCheckedChains, fault));
}

TEST_CASE("the transfer matrix agrees with the formula, and with the continuum", "[projects]") {
  CHECK(std::abs(paths::harmonic_mean_square({}) - 0.48507125) < 1e-8);
  // The usual lattice, and the corners of what the demo allows.
  for (const paths::Oscillator& system :
       {paths::Oscillator{}, {100, 0.02F}, {256, 0.02F}, {2, 1}, {2, 2}, {254, 2}}) {
    CHECK(std::abs(paths::ExactDensity(system).mean_square() - harmonic_mean_square(system)) <
          1e-6);
  }
  // Integrating Schroedinger's equation gives 0.2571 for the ground state of x^2 / 2 + x^4.
  CHECK(std::abs(paths::exact_mean_square({256, 0.02F, 1}) - 0.2571) < 1e-4);
}

TEST_CASE("right chains scatter as the path integral's check assumes", "[projects]") {
  const paths::Oscillator system{.coupling = GENERATE(0.0F, 1.0F)};
  const double exact = exact_mean_square(system);
  constexpr std::uint32_t kSeeds = 12;
  Sample pool;
  double squared_errors = 0;
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    const Sample chains =
        simulate(system, paths::kCheckedSchedule, {{seed, 1}}, paths::kCheckedChains);
    squared_errors += std::pow(paths::Estimate(chains).errors_from(exact), 2);
    pool.insert(pool.end(), chains.begin(), chains.end());
  }
  // Honest error bars make this chi-squared with 12 degrees of freedom: these are its 1% points.
  CHECK(squared_errors > 3.57);
  CHECK(squared_errors < 26.2);
  const paths::Estimate all(pool);
  CHECK(all.errors_from(exact) < 3);
  CHECK(std::abs(skewness(pool)) < 0.4);

  // The tail, from checks made of chains drawn from the pool. Student's t expects 21 past 4.
  Random random(1);
  Sample drawn(paths::kCheckedChains);
  int past_four = 0;
  int failures = 0;
  for (int check = 0; check < 200'000; ++check) {
    for (double& chain : drawn) chain = pool[((random.bits() >> 32U) * pool.size()) >> 32U];
    const double errors = paths::Estimate(drawn).errors_from(all.mean);
    past_four += errors > 4 ? 1 : 0;
    failures += errors > paths::kMostApart ? 1 : 0;
  }
  CHECK(past_four > 5);
  CHECK(past_four < 45);
  CHECK(failures == 0);
}

TEST_CASE("the statistics alone catch wrong simulations", "[projects]") {
  using enum paths::Fault;
  const paths::Estimate cpu = checked_run(1);
  const auto verdict = [&](paths::Fault fault) {
    return objection(checked_run(2, fault), cpu, paths::harmonic_mean_square({})).value_or("pass");
  };
  CHECK(verdict(none) == "pass");
  for (const paths::Fault fault : {one_link, links_not_halved, one_word, all_at_once, no_thread}) {
    CHECK_SAYS(verdict(fault), "the paths have the wrong distribution");
  }
  CHECK_SAYS(verdict(no_chain), "streams are correlated");
  CHECK_SAYS(objection(paths::Estimate({1, NAN}), cpu, 1).value_or(""), "NaN");
  CHECK_SAYS(disagreement(cpu, checked_run(2, all_at_once), "float").value_or(""),
             "but float gives");
}

TEST_CASE("the harmonic step fails wrong sweeps without the replay's help", "[projects]") {
  const Catalogue catalogue;
  const Lesson& lesson = catalogue.find("path-integral");
  Checker checker(Backend::vulkan, {.timeout_seconds = 120}, open_isolated);
  int tried = 0;
  for (const Mistake& mistake : listed_mistakes(lesson, Backend::vulkan)) {
    if (!mistake.files.contains("metropolis.comp") || mistake.expected != "wrong-result") continue;
    INFO(mistake.name);
    const Sandbox sandbox;
    fs::copy(lesson.solutions / "measure.comp", sandbox.path());
    sandbox.write("metropolis.comp", mistake.files.at("metropolis.comp"));
    const Verdict verdict = checker.check(
        lesson, {.folder = sandbox.path(), .seed = 1, .wants_step = [&](std::size_t step) {
                   return lesson.steps[step].title == "the harmonic oscillator";
                 }});
    CHECK(verdict.status() == Status::fail);
    CHECK_SAYS(verdict.worst().reason,
               contains(mistake.name, "all the chains") ? "correlated" : "standard errors");
    ++tried;
  }
  CHECK(tried >= 6);
}

Sample mean_costs(std::uint64_t seed, genetic::Fault fault = genetic::Fault::none) {
  Random random(seed);
  genetic::Population population(random, genetic::kCheckedIndividuals, genetic::kCheckedGenes);
  return evolve(population, {}, genetic::kCheckedGenerations, fault).mean;
}

TEST_CASE("right evolutions scatter as the check assumes, and wrong ones stray", "[projects]") {
  std::vector<Sample> runs(32);
  for (std::size_t seed = 0; seed < runs.size(); ++seed) runs[seed] = mean_costs(seed);
  for (const Sample& run : runs) {
    CHECK(run.back() < 1e-4);
    CHECK(!genetic::stray(run, runs.front(), genetic::kCheckedIndividuals));
  }
  for (std::size_t generation = 0; generation <= genetic::kCheckedGenerations; ++generation) {
    Sample logarithms;
    for (const Sample& run : runs) logarithms.push_back(std::log(run[generation]));
    const paths::Estimate all(logarithms);
    // 32 runs give a standard deviation to within 13%.
    CHECK(all.scatter < 1.25 * genetic::kScatter);
    for (const double each : logarithms) CHECK(std::abs(each - all.mean) < 4 * genetic::kScatter);
  }

  using enum genetic::Fault;
  for (const genetic::Fault fault :
       {highest_wins, first_always_wins, one_coin, rate_reversed, one_draw}) {
    CHECK_SAYS(genetic::stray(mean_costs(0, fault), runs.front(), genetic::kCheckedIndividuals)
                   .value_or("pass"),
               "stay within a factor of 2");
  }
}

Words demo(const char* lesson, const Sandbox& sandbox, const Words& settings) {
  Words words{"demo",
              lesson,
              "--solutions",
              "--backend",
              "vulkan",
              "--timeout",
              "120",
              "--seed",
              "1",
              "--out",
              (sandbox.path() / "out").string()};
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  return words;
}

/// The rows of a CSV file of numbers, without its heading.
std::vector<Sample> rows_of(const fs::path& file) {
  std::vector<Sample> rows;
  const Words lines = split(trim(read_text(file)), '\n');
  for (std::size_t line = 1; line < lines.size(); ++line) {
    Sample& row = rows.emplace_back();
    for (const std::string& cell : split(lines[line], ',')) row.push_back(std::stod(cell));
  }
  return rows;
}

TEST_CASE("the path integral's demo finds the exact density in both precisions", "[projects]") {
  const Sandbox sandbox;
  // This warm-up takes more than one launch.
  const nlohmann::json figures =
      lockstep_json(demo("20", sandbox, {"chains=64", "sites=30", "coupling=1", "warm_up=1100"}))
          .at("figures");
  for (const std::string name : {"float", "double"}) {
    const double error = figures.at(name + "_error");
    CHECK(error < 0.002);
    CHECK(std::abs(figures.at(name + "_mean").get<double>() - figures.at("exact").get<double>()) <
          4 * error);
  }
  const std::vector<Sample> rows = rows_of(sandbox.path() / "out" / "density.csv");
  REQUIRE(rows.size() == 64);
  CHECK(rows[32][1] > 0.7);
  for (const Sample& row : rows) {
    CHECK(std::abs(row.at(2) - row.at(1)) < 0.025);
    CHECK(std::abs(row.at(3) - row.at(1)) < 0.025);
  }
}

TEST_CASE("the genetic algorithm's demo converges, and writes the individual that it reports",
          "[projects]") {
  const Sandbox sandbox;
  const double best =
      lockstep_json(demo("21", sandbox, {"individuals=501", "genes=8", "generations=101"}))
          .at("figures")
          .at("best");
  CHECK(best < 1e-4);
  CHECK(rows_of(sandbox.path() / "out" / "fitness.csv").size() == 102);
  double cost = 0;
  for (const Sample& gene : rows_of(sandbox.path() / "out" / "fittest.csv"))
    cost += gene[0] * gene[0];
  CHECK(std::abs(cost - best) <= 1e-4 * best);
}

TEST_CASE("the projects' demos refuse settings that cannot work", "[projects]") {
  const Sandbox sandbox;
  const auto refusal = [&](const char* lesson, const Words& settings) {
    const CommandResult result = lockstep(demo(lesson, sandbox, settings));
    CHECK(result.exit_code == 2);
    return result.errors;
  };
  CHECK_SAYS(refusal("20", {"sites=63"}), "must be even");
  CHECK_SAYS(refusal("20", {"sites=2"}), "at least 2");
  CHECK_SAYS(refusal("20", {"chains=65535", "measurements=10000"}), "below 2^32");
  CHECK_SAYS(refusal("21", {"individuals=1000000", "genes=34"}), "128 MiB");
}

TEST_CASE("the projects' versions for a GPU are right at the far ends of their knobs",
          "[projects]") {
  const Catalogue catalogue;
  // With so few groups, each thread takes several samples or rows.
  const std::map<std::string, Settings> turned{{"21", {{"group_size", 256}}},
                                               {"22", {{"groups", 128}}},
                                               {"23", {{"halo", 8}, {"thread_rows", 8}}},
                                               {"24", {{"groups", 128}}}};
  for (const Backend backend : kBackends) {
    KernelCache cache(open_isolated(backend, {.selector = "emulator"}));
    for (const auto& [number, settings] : turned) {
      const Lesson& lesson = catalogue.find(number);
      const Step& step = *std::ranges::find_if(
          lesson.steps, [](const Step& each) { return each.approaches.size() > 1; });
      const Approach& approach = step.approaches[1];
      REQUIRE(approach.target == Approach::Target::gpu);
      const Trial trial = try_once(cache, step, {&approach, lesson.solutions / "tuned", settings},
                                   step.large.front());
      INFO(lesson.folder << " in " << words(backend).title << ": "
                         << (trial.fault ? trial.fault->detail : ""));
      CHECK_FALSE(trial.fault);
    }
  }
}

TEST_CASE("the projects' versions for a GPU are estimated to beat the solutions", "[projects]") {
  const auto seconds = [](Words arguments, const char* version) {
    arguments.insert(arguments.begin(), {"profile", version, "--gpu", "rtx-3060"});
    return lockstep_json(arguments).at("seconds").get<double>();
  };
  for (const Words& which :
       {Words{"20", "--step", "2", "--size", "262144"}, Words{"21"}, Words{"22", "--size", "20000"},
        Words{"23", "--step", "3", "--size", "262144"}, Words{"24", "--size", "10000"}}) {
    INFO(which.front());
    CHECK(1.1 * seconds(which, "--tuned") < seconds(which, "--solutions"));
  }
}

}  // namespace lockstep::test::projects
