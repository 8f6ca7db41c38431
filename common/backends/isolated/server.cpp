#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "backends/isolated/isolated.hpp"
#include "backends/isolated/protocol.hpp"
#include "support/errors.hpp"
#include "support/mapping.hpp"
#include "trace/serialisation.hpp"

namespace lockstep::isolated {
namespace {

/// Holds the real device, and does what the parent asks of it.
class Server {
 public:
  Json reply_to(const Json& message) {
    try {
      return {{"value", answer(message)}};
    } catch (const KernelError& error) {
      return {{"findings", error.findings()},
              {"fatal", error.findings().front().kind == FindingKind::crash}};
    } catch (const InputError& error) {
      return {{"input", error.what()}};
    } catch (const Misfit& error) {
      return {{"misfit", error.what()}};
    } catch (const Unavailable& error) {
      return {{"unavailable", error.what()}};
    } catch (const std::bad_alloc&) {
      return {{"machine", "this machine ran out of memory. Try a smaller size."}};
    } catch (const std::exception& error) {
      return {{"machine", error.what()}};
    }
  }

 private:
  Json answer(const Json& in) {
    for (const std::uint64_t id : in.at("released")) {
      submissions_.erase(id);
      kernels_.erase(id);
      memories_.erase(id);
    }
    switch (in.at("request").get<Request>()) {
      case Request::devices:
        return load_driver(in.at("driver").get<std::string>()).devices(in.at("backend"));
      case Request::open:
        device_ = open_with_driver(in.at("driver").get<std::string>(), in.at("backend"),
                                   in.at("options"));
        return device_->info();
      case Request::allocate: return keep(memories_, device_->allocate(in.at("bytes")));
      case Request::upload: return memories_.at(in.at("id"))->write(in.at("offset"), window(in));
      case Request::download: return memories_.at(in.at("id"))->read(in.at("offset"), window(in));
      case Request::poison: memories_.at(in.at("id"))->poison(); break;
      case Request::generate: memories_.at(in.at("id"))->generate(in.at("pattern")); break;
      case Request::estimate: return device_->estimate(batch_of(in), in.at("wanted"));
      case Request::trace:
        return dynamic_cast<trace::Source&>(*device_).trace(batch_of(in), in.at("wanted"));
      case Request::compile: {
        const std::uint64_t id = keep(kernels_, device_->compile(in.at("source")));
        return {{"id", id}, {"signature", kernels_.at(id)->signature()}};
      }
      case Request::run: return device_->queue().run(batch_of(in));
      case Request::submit: return keep(submissions_, device_->queue().submit(batch_of(in)));
      case Request::finished: return submissions_.at(in.at("id"))->finished();
      case Request::wait: return submissions_.at(in.at("id"))->wait();
      case Request::inspection: return device_->take_inspection();
    }
    return {};
  }

  template <class T>
  using Table = std::map<std::uint64_t, std::unique_ptr<T>>;

  template <class T>
  std::uint64_t keep(Table<T>& table, std::unique_ptr<T> object) {
    table[++last_id_] = std::move(object);
    return last_id_;
  }

  [[nodiscard]] std::span<std::byte> window(const Json& in) const {
    return {window_.data(), in.at("bytes").get<std::size_t>()};
  }

  [[nodiscard]] Region region_of(const Json& in) const {
    return {memories_.at(in.at("memory")).get(), in.at("offset"), in.at("bytes")};
  }

  [[nodiscard]] Argument argument_of(const Json& in) const {
    if (in.contains("scalar")) return in["scalar"].get<Scalar>();
    if (in.contains("shared")) return SharedBytes{in["shared"]};
    if (in.contains("record")) return Record{in["record"].get<std::vector<Scalar>>()};
    return region_of(in);
  }

  [[nodiscard]] Batch batch_of(const Json& in) const {
    Batch batch{.timestamps = in.at("timestamps")};
    for (const Json& command : in.at("commands")) {
      if (command.contains("from")) {
        batch.copy(region_of(command["from"]), region_of(command["to"]));
      } else if (command.contains("word")) {
        batch.fill(region_of(command["to"]), command["word"]);
      } else {
        Launch launch{kernels_.at(command.at("kernel")).get(), command.at("shape")};
        for (const Json& each : command.at("arguments")) {
          launch.arguments.push_back(argument_of(each));
        }
        batch.commands.emplace_back(std::move(launch));
      }
    }
    return batch;
  }

  Mapping window_{kWindowDescriptor, kWindowBytes};
  std::unique_ptr<Device> device_;
  Table<Memory> memories_;
  Table<Kernel> kernels_;
  Table<Submission> submissions_;
  std::uint64_t last_id_ = 0;
};

/// However the parent ends, its socket closes. The worker leads a process group, so this also ends
/// any compiler that it has started.
[[noreturn]] void die_with_parent() {
  pollfd parent{kSocketDescriptor, POLLRDHUP, 0};
  while (::poll(&parent, 1, -1) <= 0) {
  }
  ::kill(-::getpid(), SIGKILL);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace
}  // namespace lockstep::isolated

namespace lockstep {

void serve_parent() {
  using namespace isolated;
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  ::fcntl(kSocketDescriptor, F_SETFD, FD_CLOEXEC);
  std::thread(die_with_parent).detach();

  Server server;
  Inbox inbox;
  while (inbox.receive(kSocketDescriptor)) {
    if (const std::optional<Json> message = inbox.take()) {
      const Json reply = server.reply_to(*message);
      std::fflush(stdout);
      send_message(kSocketDescriptor, reply);
    }
  }
  die_with_parent();
}

}  // namespace lockstep
