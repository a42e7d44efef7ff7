#include "job/launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"
#include "base/file.h"

namespace raywright {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread has started yet
  return value != nullptr ? value : "";
}

/// Variables outlive their launcher, in a batch job's copy of them for one. PMIx's server keeps a folder, and
/// PMI's leaves a socket open.
bool can_reach_launcher() {
  std::error_code absent;
  if (!variable("PMIX_RANK").empty() && std::filesystem::is_directory(variable("PMIX_SERVER_TMPDIR"), absent))
    return true;
  const std::string descriptor = variable("PMI_FD");
  return !descriptor.empty() && std::filesystem::is_socket("/proc/self/fd/" + descriptor, absent);
}

bool parent_is_same_rank() {
  std::string variables;
  try {
    variables = '\0' + read_file(fmt::format("/proc/{}/environ", getppid()));
  } catch (const Error&) {
    // A scheduler's daemon belongs to another user.
    return false;
  }
  return std::ranges::all_of(
      std::array{"PMIX_NAMESPACE", "PMIX_RANK", "PMI_FD", "PMI_RANK"}, [&](const char* name) {
        const std::string value = variable(name);
        return value.empty() ||
               variables.find(fmt::format("{0}{1}={2}{0}", '\0', name, value)) != std::string::npos;
      });
}

}  // namespace

Launch how_launched() {
  const std::string open_mpi_size = variable("OMPI_COMM_WORLD_SIZE");
  if ((open_mpi_size.empty() ? variable("PMI_SIZE") : open_mpi_size) == "1" || !can_reach_launcher())
    return Launch::kAlone;
  return parent_is_same_rank() ? Launch::kByRank : Launch::kAsRank;
}

}  // namespace raywright
