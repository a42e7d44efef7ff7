#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "base/error.h"

namespace raywright {

std::optional<ProcessResult> run_process(std::vector<std::string> command,
                                         const std::filesystem::path& folder) {
  const auto fail = [&](int reason) {
    throw Error("cannot start " + command.front() + ": " + std::generic_category().message(reason));
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno);
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int refusal = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string output;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;)
    output.append(chunk.data(), static_cast<size_t>(count));
  close(ends[0]);
  if (refusal == ENOENT) return std::nullopt;
  if (refusal != 0) fail(refusal);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return ProcessResult{WIFEXITED(status) && WEXITSTATUS(status) == 0, std::move(output)};
}

}  // namespace raywright
