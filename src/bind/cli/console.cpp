#include "bind/cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "base/error.h"

namespace raywright {
namespace {

/// Shells report a death by a signal as this plus its number.
constexpr int kSignalStatus = 128;
constexpr std::string_view kWipeLine = "\r\033[K";

std::atomic<int> shelters = 0;
std::atomic<int> interruption = 0;

[[noreturn]] void exit_interrupted() {
  if (isatty(STDERR_FILENO) != 0) std::ignore = write(STDERR_FILENO, kWipeLine.data(), kWipeLine.size());
  _exit(kSignalStatus + interruption);
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<int64_t>(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

void print_result(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
    throw Error("standard output", std::generic_category().message(errno));
  }
}

void print_message(std::string_view kind, std::string_view message) {
  // A file's name, or text from inside it, must not drive the terminal.
  std::string line = fmt::format("{}: {}", kind, message);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  std::fputs(fmt::format("{}{}\n", isatty(STDERR_FILENO) != 0 ? kWipeLine : "", line).c_str(), stderr);
}

void exit_on_interrupt() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int signal) {
      interruption = signal;
      if (shelters == 0) exit_interrupted();
    });
  }
}

bool was_interrupted() {
  return interruption != 0;
}

void without_interruption(const std::function<void()>& work) {
  const auto leave = [] {
    if (--shelters == 0 && was_interrupted()) exit_interrupted();
  };
  ++shelters;
  try {
    work();
  } catch (...) {
    leave();
    throw;
  }
  leave();
}

ProgressBar::ProgressBar() : visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  draw("");
}

void ProgressBar::show(double done) {
  using namespace std::chrono_literals;
  constexpr int kCells = 30;
  const Clock::time_point now = Clock::now();
  if (first_report_ == Clock::time_point{}) first_report_ = now;
  if (!visible_ || (now - last_drawn_ < 100ms && done < 1)) return;
  last_drawn_ = now;
  shown_ = std::max(shown_, done);
  const double elapsed = std::chrono::duration<double>(now - first_report_).count();
  std::string status = "finishing";
  if (shown_ < 1)
    status = elapsed > 0 && done > 0 ? duration_text(elapsed * (1 - done) / done) + " left" : "";
  draw(fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(static_cast<size_t>(shown_ * kCells), '#'), kCells,
                   100 * shown_, status));
}

void ProgressBar::finish(std::string_view outcome) {
  if (!visible_) return;
  draw("");
  print_message(outcome, fmt::format("done in {:.1f} s",
                                     std::chrono::duration<double>(Clock::now() - created_).count()));
}

void ProgressBar::draw(std::string_view line) const {
  if (visible_) std::fputs(fmt::format("{}{}", kWipeLine, line).c_str(), stderr);
}

}  // namespace raywright
