// The program's dealings with its terminal and its pipes.
#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace raywright {

/// To standard output, at once. Throws if it cannot be written.
void print_result(std::string_view bytes);

/// One line on standard error, such as "warning: cause".
void print_message(std::string_view kind, std::string_view message);

/// Ends the program with status 130 on Ctrl-C, and 143 on the signal that `kill` and schedulers send.
void exit_on_interrupt();

/// Puts that end off until the work is done, so that nothing is lost or left half written.
void without_interruption(const std::function<void()>& work);
bool was_interrupted();

/// Draws only on a terminal, and wipes its line when it goes.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// `done` runs from 0 to 1.
  void show(double done);

  /// Wipes the bar, and leaves a line that says what was done and how long it took.
  void finish(std::string_view outcome);

 private:
  using Clock = std::chrono::steady_clock;

  void draw(std::string_view line) const;

  bool visible_;
  Clock::time_point created_ = Clock::now();
  /// Time left is reckoned from the first report, so that loading does not count.
  Clock::time_point first_report_{}, last_drawn_{};
  double shown_ = 0;
};

}  // namespace raywright
