// A program outside Lockstep that uses compute/ as a library. It is given lesson 1's solutions.

#include <iostream>

#include "compute/buffer.hpp"
#include "compute/driver.hpp"

int main(int argc, char** argv) try {
  using namespace lockstep;
  if (argc != 2) return 2;
  int copied = 0;
  for (const Backend backend : kBackends) {
    const std::unique_ptr<Device> device = open_device(backend);
    const std::string file = argv[1] + ("/copy" + std::string(words(backend).extension));
    const auto kernel = device->compile(KernelSource::load(file, "copy", {{"GROUP_SIZE", "64"}}));

    const std::vector<float> values{1, 2, 3};
    const Buffer<float> source(*device, values);
    const Buffer<float> target(*device, values.size());
    device->queue().run(Batch().launch(*kernel, cover(3, 64), source, target, 3U));
    if (target.read() == values) ++copied;
  }
  std::cout << copied << " of 3 copied\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
