// What the subcommands do. Results go to standard output, and everything else to standard error.
#pragma once

#include "bind/cli/documents.h"
#include "bind/viewer/choices.h"
#include "job/job.h"
#include "query/measure.h"

namespace raywright {

struct Arguments : Job {
  /// 0 for one a core.
  int threads = 0;
  bool json = false;
  /// Whether to join the other ranks even if the launcher did not start this process itself.
  bool joins_ranks = false;
  std::optional<Document> document{};
  int thumbnail_side = 256;
  /// The standard error that measuring aims for, as a share of the volume.
  double relative_error = kUsualVolumeError;
  /// For the viewer: the options of `render` that it was given, and its own. Port 0 is any that is free.
  Choices given{};
  int port = 0;
  bool opens_browser = true;
};

/// With its folders opened, and the inputs of a gathering made one. Throws UsageError if options contradict.
Job job_for(const Arguments& arguments);

/// For the commands that make no picture.
Scene load_input(const Request& request);

void run_render(const Arguments& arguments);
void run_view(const Arguments& arguments);
void run_thumbnail(const Arguments& arguments);
void run_info(const Arguments& arguments);
void run_measure(const Arguments& arguments);
void run_trace(const Arguments& arguments);

}  // namespace raywright
