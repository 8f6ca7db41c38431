// cuFFT, on KISS FFT. Every transform is done as a complex one in doubles, an axis at a time.

#include <cufft_api.h>

#include <kissfft/kissfft.hh>

#include "cudart/runtime/blas.hpp"

namespace lockstep::cudart::fourier {
namespace {

using Complex = std::complex<double>;
/// Planes, rows and columns. A transform of lower rank has 1 for the first.
using Sizes = std::array<std::size_t, 3>;

/// Where one side's elements lie, counted in elements.
struct Layout {
  bool is_real = false;
  /// The elements that there are, and the array that holds them.
  Sizes used{};
  Sizes stored{};
  std::size_t step = 1;
  std::size_t distance = 0;

  [[nodiscard]] std::size_t row_start(std::size_t member, std::size_t row) const {
    return (member * distance) +
           ((((row / used[1]) * stored[1]) + (row % used[1])) * stored[2] * step);
  }
};

struct Plan {
  cufftType type = CUFFT_C2C;
  Sizes sizes{};
  /// 0 until the handle has been given a plan.
  std::size_t count = 0;
  Layout in;
  Layout out;
  bool is_packed = true;
  cudaStream_t stream = nullptr;

  [[nodiscard]] cudaDataType number() const { return type > CUFFT_C2R ? CUDA_R_64F : CUDA_R_32F; }
};

constexpr Statuses<cufftResult> kStatuses{CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_INVALID_VALUE,
                                          CUFFT_EXEC_FAILED};
Handles<cufftHandle, Plan> plans("cufftPlan1d");

Sizes sizes_of(const int* given, int rank) {
  Sizes sizes{1, 1, 1};
  std::copy_n(given, rank, sizes.end() - rank);
  return sizes;
}

/// A real transform keeps only the first half of each complex row, since the rest mirrors it.
Layout packed(Sizes sizes, bool is_real, bool is_halved) {
  if (is_halved) sizes[2] = (sizes[2] / 2) + 1;
  return {is_real, sizes, sizes, 1, sizes[0] * sizes[1] * sizes[2]};
}

void transform_axis(std::vector<Complex>& data, const Sizes& sizes, std::size_t axis,
                    bool is_inverse) {
  const std::size_t n = sizes[axis];
  if (n == 1) return;
  std::size_t step = 1;
  for (std::size_t later = axis + 1; later < sizes.size(); ++later) step *= sizes[later];
  const kissfft<double> fft(n, is_inverse);
  std::vector<Complex> line(n);
  for (std::size_t i = 0; i < data.size() / n; ++i) {
    Complex* first = &data[(i / step * step * n) + (i % step)];
    fft.transform(first, line.data(), 0, 1, step);
    for (std::size_t k = 0; k < n; ++k) first[k * step] = line[k];
  }
}

std::vector<Complex> gather(const Plan& plan, const void* in, std::size_t member) {
  const auto [planes, rows, columns] = plan.sizes;
  std::vector<Complex> data(planes * rows * columns);
  for (std::size_t row = 0; row < planes * rows; ++row) {
    const std::size_t mirror =
        ((planes - (row / rows)) % planes * rows) + ((rows - (row % rows)) % rows);
    for (std::size_t k = 0; k < plan.in.used[2]; ++k) {
      const std::size_t at = plan.in.row_start(member, row) + (k * plan.in.step);
      const Complex value = plan.in.is_real ? Complex(blas::load(in, plan.number(), at))
                                            : Complex(blas::load(in, plan.number(), 2 * at),
                                                      blas::load(in, plan.number(), (2 * at) + 1));
      data[(row * columns) + k] = value;
      if (k > 0 && columns - k >= plan.in.used[2])
        data[(mirror * columns) + columns - k] = std::conj(value);
    }
  }
  return data;
}

void transform(const Plan& plan, const void* in, void* out, bool is_inverse) {
  const auto [planes, rows, columns] = plan.sizes;
  for (std::size_t member = 0; member < plan.count; ++member) {
    std::vector<Complex> data = gather(plan, in, member);
    for (std::size_t axis = 0; axis < plan.sizes.size(); ++axis)
      transform_axis(data, plan.sizes, axis, is_inverse);
    for (std::size_t row = 0; row < planes * rows; ++row) {
      for (std::size_t k = 0; k < plan.out.used[2]; ++k) {
        const std::size_t at = plan.out.row_start(member, row) + (k * plan.out.step);
        const Complex value = data[(row * columns) + k];
        blas::store(out, plan.number(), plan.out.is_real ? at : 2 * at, value.real());
        if (!plan.out.is_real) blas::store(out, plan.number(), (2 * at) + 1, value.imag());
      }
    }
  }
}

void add_operands(std::vector<Operand>& operands, const Plan& plan, const Layout& side,
                  const void* data, Operand::Use use) {
  const std::size_t element = blas::bytes_of(plan.number()) * (side.is_real ? 1 : 2);
  for (std::size_t member = 0; member < plan.count; ++member) {
    for (std::size_t row = 0; row < side.used[0] * side.used[1]; ++row) {
      operands.push_back(
          {use == Operand::kIn ? "idata" : "odata",
           static_cast<const std::byte*>(data) + (side.row_start(member, row) * element), use,
           element, side.used[2], element * side.step});
    }
  }
}

void execute(Runtime& runtime, Plan plan, cufftType type, void* in, void* out, int direction) {
  if (plan.count == 0)
    runtime.refuse_argument(cudaErrorInvalidResourceHandle, "a handle with no plan",
                            "After cufftCreate, call cufftMakePlan1d or the like.");
  if (type == __lockstep_as_planned) {
    // A real transform has only one direction, whatever is asked for.
    if (plan.in.is_real || plan.out.is_real)
      direction = plan.in.is_real ? CUFFT_FORWARD : CUFFT_INVERSE;
    type = plan.type;
  }
  if (type != plan.type)
    runtime.refuse_argument(cudaErrorInvalidValue, "a plan of another type",
                            "Make the plan with the type in this function's name.");
  if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    runtime.refuse_argument(cudaErrorInvalidValue, "no direction",
                            "It is CUFFT_FORWARD or CUFFT_INVERSE.");
  for (Layout* side : {&plan.in, &plan.out}) {
    // In place, each real row is padded to the length of its complex one.
    if (in != out || !plan.is_packed || !side->is_real) continue;
    side->stored[2] = 2 * ((plan.sizes[2] / 2) + 1);
    side->distance = side->stored[0] * side->stored[1] * side->stored[2];
  }
  std::vector<Operand> operands;
  add_operands(operands, plan, plan.in, in, Operand::kIn);
  add_operands(operands, plan, plan.out, out, Operand::kOut);
  issue_library_call(runtime, plan.stream, operands,
                     [=] { transform(plan, in, out, direction == CUFFT_INVERSE); });
}

}  // namespace
}  // namespace lockstep::cudart::fourier

using namespace lockstep::cudart;

cufftResult cufftCreate(cufftHandle* plan) {
  return fourier::kStatuses.create("a cuFFT plan", fourier::plans, plan, {});
}

cufftResult cufftGetSize(cufftHandle plan, size_t* work_bytes) {
  return fourier::kStatuses.call(__func__, [&](Runtime& runtime) {
    fourier::plans.of(runtime, plan);
    runtime.result(work_bytes) = 0;
  });
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* sizes, int* in_sizes, int in_step,
                              int in_distance, int* out_sizes, int out_step, int out_distance,
                              cufftType type, int count, size_t* work_bytes) {
  return fourier::kStatuses.call("a cuFFT plan", [&](Runtime& runtime) {
    if (rank < 1 || rank > 3 || count < 1 ||
        *std::min_element(&runtime.result(sizes), sizes + rank) < 1)
      runtime.refuse_argument(cudaErrorInvalidValue, "a size below 1",
                              "It takes 1 to 3 sizes, and a batch of at least 1.");
    if (type == __lockstep_as_planned) {
      runtime.refuse(
          cudaErrorNotSupported,
          {.kind = lockstep::FindingKind::unsupported,
           .title = "the emulator does not have a transform between these types",
           .cure = "It takes floats or doubles, with the same precision on both sides."});
    }
    const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z;
    const bool to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
    fourier::Plan made{type, fourier::sizes_of(sizes, rank), static_cast<std::size_t>(count)};
    made.in = fourier::packed(made.sizes, from_real, to_real);
    made.out = fourier::packed(made.sizes, to_real, from_real);
    made.is_packed = in_sizes == nullptr || out_sizes == nullptr;
    const auto embed = [&](fourier::Layout& side, const int* stored, int step, int distance) {
      if (made.is_packed) return;
      if (step < 1 || distance < 0)
        runtime.refuse_argument(cudaErrorInvalidValue, "a stride below 1",
                                "Give 1 for a plain array.");
      side = {side.is_real, side.used, fourier::sizes_of(stored, rank),
              static_cast<std::size_t>(step), static_cast<std::size_t>(distance)};
    };
    embed(made.in, in_sizes, in_step, in_distance);
    embed(made.out, out_sizes, out_step, out_distance);
    made.stream = fourier::plans.of(runtime, plan).stream;
    fourier::plans.add(plan, made);
    runtime.result(work_bytes) = 0;
  });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return fourier::kStatuses.call(
      __func__, [&](Runtime& runtime) { fourier::plans.of(runtime, plan).stream = stream; });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return fourier::kStatuses.destroy(__func__, fourier::plans, plan);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): it shares a namespace with the user's program.
cufftResult __lockstep_transform(const char* name, cufftHandle plan, cufftType type, void* in,
                                 void* out, int direction) {
  return fourier::kStatuses.call(name, [&](Runtime& runtime) {
    fourier::execute(runtime, fourier::plans.of(runtime, plan), type, in, out, direction);
  });
}
