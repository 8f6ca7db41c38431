#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compute/shape.hpp"
#include "findings/finding.hpp"
#include "findings/language.hpp"

namespace lockstep {

using Defines = std::map<std::string, std::string>;

/// A kernel as text, ready to compile.
struct KernelSource {
  /// Where the text came from: named in findings, and its folder is searched by #include.
  std::string file;
  std::string text;
  /// The kernel to take. May be empty if the file has only one. GLSL ignores it.
  std::string entry;
  Defines defines;
  /// GLSL specialisation constants: constant_id to the value's bits.
  std::map<std::uint32_t, std::uint64_t> constants;
  /// Searched by #include after the file's own folder.
  std::vector<std::string> more_include_folders;
  /// For the compiler, as add_build_options() leaves them.
  std::vector<std::string> options;
  /// A shader that is compiled already. `text` is then only what its line numbers refer to.
  std::vector<std::uint32_t> spirv;

  /// Throws InputError if the file is missing, empty, binary or too large.
  static KernelSource load(const std::filesystem::path& path, std::string entry = {},
                           Defines defines = {});

  /// The file's folder, if the text includes anything.
  [[nodiscard]] std::optional<std::string> include_folder() const;
  /// That one and the others.
  [[nodiscard]] std::vector<std::string> include_folders() const;
  /// The rest of the last option that starts with `prefix`, such as "-cl-std=".
  [[nodiscard]] std::optional<std::string> option(std::string_view prefix) const;
  /// The text after a #define for each define, with its lines still counted from 1. Options would
  /// not do: drivers split them at spaces, and they reach into the compiler's own headers.
  [[nodiscard]] std::string text_with_defines() const;

  /// The lines that text_with_defines() puts before the text.
  [[nodiscard]] std::uint32_t added_lines() const {
    return static_cast<std::uint32_t>(defines.size() + 1);
  }

  /// The index of `entry` among the kernels in the file. Throws KernelError if it is not there.
  [[nodiscard]] std::size_t choose_entry(const std::vector<std::string>& kernels) const;
};

/// A kernel's name as in its source, such as "scale<float>", from its C++ symbol.
std::string unmangled(const std::string& symbol);

/// A kind of number, as far as a compiler tells it.
struct NumberType {
  std::uint32_t bytes = 0;
  bool floating = false;
};

struct Parameter {
  enum class Kind : std::uint8_t {
    buffer,
    number,
    /// A struct or a vector, by value.
    record,
    /// An OpenCL `__local` pointer.
    shared,
    /// The driver tells only the size, or nothing.
    opaque,
  };

  Kind kind = Kind::opaque;
  std::string name;
  /// Of a value; 0 if unknown.
  std::uint32_t bytes = 0;
  /// A number's own type, or the type of a buffer's elements.
  std::optional<NumberType> number;
  Place place;
  /// From 1 to 3 for an OpenCL image, which is a buffer with an ImageFormat after the last
  /// argument.
  std::uint32_t image_axes = 0;
  /// An OpenCL sampler, which is a number made of the CLK_ constants.
  bool is_sampler = false;
  /// A GLSL binding that no code uses.
  bool is_unused = false;
};

/// What a compiled kernel expects of a launch.
struct Signature {
  std::string name;
  Place place;
  /// In GLSL: the buffers by binding, then the push constants.
  std::vector<Parameter> parameters;
  /// The size that the source fixes on each axis; 0 where the launch decides.
  Extent fixed_group_size{0, 0, 0};
  /// 0 if only the device limits it.
  std::uint32_t max_group_threads = 0;
  std::size_t static_shared_bytes = 0;
  /// Declares an `extern __shared__` array.
  bool needs_dynamic_shared = false;
};

/// A kernel compiled for one device, which must outlive it.
class Kernel {
 public:
  explicit Kernel(Signature signature) : signature_(std::move(signature)) {}
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  [[nodiscard]] const Signature& signature() const { return signature_; }

 private:
  Signature signature_;
};

}  // namespace lockstep
