#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include "base/error.h"

namespace raywright {
namespace {

[[noreturn]] void fail_to_start(const std::string& program, int reason) {
  throw Error("cannot start " + program + ": " + std::generic_category().message(reason));
}

/// For a standard stream that leads nowhere.
constexpr int kNowhere = -1;

struct SpawnActions {
  std::string program;
  /// Standard input, output and error. The child gets no other descriptor.
  std::array<int, 3> streams{kNowhere, kNowhere, kNowhere};
  std::filesystem::path folder{};
  bool leaves_terminal = false;
};

/// Returns 0, or the reason why not.
int spawn(std::vector<std::string>& command, const SpawnActions& how, pid_t& child) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    if (how.streams[stream] == kNowhere) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else if (how.streams[stream] != stream) {
      posix_spawn_file_actions_adddup2(&actions, how.streams[stream], stream);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  if (!how.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, how.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (how.leaves_terminal) {
    // Nor should it ignore the signals that this program does.
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  }
  const int refusal = posix_spawnp(&child, how.program.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return refusal;
}

int wait_for(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return status;
}

}  // namespace

std::optional<ProcessResult> run_process(std::vector<std::string> command,
                                         const std::filesystem::path& folder) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(command.front(), errno);
  pid_t child = 0;
  const int refusal = spawn(command, {command.front(), {kNowhere, ends[1], ends[1]}, folder}, child);
  close(ends[1]);

  std::string output;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(ends[0], chunk.data(), chunk.size()))) > 0;)
    output.append(chunk.data(), static_cast<size_t>(count));
  close(ends[0]);
  if (refusal == ENOENT) return std::nullopt;
  if (refusal != 0) fail_to_start(command.front(), refusal);
  const int status = wait_for(child);
  return ProcessResult{WIFEXITED(status) && WEXITSTATUS(status) == 0, std::move(output)};
}

bool launch(std::vector<std::string> command) {
  pid_t child = 0;
  if (spawn(command, {.program = command.front(), .leaves_terminal = true}, child) != 0) return false;
  std::thread(wait_for, child).detach();
  return true;
}

ChildProcess::ChildProcess(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to_start(command.front(), errno);
  const int refusal = spawn(command, {"/proc/self/exe", {ends[1], kNowhere, STDERR_FILENO}}, process_);
  close(ends[1]);
  socket_ = ends[0];
  if (refusal == 0) return;
  close(socket_);
  fail_to_start(command.front(), refusal);
}

ChildProcess::~ChildProcess() {
  kill(process_, SIGKILL);
  wait_for(process_);
  close(socket_);
}

}  // namespace raywright
