#include <numeric>

#include "course/host_program.hpp"
#include "plan.hpp"

namespace lockstep::lottery {

using Counts = std::vector<std::uint32_t>;

/// Fewer than a row's mean of tickets, with all but the smallest weights.
constexpr std::size_t kDrawnPerRow = 8;

std::vector<double> as_suspect(const Counts& counts) { return {counts.begin(), counts.end()}; }

/// The whole pipeline on the CPU. Small whole numbers keep every score exact in any order.
struct Lottery {
  std::size_t rows;
  std::size_t columns;
  std::vector<float> features;
  std::vector<float> weights;
  Counts tickets;
  Counts ends;
  /// It depends on the size alone. Boost.Compute writes it into a kernel's source, so any other
  /// number would cost each run a compile.
  std::uint32_t drawn;

  explicit Lottery(Problem& problem)
      : rows(problem.size.x),
        columns(problem.size.y),
        features(problem.random.whole<float>(rows * columns, -9, 9)),
        weights(problem.random.whole<float>(columns, 1, 9)),
        ends(rows),
        drawn(static_cast<std::uint32_t>(kDrawnPerRow * (rows - 1))) {
    weights[0] = 1;
    // The last row scores well, so that there is a winner whichever ticket is drawn.
    std::ranges::copy(weights, &features[(rows - 1) * columns]);
    count_tickets();
    if (rows == 1) return;
    // A row is made to end at the drawn number, which is where the two kinds of search differ.
    const auto row = static_cast<std::size_t>(
        std::lower_bound(ends.begin(), ends.end() - 2, drawn) - ends.begin());
    std::fill_n(&features[row * columns], columns, 0.0F);
    features[row * columns] = static_cast<float>(drawn - (ends[row] - tickets[row]));
    count_tickets();
  }

  void count_tickets() {
    tickets = tickets_if(columns, 1);
    std::partial_sum(tickets.begin(), tickets.end(), ends.begin());
  }

  /// With the matrix's rows and columns so many elements apart.
  [[nodiscard]] Counts tickets_if(std::size_t row_step, std::size_t column_step,
                                  float least = 0) const {
    Counts counts(rows);
    for (std::size_t r = 0; r < rows; ++r) {
      float score = 0;
      for (std::size_t c = 0; c < columns; ++c)
        score += features[(r * row_step) + (c * column_step)] * weights[c];
      counts[r] = static_cast<std::uint32_t>(static_cast<std::int32_t>(std::max(score, least)));
    }
    return counts;
  }

  Expectation& expect(Problem& problem, const std::string& stage, const Counts& answer) const {
    return problem.expect(declare_files(problem, features, weights, drawn, stage, answer.size()),
                          answer);
  }
};

struct TicketsProblem : Lottery {
  explicit TicketsProblem(Problem& problem) : Lottery(problem) {
    expect(problem, "tickets", tickets)
        .suspect(as_suspect(Counts(rows)),
                 "No row has a ticket. Both the product and your kernel must have run.")
        .suspect(as_suspect(tickets_if(1, rows)),
                 "This is the answer when the matrix is read column by column, but it is stored "
                 "row by row. Tell CLBlast that it is `kRowMajor`. cuBLAS knows only column-major "
                 "matrices: describe the transpose that it sees, and ask for `CUBLAS_OP_T`.")
        .suspect(as_suspect(tickets_if(columns, 1, -1e9F)),
                 "A negative score has wrapped round to four billion tickets. It earns none.");
  }
};

struct EndsProblem : Lottery {
  explicit EndsProblem(Problem& problem) : Lottery(problem) {
    Counts starts(rows);
    std::exclusive_scan(tickets.begin(), tickets.end(), starts.begin(), 0U);
    expect(problem, "ends", ends)
        .suspect(as_suspect(Counts(rows)),
                 "Nothing has written the sums. With CUB, a call whose working memory is null only "
                 "says how much it needs: allocate that, and call it again.")
        .suspect(as_suspect(starts),
                 "This is the exclusive scan, which gives where each row's tickets start. Their "
                 "ends are the inclusive scan.");
  }
};

struct WinnerProblem : Lottery {
  explicit WinnerProblem(Problem& problem) : Lottery(problem) {
    const auto row_at = [&](Counts::iterator end) {
      return Counts{static_cast<std::uint32_t>(end - ends.begin())};
    };
    expect(problem, "winner", row_at(std::ranges::upper_bound(ends, drawn)))
        .suspect(
            as_suspect(row_at(std::ranges::lower_bound(ends, drawn))),
            "This is what `lower_bound` or `>=` finds. Tickets are numbered from 0, so a row whose "
            "end equals the drawn number does not hold it. Find the first end that is greater.");
  }
};

Goal::Outcome stays_on_device(const Activity& did, const Case& size) {
  // A library may pass a few words of its own each way. A binary search by the host fetches at
  // least 11 words, one at a time, which must not fit.
  constexpr std::uint64_t kSpareBytesUp = 256;
  constexpr std::uint64_t kMostBytesDown = 32;
  const std::uint64_t inputs = (size.x + 1) * size.y * sizeof(float);
  return {did.uploaded_bytes <= inputs + kSpareBytesUp && did.downloaded_bytes <= kMostBytesDown,
          fmt::format("{} uploaded, for {} of input, and {} downloaded",
                      counted(did.uploaded_bytes, "byte"), with_commas(inputs),
                      with_commas(did.downloaded_bytes))};
}

HostProgram as_far_as(const std::string& stage, std::vector<ProgramGoal> goals = {}) {
  return {.backends = {Backend::opencl, Backend::cuda},
          .arguments = [stage](const Case&) { return command_line(stage); },
          .goals = std::move(goals),
          .libraries = {"Boost.Compute", "CLBlast", "CUB", "Thrust"}};
}

void define(LessonBuilder& lesson) {
  const std::vector<std::string> axes{"rows", "columns"};
  add_program_step<TicketsProblem>(
      lesson, {.title = "the product, and your kernel", .axes = axes, .cases = {{1'031, 13}}},
      as_far_as("tickets"));
  add_program_step<EndsProblem>(lesson, {.title = "the scan", .axes = axes, .cases = {{4'099, 3}}},
                                as_far_as("ends"));
  add_program_step<WinnerProblem>(
      lesson, {.title = "stay on the device", .axes = axes, .cases = {{2'053, 7}}},
      as_far_as("winner", {{"to move only the inputs up, and only the winner down",
                            "An array makes a round trip through the host, or a `std::` algorithm "
                            "fetches its elements one by one. Give the next stage the device's own "
                            "array, and let the library search it.",
                            stays_on_device}}));
}

const LessonRegistration kRegistration("33-libraries", define);

}  // namespace lockstep::lottery
