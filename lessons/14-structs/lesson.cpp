#include "course/lesson.hpp"

#include <cstring>

#include "plan.hpp"

namespace lockstep::structs {

constexpr std::size_t kTile = std::size_t{kGroupSize} * kItems;

/// Where a kernel looks for the fields of particle i, counted in floats from i * stride.
struct Layout {
  std::size_t stride;
  /// The first component of the velocity, and the distance from one component to the next.
  std::size_t velocity;
  std::size_t component;
  std::size_t mass;
};

/// The kinetic energies that a kernel finds if it reads `memory` with this layout.
std::vector<double> energies(const std::vector<float>& memory, std::size_t n,
                             const Layout& layout) {
  std::vector<double> energy(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t first = i * layout.stride;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double speed = memory.at(first + layout.velocity + (axis * layout.component));
      energy[i] += 0.5 * memory.at(first + layout.mass) * speed * speed;
    }
  }
  return energy;
}

/// No terms cancel, so the error is relative to the result. Six roundings would do for plain
/// products; the rest leaves room for squaring a length() or using pow(), at up to 16 ulp.
Expectation& expect_energies(Problem& problem, Array<float> energy, std::vector<double> reference) {
  std::vector<double> bounds(reference.size());
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    bounds[i] = rounding_bound<float>(24, reference[i]);
  }
  // Three components and a mass are read, and one energy is written.
  problem.bytes_moved = 5.0 * sizeof(float) * static_cast<double>(energy.size);
  return problem.expect(energy, std::move(reference), std::move(bounds));
}

/// Step 1: the kinetic energy of each particle, from an array of structs.
struct ArrayOfStructs {
  std::size_t n;
  Array<Particle> particles;
  Array<float> energy;

  explicit ArrayOfStructs(Problem& problem) : n(problem.size.x) {
    // With spare particles, a struct that is too large gives a wrong answer that shows its layout,
    // where it would otherwise only run off the end.
    std::vector<Particle> pool(n + (problem.is_small() ? n : 0));
    // The padding gets numbers too: nothing promises that it holds zeros.
    const Layout host{.stride = 8, .velocity = 3, .component = 1, .mass = 6};
    const auto memory = problem.random.uniform<float>(pool.size() * host.stride, 1, 10);
    std::memcpy(pool.data(), memory.data(), pool.size() * sizeof(Particle));
    particles = problem.input("particles", pool);
    energy = problem.output<float>("energy", n);

    Expectation& expectation = expect_energies(problem, energy, energies(memory, n, host));
    if (!problem.is_small()) return;
    const auto suspect = [&](const Layout& layout, std::string_view cause) {
      expectation.suspect(
          energies(memory, n, layout),
          fmt::format("Your struct is {} bytes long, with `velocity` at byte {} and `mass` at byte "
                      "{}. The host's is 32 bytes long, with them at 12 and 24. {}",
                      layout.stride * sizeof(float), layout.velocity * sizeof(float),
                      layout.mass * sizeof(float), cause));
    };
    constexpr std::string_view kAligned =
        "Your 3-vectors must start at a multiple of 16 bytes, which leaves a gap after `position`. "
        "Use arrays of three floats.";
    suspect({.stride = 8, .velocity = 4, .component = 1, .mass = 7}, kAligned);
    suspect({.stride = 12, .velocity = 4, .component = 1, .mass = 7}, kAligned);
    suspect({.stride = 12, .velocity = 4, .component = 1, .mass = 8},
            "Each of your vectors takes 16 bytes, the room of four floats, where the host's take "
            "12. Use arrays of three floats.");
    suspect({.stride = 7, .velocity = 3, .component = 1, .mass = 6},
            "Its last 4 bytes are padding, so only particle 0 is where you look for "
            "it. Add a float to stand for the padding.");
  }
};

/// Step 2: the same, from one buffer that holds a row for each of the seven fields.
struct StructOfArrays {
  static constexpr std::size_t kFields = 7;

  std::size_t n;
  /// Rows start at multiples of 128 bytes, so that a warp's 32 floats fill whole sectors.
  std::size_t pitch;
  Array<float> fields;
  Array<float> energy;

  explicit StructOfArrays(Problem& problem) : n(problem.size.x), pitch(round_up(n, 32)) {
    const auto memory = problem.random.uniform<float>(kFields * pitch, 1, 10);
    fields = problem.input("fields", memory);
    energy = problem.output<float>("energy", n);

    const auto rows_of = [](std::size_t length) {
      return Layout{.stride = 1, .velocity = 3 * length, .component = length, .mass = 6 * length};
    };
    Expectation& expectation =
        expect_energies(problem, energy, energies(memory, n, rows_of(pitch)));
    if (!problem.is_small()) return;
    expectation
        .suspect(energies(memory, n, rows_of(n)),
                 "You have taken the rows to be `n` floats apart. Each is padded, and they are "
                 "`pitch` floats apart.")
        .suspect(energies(memory, n, {.stride = kFields, .velocity = 3, .component = 1, .mass = 6}),
                 "You have read seven neighbouring floats as one particle, as in an array of "
                 "structs. Here field f of particle i is fields[f * pitch + i].");
  }
};

/// Counted in bytes, so that leaving most of a warp idle does not pass for coalescing.
Goal::Outcome uses_whole_sectors(const Inspection& inspection) {
  std::uint64_t used = 0;
  std::uint64_t moved = 0;
  for (const Operation operation : {Operation::read, Operation::write}) {
    used += inspection.bytes(Space::global, operation);
    moved += kSectorBytes * inspection.total(&SiteCost::cost, Space::global, operation);
  }
  const std::uint64_t percent = 100 * used / std::max<std::uint64_t>(moved, 1);
  return {percent >= 90, fmt::format("requests use {}% of the bytes in their sectors", percent)};
}

/// Step 3: the sum of each row, where row r is values[offsets[r]] up to values[offsets[r + 1]].
struct RaggedRows {
  std::size_t rows;
  Array<float> values;
  Array<std::uint32_t> offsets;
  Array<float> sums;

  explicit RaggedRows(Problem& problem) : rows(problem.size.x) {
    auto lengths = problem.random.uniform<std::uint32_t>(rows, 0, 12);
    // Whatever the seed, there is an empty row, and a last one that is longer than a group.
    lengths[rows / 2] = 0;
    lengths.back() = 150;

    std::vector<float> packed;
    std::vector<std::uint32_t> starts{0};
    std::vector<float> answer(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::uint32_t k = 0; k < lengths[row]; ++k) {
        // Small numbers of quarters add up exactly in any order.
        packed.push_back(0.25F * static_cast<float>(problem.random.between(1, 40)));
        answer[row] += packed.back();
      }
      starts.push_back(u32(packed.size()));
    }
    // As with the particles, spare room turns a read past the last row into a telling answer.
    if (problem.is_small()) packed.resize(2 * packed.size(), 1);
    values = problem.input("values", packed);
    offsets = problem.input("offsets", starts);
    sums = problem.output<float>("sums", rows);

    Expectation& expectation = problem.expect(sums, answer);
    if (!problem.is_small()) return;
    const auto suspect = [&](auto length_of, std::string explanation) {
      std::vector<double> wrong(rows);
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t k = 0; k < length_of(row); ++k) wrong[row] += packed[starts[row] + k];
      }
      expectation.suspect(std::move(wrong), std::move(explanation));
    };
    suspect([&](std::size_t row) { return std::max(lengths[row], 1U); },
            "The wrong rows are the empty ones, which have taken a value from a later row. When "
            "offsets[r] equals offsets[r + 1] there is nothing to read, and the sum is 0.");
    suspect([&](std::size_t row) { return lengths[row] + 1; },
            "Each row has taken one value too many. offsets[r + 1] is where the next row starts, "
            "so stop before it.");
    suspect([&](std::size_t row) { return std::max(lengths[row], 1U) - 1; },
            "Each row lacks its last value. offsets[r + 1] is one past the end already.");
    suspect([&](std::size_t row) { return starts[row + 1]; },
            "You have taken offsets[r + 1] for the row's length. It is an index into `values`, "
            "where the next row starts.");
  }
};

void define(LessonBuilder& lesson) {
  const Goal coalesced{
      .description = "coalesced access, using at least 90% of the bytes in the sectors touched",
      .cure = "In each round of the loop, neighbouring threads must take neighbouring particles.",
      .measure = uses_whole_sectors,
      .forbidden = {FindingKind::uncoalesced}};

  lesson.step<ArrayOfStructs>(
      {.title = "array of structs",
       .cases = awkward_sizes(kGroupSize),
       .large = {{100'003}},
       .benchmark = Benchmark{.operation = "energy-aos", .size = {4'000'000}}},
      [](Plan& plan, const ArrayOfStructs& p) { energy_aos(plan, p.particles, p.energy); });
  lesson.step<StructOfArrays>(
      {.title = "struct of arrays",
       .cases = awkward_sizes(kTile),
       .large = {{100'003}},
       .goal_case = {4 * kTile},
       .goals = {coalesced},
       .benchmark = Benchmark{.operation = "energy-soa", .size = {4'000'000}}},
      [](Plan& plan, const StructOfArrays& p) { energy_soa(plan, p.fields, p.energy, p.pitch); });
  lesson.step<RaggedRows>(
      {.title = "ragged rows",
       .axes = {"rows"},
       .cases = awkward_sizes(kGroupSize),
       .large = {{100'003}}},
      [](Plan& plan, const RaggedRows& p) { row_sums(plan, p.values, p.offsets, p.sums); });
}

const LessonRegistration kRegistration("14-structs", define);

}  // namespace lockstep::structs
