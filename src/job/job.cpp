#include "job/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "base/file.h"
#include "base/parallel.h"
#include "device/device_integrator.h"
#include "job/ignored_options.h"
#include "job/output_task.h"

namespace raywright {
namespace {

/// Whether the output gets frames of the scene's motion, and not one picture of it.
bool takes_frames(const Job& job, const Scene& scene, const Output& output) {
  const MotionOptions& motion = job.request.motion;
  if (!output.is_single()) {
    if ((output.kind == Output::Kind::kVideo || motion.frames) && !motion.any() && !scene.animation)
      throw Error("nothing in it moves, so it makes no video; `raywright turntable` turns it");
    return motion.any() || scene.animation;
  }
  if (job.frame_range ? job.frame_range->first == job.frame_range->last : !motion.turns)
    return job.frame_range.has_value();
  throw Error(
      "its frames cannot go in one picture; write a video, such as turn.mp4, or frames, such as "
      "turn_####.png");
}

FrameRange range_within(const Job& job, int frames) {
  const FrameRange range = job.frame_range.value_or(FrameRange{0, frames - 1});
  if (range.first >= frames)
    throw Error(fmt::format("--frame-range starts past the last frame, which is {}", frames - 1));
  return {range.first, std::min(range.last, frames - 1)};
}

/// A pattern of frames gets its first.
Output for_one_picture(Output output) {
  if (output.kind != Output::Kind::kFrames) return output;
  output.path = output.frame(0);
  output.kind = Output::Kind::kPicture;
  return output;
}

class JobRunner {
 public:
  JobRunner(const Job& job, ProcessGroup& processes) : job_(job), processes_(processes), outputs_(job) {}

  void run(uint32_t number, InputReport& report) {
    if (!outputs_.is_first_mention(number)) return;
    const Request request = request_for(job_, number);
    InputFile input(request);
    const std::vector<Output> wanted = outputs_.wanted(number, input);
    if (!job_.patches_output.empty())
      outputs_.reserve({.path = job_.patches_output, .is_given = true}, input);
    const uint64_t files = processes_.size() > 1 ? input.files->digest_from(input.path) : 0;
    std::vector<SessionKey> keys(wanted.size());
    std::vector<std::vector<Output>> outputs(wanted.size());
    // Of a scene's pictures that have one name, the last keeps it, as it would if each replaced the one
    // before.
    for (auto scene = static_cast<uint32_t>(wanted.size()); scene-- > 0;) {
      const bool moving = is_moving(input, scene, wanted[scene]);
      keys[scene] = {files, number, scene, wanted[scene].format, moving};
      const uint64_t recipe = job_.keeps_current() ? recipe_of(job_, input, scene, wanted[scene]) : 0;
      for (const Output& output :
           outputs_.for_passes(moving ? wanted[scene] : for_one_picture(wanted[scene])))
        outputs[scene].push_back(outputs_.reserve(output, input, recipe));
    }
    // The stamps need these hashes, and a core is idle at times while a scene is prepared.
    const auto hashing = std::async(thread_count() > 1 ? std::launch::async : std::launch::deferred,
                                    [&] { input.files->digests(); });
    for (const SessionKey& key : keys) make(request, key, input, outputs[key.scene], report);
  }

 private:
  bool is_moving(const InputFile& input, uint32_t scene, const Output& output) const {
    return naming_file(input.path.string(), [&] {
      const bool moving = takes_frames(job_, input.scenes[scene], output);
      if (moving && !job_.patches_output.empty())
        throw Error("--export-patches is for one picture, not for frames");
      for (const std::string& cause : ignored_output_options(job_, input.scenes[scene], output, moving))
        job_.request.load.warn(input.path.string() + ": " + cause);
      return moving;
    });
  }

  void make(const Request& request, const SessionKey& key, InputFile& input, std::span<const Output> outputs,
            InputReport& report) {
    // Prepared only once it is needed, so that skipping a picture costs no more than reading its input.
    std::optional<Session> session;
    const auto prepare = [&] {
      if (session) return;
      job_.hooks.begin();
      Scene& scene = input.scenes[key.scene];
      PictureEncoder{request.background}.check(size_for(request, scene), key.format);
      session.emplace(request, std::move(scene), key.kind());
    };
    FrameRange range{0, 0};
    if (key.moving || job_.hooks.report) {
      prepare();
      if (key.moving)
        range = naming_file(input.path.string(), [&] { return range_within(job_, session->frames()); });
      if (job_.hooks.report) describe(*session, range, report);
    }
    // A still's passes are rendered together. Each video, and each pattern of frames, is resumed by itself.
    const size_t at_once = outputs.front().is_single() ? outputs.size() : 1;
    for (; !outputs.empty(); outputs = outputs.subspan(at_once)) {
      const std::span<const Output> own = outputs.first(at_once);
      Checkpoint checkpoint(job_, own.front(), *input.files);
      if (are_current(own, key, input, session, range)) {
        for (const Output& output : own) outputs_.claim(report.outputs.emplace_back(output.path));
        checkpoint.remove();
        continue;
      }
      prepare();
      const OutputTask task{job_, processes_, outputs_, input, key, *session, own.front(), checkpoint};
      for (const std::filesystem::path& written : own.front().is_single()
                                                      ? write_still(task, own, range.first)
                                                      : std::vector{write_frames(task, range)})
        job_.hooks.finished(report.outputs.emplace_back(written).string());
    }
  }

  bool are_current(std::span<const Output> outputs, const SessionKey& key, const InputFile& input,
                   std::optional<Session>& session, FrameRange range) const {
    const Output& first = outputs.front();
    if (!job_.keeps_current() || first.kind == Output::Kind::kFrames || first.is_stream() ||
        !is_taken(first.path))
      return false;
    if (session) session->read_files_of(range.first, range.last);
    const Stamp stamp = stamp_for(job_, input, key, first, range.first);
    return std::ranges::all_of(outputs,
                               [&](const Output& output) { return is_current(output.path, stamp); }) &&
           (job_.patches_output.empty() || is_current(job_.patches_output, stamp));
  }

  static void describe(Session& session, FrameRange range, InputReport& report) {
    report.parts = session.part_names();
    for (int frame = range.first; frame <= range.last; ++frame)
      std::ranges::copy(session.cameras(frame), std::back_inserter(report.cameras));
  }

  const Job& job_;
  ProcessGroup& processes_;
  Outputs outputs_;
};

}  // namespace

bool Job::names_a_file() const {
  const std::filesystem::path path = output;
  std::error_code absent;
  return path.has_filename() && !is_directory(path, absent) &&
         (!is_batch() || path.has_extension() || path == "-");
}

std::string Job::command() const {
  return fmt::format("{}", fmt::join(options, " "));
}

void run_job(const Job& job, ProcessGroup& processes) {
  if (const Request& request = job.request; request.device != nullptr) {
    // Said once, and before anything is read.
    check_suits_device(request.method.value_or(MethodKind::kPath));
    request.device();
  }
  JobRunner runner(job, processes);
  std::vector<std::string> failed;
  for (uint32_t i = 0; i < job.inputs.size(); ++i) {
    const std::string name = job.inputs[i].string();
    const auto start = std::chrono::steady_clock::now();
    InputReport report{name};
    try {
      runner.run(i, report);
    } catch (const std::bad_alloc&) {
      report.error = name + ": there is not enough memory";
    } catch (const std::exception& error) {
      report.error = error.what();
    }
    report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (job.hooks.report && (!report.outputs.empty() || !report.error.empty())) job.hooks.report(report);
    if (report.error.empty()) continue;
    if (job.inputs.size() == 1) throw Error(report.error);
    job.hooks.failed(report.error);
    failed.push_back(name);
  }
  if (!failed.empty())
    throw Error(
        fmt::format("{} of {} inputs failed: {}", failed.size(), job.inputs.size(), fmt::join(failed, ", ")));
}

}  // namespace raywright
