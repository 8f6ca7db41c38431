#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace lockstep::cli {

/// While this lives, a silence of a few seconds brings a line on standard error that says what is
/// going on and for how long. It is for work whose end cannot be foreseen. One may live at a time.
class Heartbeat {
 public:
  /// `task` is shown until note() is called. With `rewrites`, a terminal gets one line that is
  /// rewritten and then cleared; that needs all other output to be written during a Pause.
  Heartbeat(std::string task, bool rewrites);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

  /// Says what the calling thread is doing, until it says more or ends.
  static void note(std::string activity);

  /// Takes the line away, and keeps it away while this lives. The silence then starts afresh.
  class Pause {
   public:
    Pause();

   private:
    std::unique_lock<std::mutex> lock_;
  };

 private:
  void beat();

  std::string task_;
  bool rewrites_;
  bool has_ended_ = false;
  std::condition_variable ending_;
  std::thread thread_;
};

}  // namespace lockstep::cli
