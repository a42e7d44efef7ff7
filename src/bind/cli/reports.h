// What `info` and `measure` find, and its JSON.
#pragma once

#include "bind/cli/json.h"
#include "query/measure.h"
#include "scene/contents.h"
#include "scene/statistics.h"

namespace raywright {

struct InfoReport {
  /// The scene must outlive it.
  explicit InfoReport(const Scene& scene);

  Statistics facts;
  Contents contents;
  std::vector<std::string> parts;
  std::vector<const Material*> materials;
};

Json as_json(const InfoReport& report);
Json as_json(const Measurement& measurement);

}  // namespace raywright
