#include "job/job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/file.h"
#include "gpu/card_method.h"
#include "job/assignment.h"
#include "scene/animation.h"

namespace raywright {
namespace {

bool is_single(const Output& output) {
  return output.kind == Output::Kind::kPicture || output.kind == Output::Kind::kPrinted;
}

/// Whether the output gets frames of the scene's motion, and not one picture of it.
bool takes_frames(const Job& job, const Scene& scene, const Output& output) {
  const MotionOptions& motion = job.request.motion;
  if (!is_single(output)) {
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
Output for_one_picture(const Output& output) {
  return output.kind == Output::Kind::kFrames ? Output{output.frame(0), Output::Kind::kPicture, output.format}
                                              : output;
}

std::vector<std::filesystem::path> files_of(const Output& output, FrameRange range) {
  if (output.kind != Output::Kind::kFrames) return {output.path};
  std::vector<std::filesystem::path> files;
  for (int frame = range.first; frame <= range.last; ++frame) files.push_back(output.frame(frame));
  return files;
}

/// A script may read a file for one frame alone.
void read_all_frames(const Animation& animation) {
  for (int frame = 1;
       animation.fps && frame + 1 <= std::min<double>(animation.seconds * *animation.fps, kMaxFrames);
       ++frame)
    animation.scene_at(frame / *animation.fps);
}

class JobRunner {
 public:
  JobRunner(const Job& job, Crew& crew) : job_(job), crew_(crew), outputs_(job) {}

  void run(uint32_t number) {
    if (!outputs_.is_first_mention(number)) return;
    const Request request = request_for(job_, number);
    Input input(request);
    const std::vector<Output> outputs = outputs_.choose(number, input);
    const auto check = [&](const std::filesystem::path& path) {
      outputs_.check(path, input);
      check_writable(path);
    };
    if (!job_.patches_output.empty()) check(job_.patches_output);
    for (const Output& output : outputs) {
      if (output.kind != Output::Kind::kPrinted) check(output.path);
    }
    std::vector<std::filesystem::path> written;
    for (uint32_t scene = 0; scene < outputs.size(); ++scene) {
      const Brief brief = brief_for(number, scene, input, outputs[scene]);
      std::ranges::move(
          make(request, brief, input, brief.moving ? outputs[scene] : for_one_picture(outputs[scene])),
          std::back_inserter(written));
    }
    for (const std::filesystem::path& path : written) outputs_.claim(path);
  }

 private:
  Brief brief_for(uint32_t number, uint32_t scene, const Input& input, const Output& output) const {
    return naming_file(job_.inputs[number].string(), [&] {
      const bool moving = takes_frames(job_, input.scenes[scene], output);
      if (moving && !job_.patches_output.empty())
        throw Error("--export-patches is for one picture, not for frames");
      return Brief{command_, number, scene, output.format, moving};
    });
  }

  /// Returns the files that it has written, or found up to date.
  std::vector<std::filesystem::path> make(const Request& request, const Brief& brief, Input& input,
                                          const Output& output) {
    const std::string name = request.input.string();
    Scene& scene = input.scenes[brief.scene];
    if (job_.skips_existing && brief.moving && scene.animation) read_all_frames(*scene.animation);
    if (output.kind != Output::Kind::kFrames && outputs_.is_up_to_date(output.path, input))
      return {output.path};

    job_.hooks.begin();
    Production production(request, std::move(scene), input.studio, output.format, brief.moving);
    const FrameRange range = naming_file(name, [&] { return range_within(job_, production.frames()); });
    const Assignment assignment{job_, crew_, outputs_, input, brief, production, output};
    if (is_single(output)) {
      make_still(assignment, range.first);
    } else {
      make_reel(assignment, range);
    }
    job_.hooks.finished(output.path.string());
    return files_of(output, range);
  }

  const Job& job_;
  Crew& crew_;
  Outputs outputs_;
  uint64_t command_ = digest_of_command(job_);
};

}  // namespace

void run_job(const Job& job, Crew& crew) {
  if (const Request& request = job.request; request.card != nullptr) {
    // Said once, and before anything is read.
    check_suits_card(request.method.value_or(MethodKind::kPath), request.pass);
    request.card();
  }
  JobRunner runner(job, crew);
  std::vector<std::string> failed;
  for (uint32_t i = 0; i < job.inputs.size(); ++i) {
    const std::string name = job.inputs[i].string();
    std::string fault;
    try {
      runner.run(i);
      continue;
    } catch (const std::bad_alloc&) {
      fault = name + ": there is not enough memory";
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (job.inputs.size() == 1) throw Error(fault);
    job.hooks.failed(fault);
    failed.push_back(name);
  }
  if (!failed.empty())
    throw Error(
        fmt::format("{} of {} inputs failed: {}", failed.size(), job.inputs.size(), fmt::join(failed, ", ")));
}

}  // namespace raywright
