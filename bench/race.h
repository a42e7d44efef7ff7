// Timing Raywright beside a rival, and reporting the outcome. Every suite is built on these.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace raywright::bench {

/// Does one run and returns the seconds that count, so that it can leave out its preparations.
using TimedRun = std::function<double()>;

/// For a main function: what `run` returns, or 1 once its error is printed.
int exit_status(const std::function<int()>& run);

double seconds_of(const std::function<void()>& work);

/// The best time of each runner. They take turns, so that a slow spell of the machine hits them all.
std::vector<double> best_times(const std::vector<TimedRun>& runners, int runs);

struct Result {
  std::string task;
  std::string scene;
  /// How many rays or triangles one run handles.
  size_t count;
  double our_seconds;
  double rival_seconds;
  std::string rival_mode;
  /// How many answers differ; empty where there are none to compare.
  std::string differences{};
};

/// A Markdown table, by task, with each task's geometric mean.
std::string results_table(const std::string& rival, const std::vector<Result>& results);

std::string results_json(const std::string& rival_version, const std::vector<Result>& results);

}  // namespace raywright::bench
