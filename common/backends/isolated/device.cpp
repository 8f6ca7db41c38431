#include "backends/isolated/isolated.hpp"
#include "backends/isolated/worker.hpp"
#include "compute/validation.hpp"
#include "trace/serialisation.hpp"

namespace lockstep::isolated {
namespace {

/// Names an object in the worker, and releases it.
class Remote {
 public:
  Remote(Worker& worker, std::uint64_t id) : worker_(&worker), id_(id) {}
  Remote(const Remote&) = delete;
  Remote& operator=(const Remote&) = delete;
  ~Remote() { worker_->release(id_); }

  [[nodiscard]] std::uint64_t id() const { return id_; }

 protected:
  Json ask(Request request, Json arguments = {}) const {
    arguments["id"] = id_;
    return worker_->call(request, std::move(arguments));
  }
  [[nodiscard]] std::byte* window() const { return worker_->window(); }

 private:
  Worker* worker_;
  std::uint64_t id_;
};

class RemoteMemory : public Memory, public Remote {
 public:
  RemoteMemory(Worker& worker, std::size_t bytes)
      : Memory(bytes), Remote(worker, worker.call(Request::allocate, {{"bytes", bytes}})) {}

  void poison() override { ask(Request::poison); }
  void generate(const Pattern& pattern) override { ask(Request::generate, {{"pattern", pattern}}); }

 private:
  void upload(std::size_t offset, std::span<const std::byte> from) override {
    for (std::size_t done = 0; done < from.size(); done += kWindowBytes) {
      const std::size_t bytes = std::min(kWindowBytes, from.size() - done);
      std::memcpy(window(), &from[done], bytes);
      add_remote_time(ask(Request::upload, {{"offset", offset + done}, {"bytes", bytes}}));
    }
  }
  void download(std::size_t offset, std::span<std::byte> to) override {
    for (std::size_t done = 0; done < to.size(); done += kWindowBytes) {
      const std::size_t bytes = std::min(kWindowBytes, to.size() - done);
      add_remote_time(ask(Request::download, {{"offset", offset + done}, {"bytes", bytes}}));
      std::memcpy(&to[done], window(), bytes);
    }
  }
};

class RemoteKernel : public Kernel, public Remote {
 public:
  RemoteKernel(Worker& worker, const Json& compiled)
      : Kernel(compiled.at("signature").get<Signature>()), Remote(worker, compiled.at("id")) {}
};

class RemoteSubmission : public Submission, public Remote {
 public:
  using Remote::Remote;

  bool finished() override { return ask(Request::finished); }
  Timing wait() override { return ask(Request::wait); }
};

Json encode(const Region& region) {
  return {{"memory", static_cast<const RemoteMemory&>(*region.memory).id()},
          {"offset", region.offset},
          {"bytes", region.bytes}};
}
Json encode(const Scalar& scalar) { return {{"scalar", scalar}}; }
Json encode(const SharedBytes& shared) { return {{"shared", shared.bytes}}; }
Json encode(const Record& record) { return {{"record", record.fields}}; }
Json encode(const Copy& copy) { return {{"from", encode(copy.from)}, {"to", encode(copy.to)}}; }
Json encode(const Fill& fill) { return {{"to", encode(fill.region)}, {"word", fill.word}}; }

Json encode(const Launch& launch) {
  Json arguments = Json::array();
  for (const Argument& argument : launch.arguments) {
    arguments.push_back(std::visit([](const auto& each) { return encode(each); }, argument));
  }
  return {{"kernel", static_cast<const RemoteKernel&>(*launch.kernel).id()},
          {"shape", launch.shape},
          {"arguments", arguments}};
}

Json encode(const Batch& batch) {
  Json commands = Json::array();
  for (const Command& command : batch.commands) {
    commands.push_back(std::visit([](const auto& each) { return encode(each); }, command));
  }
  return {{"commands", commands}, {"timestamps", batch.timestamps}};
}

class RemoteDevice : public Device, public trace::Source {
 public:
  RemoteDevice(DeviceInfo info, std::unique_ptr<Worker> worker)
      : Device(std::move(info)), worker_(std::move(worker)) {}

  std::unique_ptr<Kernel> compile(const KernelSource& source) override {
    return std::make_unique<RemoteKernel>(*worker_,
                                          worker_->call(Request::compile, {{"source", source}}));
  }
  Inspection take_inspection() override { return worker_->call(Request::inspection); }
  Estimates estimate(const Batch& batch, const EstimateRequest& request) override {
    validate(batch, info());
    Json arguments = encode(batch);
    arguments["wanted"] = request;
    return worker_->call(Request::estimate, std::move(arguments));
  }
  trace::Trace trace(const Batch& batch, const trace::Request& request) override {
    validate(batch, info());
    Json arguments = encode(batch);
    arguments["wanted"] = request;
    return worker_->call(Request::trace, std::move(arguments));
  }
  std::string take_output() override { return worker_->take_output(); }
  [[nodiscard]] bool usable() const override { return worker_->alive(); }

 private:
  std::unique_ptr<Memory> make_memory(std::size_t bytes) override {
    return std::make_unique<RemoteMemory>(*worker_, bytes);
  }
  std::unique_ptr<Submission> start(const Batch& batch) override {
    return std::make_unique<RemoteSubmission>(*worker_,
                                              worker_->call(Request::submit, encode(batch)));
  }
  /// One request, so that the times are taken inside the worker.
  Timing execute(const Batch& batch) override { return worker_->call(Request::run, encode(batch)); }

  std::unique_ptr<Worker> worker_;
};

std::unique_ptr<Device> open_in_worker(std::string_view driver, Backend backend,
                                       const DeviceOptions& options) {
  auto worker = std::make_unique<Worker>(options.timeout_seconds);
  DeviceInfo info =
      worker->call(Request::open, {{"driver", driver}, {"backend", backend}, {"options", options}});

  return std::make_unique<RemoteDevice>(std::move(info), std::move(worker));
}

}  // namespace
}  // namespace lockstep::isolated

namespace lockstep {

std::unique_ptr<Device> open_isolated(Backend backend, const DeviceOptions& options) {
  return open_device(backend, options, isolated::open_in_worker);
}

std::vector<DeviceInfo> list_devices(std::string_view driver, Backend backend) {
  return isolated::Worker(DeviceOptions{}.timeout_seconds)
      .call(isolated::Request::devices, {{"driver", driver}, {"backend", backend}});
}

}  // namespace lockstep
