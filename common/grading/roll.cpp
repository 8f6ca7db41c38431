#include "grading/roll.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "grading/journal.hpp"
#include "support/errors.hpp"

namespace lockstep::grading {

Roll call_roll(const GradingRequest& request,
               const std::function<void(const std::string&)>& notify) {
  std::error_code error;
  if (!fs::is_directory(request.folder, error) ||
      ::access(request.folder.c_str(), R_OK | X_OK) != 0) {
    throw InputError(fmt::format(
        "{} is not a folder that can be read. Give the folder that holds the unpacked submissions.",
        display_path(request.folder)));
  }
  const std::vector<fs::path> folders =
      request.single ? std::vector{fs::canonical(request.folder)}
                     : list_students(request.folder, request.lessons, notify);
  const bool needs_shared_seed = request.shard.count > 1 && !request.seed;
  Roll roll;
  std::string all_work;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    roll.roster = digest_of({roll.roster, folders[i].filename()});
    const bool is_ours = (i % request.shard.count) + 1 == request.shard.index;
    if (!is_ours && !needs_shared_seed) continue;
    Submission submission = read_submission(folders[i], request.lessons, request.backends);
    for (const Work& work : submission.work) {
      for (const auto& [name, text] : work.files) all_work = digest_of({all_work, text});
    }
    if (is_ours) roll.submissions.push_back(std::move(submission));
  }
  if (needs_shared_seed)
    roll.shared_seed = std::stoull(digest_of({roll.roster, all_work}), nullptr, 16) % 1'000'000;
  return roll;
}

}  // namespace lockstep::grading
