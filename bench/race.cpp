#include "race.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "math/scalar.h"

namespace raywright::bench {

int exit_status(const std::function<int()>& run) {
  try {
    return run();
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> best_times(const std::vector<TimedRun>& runners, int runs) {
  std::vector<double> best(runners.size(), kInfinityOf<double>);
  for (int run = 0; run < runs; ++run) {
    for (size_t i = 0; i < runners.size(); ++i) best[i] = std::min(best[i], runners[i]());
  }
  return best;
}

std::string results_table(const std::string& rival, const std::vector<Result>& results) {
  std::vector<std::string> tasks;
  for (const Result& result : results) {
    if (std::ranges::count(tasks, result.task) == 0) tasks.push_back(result.task);
  }
  std::string table = fmt::format(
      "| Task | Scene | Count | Raywright, M/s | {0}, M/s | Ratio | {0}'s mode | Answers that differ |\n"
      "|---|---|--:|--:|--:|--:|---|--:|\n",
      rival);
  for (const std::string& task : tasks) {
    double product = 1;
    int scenes = 0;
    for (const Result& result : results) {
      if (result.task != task) continue;
      const double millions = static_cast<double>(result.count) / 1e6;
      const double ratio = result.rival_seconds / result.our_seconds;
      table += fmt::format("| {} | {} | {} | {:.3g} | {:.3g} | {:.2f} | {} | {} |\n", task, result.scene,
                           result.count, millions / result.our_seconds, millions / result.rival_seconds,
                           ratio, result.rival_mode, result.differences);
      product *= ratio;
      ++scenes;
    }
    table += fmt::format("| **{}** | **geometric mean** | | | | **{:.2f}** | | |\n", task,
                         std::pow(product, 1.0 / scenes));
  }
  return table;
}

std::string results_json(const std::string& rival_version, const std::vector<Result>& results) {
  nlohmann::json rows = nlohmann::json::array();
  for (const Result& result : results) {
    rows.push_back({{"task", result.task},
                    {"scene", result.scene},
                    {"count", result.count},
                    {"our_seconds", result.our_seconds},
                    {"rival_seconds", result.rival_seconds},
                    {"rival_mode", result.rival_mode},
                    {"differences", result.differences}});
  }
  return nlohmann::json{{"rival_version", rival_version}, {"results", rows}}.dump(2) + '\n';
}

}  // namespace raywright::bench
