#include "base/cpu_quota.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>
#include <string>

namespace raywright {
namespace {

constexpr double kNoQuota = std::numeric_limits<double>::infinity();

bool lists_cpu(const std::string& controllers) {
  return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

/// By the type of their file system: the groups of this process that may limit its CPU time.
std::map<std::string, std::filesystem::path> own_control_groups(const std::filesystem::path& root) {
  std::map<std::string, std::filesystem::path> groups;
  std::ifstream lines(root / "proc/self/cgroup");
  std::string number, controllers, path;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    if (controllers.empty()) groups["cgroup2"] = path;
    if (lists_cpu(controllers)) groups["cgroup"] = path;
  }
  return groups;
}

/// For no limit, version 2 writes "max" and version 1 writes -1.
double quota_of_group(const std::filesystem::path& folder) {
  double time = 0, period = 0;
  if (std::ifstream both(folder / "cpu.max"); both) {
    both >> time >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : kNoQuota;
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& root) {
  const auto groups = own_control_groups(root);
  double least = kNoQuota;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream fields(line);
    std::string field, top, mount_point, type, options;
    fields >> field >> field >> field >> top >> mount_point;
    while (fields && field != "-") fields >> field;
    fields >> type >> field >> options;
    const auto group = groups.find(type);
    if (group == groups.end() || (type == "cgroup" && !lists_cpu(options))) continue;
    // A container often has only its own part of the hierarchy mounted.
    std::filesystem::path folder = root / std::filesystem::path(mount_point).relative_path();
    least = std::min(least, quota_of_group(folder));
    for (const std::filesystem::path& step : group->second.lexically_relative(top)) {
      if (step == "..") break;
      least = std::min(least, quota_of_group(folder /= step));
    }
  }
  if (least >= std::numeric_limits<int>::max()) return std::nullopt;
  return static_cast<int>(std::ceil(least));
}

}  // namespace raywright
