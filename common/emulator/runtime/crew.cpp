// Threads that outlive a launch, since starting one takes longer than a small launch does.

#include "emulator/runtime/crew.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace lockstep::emulator {
namespace {

class Crew {
 public:
  void run(std::size_t helpers, const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (work_ != nullptr) {
      // Another device has the crew.
      lock.unlock();
      work();
      return;
    }
    for (; threads_ < helpers; ++threads_) std::thread([this] { serve(); }).detach();
    work_ = &work;
    places_ = helpers;
    if (helpers > 0) has_places_.notify_all();
    take_part(lock);
    places_ = 0;
    is_idle_.wait(lock, [this] { return busy_ == 0; });
    work_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void take_part(std::unique_lock<std::mutex>& lock) {
    ++busy_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*work_)();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!failure_) failure_ = failure;
    if (--busy_ == 0) is_idle_.notify_one();
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      has_places_.wait(lock, [this] { return places_ > 0; });
      --places_;
      take_part(lock);
    }
  }

  std::mutex mutex_;
  std::condition_variable has_places_;
  std::condition_variable is_idle_;
  const std::function<void()>* work_ = nullptr;
  std::size_t threads_ = 0;
  std::size_t places_ = 0;
  std::size_t busy_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void work_together(std::size_t helpers, const std::function<void()>& work) {
  // Never destroyed, since its threads never end.
  static auto* const crew = new Crew;
  crew->run(helpers, work);
}

}  // namespace lockstep::emulator
