#include <string_view>

#include "grading/marker/marker.hpp"

int main(int argc, char** argv) {
  // A sandbox is tried out by loading this program, with all its libraries, inside it.
  if (argc > 1) return std::string_view(argv[1]) == "--trial" ? 0 : 2;
  return lockstep::grading::serve_as_marker();
}
