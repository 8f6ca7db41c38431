#include "transfers.hpp"

#include "compute/buffer.hpp"

namespace lockstep::bench {
namespace {

struct Shipment {
  Shipment(Device& device, std::size_t count)
      : sent(count), received(count), buffer(device, count) {
    for (std::size_t i = 0; i < count; ++i) sent[i] = static_cast<float>(i);
  }

  double upload() const { return buffer.memory().write(0, std::as_bytes(std::span(sent))); }
  double download() { return buffer.memory().read(0, std::as_writable_bytes(std::span(received))); }

  std::vector<float> sent;
  std::vector<float> received;
  Buffer<float> buffer;
};

}  // namespace

Subject transfer(Device& device, Measurement row, bool uploads) {
  const auto shipment = std::make_shared<Shipment>(device, row.size);
  row.operation = uploads ? "upload" : "download";
  row.role = "solution";
  row.name = uploads ? "from ordinary memory" : "to ordinary memory";
  row.bytes_moved = static_cast<double>(row.size * sizeof(float));
  return {.row = std::move(row),
          .reset =
              [shipment, uploads] {
                shipment->buffer.memory().poison();
                if (!uploads) shipment->upload();
                shipment->received.back() = -1;
                return 0.0;
              },
          .run =
              [shipment, uploads](bool /*timestamps*/) {
                return Timing{.wall_seconds = uploads ? shipment->upload() : shipment->download()};
              },
          .verify =
              [shipment, uploads](Measurement& verified) {
                if (uploads) shipment->download();
                if (shipment->received != shipment->sent)
                  verified.fault = "The data came back changed.";
              }};
}

}  // namespace lockstep::bench
