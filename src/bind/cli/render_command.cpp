#include <fmt/format.h>
#include <unistd.h>

#include "base/words.h"
#include "bind/cli/command_line.h"
#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "bind/cli/json.h"
#include "job/input_names.h"
#include "job/launcher.h"
#include "job/output_task.h"
#include "job/ranks.h"

namespace raywright {
namespace {

void check_usage(const Job& job) {
  const Request& request = job.request;
  const MotionOptions& motion = request.motion;
  const bool exports = !job.patches_output.empty();
  if (job.output == "-" && isatty(STDOUT_FILENO) != 0)
    throw UsageError("-o - writes a PNG to standard output, which is a terminal here");
  if (exports && !request.views.empty())
    throw UsageError("--export-patches is for one view, not for a sheet");
  if ((exports || request.shows_patches || request.patches) &&
      (request.method != MethodKind::kRadiosity || !request.makes(Pass::kPicture))) {
    throw UsageError("there are patches only in a picture made with --method radiosity");
  }
  if (exports && !equals_ignoring_case(job.patches_output.extension().string(), ".ply"))
    throw UsageError("--export-patches writes a .ply file");
  if (motion.through.empty() && (!motion.looking_at.empty() || motion.linear))
    throw UsageError("--looking-at and --linear are for a camera path, whose points --through gives");
  if (!motion.through.empty() && (request.studio.view || request.studio.target))
    throw UsageError("a camera path has no --view or --target; --looking-at aims it");
}

bool is_rank(const Arguments& arguments) {
  const Launch launch = how_launched();
  if (launch == Launch::kByRank && !arguments.joins_ranks) {
    print_message("note",
                  "an MPI rank started this, and not the launcher, so it works alone; if every rank runs "
                  "it once, add --mpi to share the work");
  }
  if (launch == Launch::kAlone && arguments.joins_ranks)
    print_message("warning", has_no_effect("--mpi", "no launcher has started several processes"));
  return launch == Launch::kAsRank || (launch == Launch::kByRank && arguments.joins_ranks);
}

Json as_json(const CameraMatrices& camera) {
  return {{"intrinsics", camera.intrinsics},
          {"world_to_camera", camera.world_to_camera},
          {"orthographic", camera.is_orthographic}};
}

Json as_json(const InputReport& report) {
  Json json{{"input", report.input}, {"outputs", report.outputs}, {"seconds", report.seconds}};
  if (!report.error.empty()) {
    json["error"] = report.error;
    return json;
  }
  // The names are distinct, and an ordered object would search for each.
  auto& parts = (json["parts"] = Json::object()).get_ref<Json::object_t&>();
  for (const std::string& name : report.parts) parts.emplace_back(name, parts.size() + 1);
  json["camera"] = as_json(report.cameras.front());
  for (size_t i = 0; i < report.cameras.size() && report.cameras.size() > 1; ++i)
    json["cameras"].push_back(as_json(report.cameras[i]));
  return json;
}

}  // namespace

Job job_for(const Arguments& arguments) {
  try {
    check_consistent(arguments.request);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  Job job = arguments;
  job.inputs = with_folders_opened(arguments.inputs);
  job.has_folder = job.inputs != arguments.inputs;
  job.request.input = job.inputs.front();
  if (job.request.gathering) {
    job.request.companions.assign(job.inputs.begin() + 1, job.inputs.end());
    // Their order and their names bear on the picture.
    for (const std::filesystem::path& name : distinct_names(job.inputs)) job.options.push_back(name.string());
    job.inputs.resize(1);
  }
  return job;
}

void run_render(const Arguments& arguments) {
  if (arguments.json && arguments.output == "-")
    throw UsageError("--json and -o - cannot share standard output");
  Job job = job_for(arguments);
  check_usage(job);
  const std::unique_ptr<Ranks> ranks = is_rank(arguments) ? Ranks::join(job, was_interrupted) : nullptr;
  if (ranks && !ranks->leads()) {
    RankWorker worker(job);
    ranks->serve([&](std::string_view question) { return worker.answer(question); });
    return;
  }
  std::optional<ProgressBar> bar;
  job.hooks = {.begin = [&] { bar.emplace(); },
               .progress = [&](double done) { bar->show(done); },
               .finished = [&](std::string_view output) { bar->finish(output); },
               .note = [](std::string_view note) { print_message("note", note); },
               .failed = [](std::string_view message) { print_message("error", message); },
               .print = print_result,
               .uninterrupted = without_interruption,
               .interrupted = was_interrupted};
  if (arguments.json)
    job.hooks.report = [](const InputReport& report) { print_result(line_of(as_json(report))); };
  ProcessGroup alone;
  run_job(job, ranks ? *ranks : alone);
  if (ranks)
    print_message("done", fmt::format("{} of {} ranks took part", ranks->taking_part(), ranks->size()));
}

}  // namespace raywright
