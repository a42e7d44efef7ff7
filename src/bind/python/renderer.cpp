// A Session, for one picture, for frames, or for many views.
#include <fmt/format.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>

#include "base/file.h"
#include "bind/python/options.h"
#include "bind/python/pictures.h"
#include "job/ignored_options.h"
#include "job/job.h"
#include "job/layers.h"
#include "job/output.h"
#include "scene/camera_path.h"

namespace raywright::python {
namespace {

/// One call at a time may use it.
class Renderer {
 public:
  explicit Renderer(const Held& held) : held_(held.with_things_named()), inbox_(held.inbox_or_new()) {}

  /// It lets go of the scene, whose shapes may then be freed once they are compiled.
  void open(Call& call, const Options& options, bool as_frames) {
    take(options);
    run(call, [&] {
      const bool moves = as_frames || options.frame;
      Scene scene = options.chosen_parts_of(held_);
      if (moves && !request_.motion.any() && !scene.animation)
        throw Error(held_.name(), "nothing in it moves; rw.turntable turns it");
      warn_of_ignored(scene, as_frames);
      held_.object = {};
      session_.emplace(request_, std::move(scene), moves ? Session::Kind::kFrames : Session::Kind::kStill);
    });
  }

  /// In place of that, as often as is wanted.
  void set_up(Call& call, const Options& options) {
    take(options);
    Scene scene = held_.scene();
    if (frame_ && (request_.motion.any() || !scene.animation))
      throw Error("a Session has frames only of an animation; rw.render and rw.frames have the others");
    // A still is framed by itself, and a frame along with the others.
    if (!frame_) scene.animation = nullptr;
    if (std::exchange(is_animated_, frame_.has_value()) != frame_.has_value()) session_.reset();
    run(call, [&] {
      warn_of_ignored(held_.scene(), false);
      if (session_)
        std::ranges::for_each(ignored_picture_options(request_, scene),
                              [&](const auto& cause) { warn(cause); });
      set_up_live(session_, scene, request_);
    });
  }

  void rest() {
    if (session_) session_->rest();
  }

  int frames() const { return session_.value().frames(); }

  Layers render(Call& call, std::optional<int> frame) {
    Layers layers;
    run(call, [&] {
      Session& session = session_.value();
      const int number = frame.value_or(frame_.value_or(0));
      if (number >= frames())
        throw Error(fmt::format("frame {} is past the last, which is {}", number, frames() - 1));
      layers = render_layers(session, number,
                             frame ? progress_of_frame(session, number, call.progress()) : call.progress());
    });
    return layers;
  }

  /// A video, or a pattern of frames.
  void write(Call& call, const std::filesystem::path& file) {
    run(call, [&] {
      Session& session = session_.value();
      const Output output = Output::at(file, true);
      if (output.is_single())
        throw Error(file.string(),
                    "frames go in a video, such as turn.mp4, or in a pattern, such as turn_####.png");
      if (request_.passes().size() > 1)
        throw Error(file.string(), "it holds no other passes; rw.frames gives them");
      if (output.kind == Output::Kind::kVideo) {
        check_writable(file);
        return write_video(session, Pass::kPicture, file, call.progress());
      }
      naming_file(file.string(), [&] { session.encoder().check(session.settings().size, output.format); });
      for (int frame = 0; frame < frames(); ++frame) {
        const Picture picture = session.render(frame, {progress_of_frame(session, frame, call.progress())});
        write_file(output.frame(frame), session.encoder().encode(picture, output.format));
      }
    });
  }

 private:
  void take(const Options& options) {
    check_consistent(options.request);
    request_ = options.request;
    threads_ = options.threads;
    frame_ = options.frame;
    request_.input = held_.name();
    request_.load = inbox_->receiving(request_.load);
    if (std::optional<Camera>& camera = request_.studio.camera; options.camera_lacks_up) {
      Vec3d up;
      up[static_cast<int>(request_.studio.up.value_or(held_.scene().up))] = 1;
      camera->up = usable_up(camera->to - camera->from, up);
    }
    std::erase(request_.wanted_passes, Pass::kPicture);
    request_.wanted_passes.insert(request_.wanted_passes.begin(), Pass::kPicture);
  }

  void warn_of_ignored(const Scene& scene, bool as_frames) const {
    const Output output{.path = {}, .kind = as_frames ? Output::Kind::kVideo : Output::Kind::kPicture};
    for (const std::string& cause :
         ignored_output_options({.request = request_}, scene, output, as_frames || frame_))
      warn(cause);
  }

  void warn(const std::string& cause) const { request_.load.warn(held_.name() + ": " + cause); }

  void run(Call& call, const std::function<void()>& work) {
    call.run(inbox_, request_, threads_, [&] {
      try {
        work();
      } catch (...) {
        // It may be half changed.
        session_.reset();
        throw;
      }
    });
  }

  Held held_;
  std::shared_ptr<Inbox> inbox_;
  Request request_;
  int threads_ = 0;
  std::optional<int> frame_;
  bool is_animated_ = false;
  std::optional<Session> session_;
};

}  // namespace

void bind_renderer(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Renderer>(module, "Renderer", nb::is_weak_referenceable())
      .def(nb::init<const Held&>())
      .def("rest", &Renderer::rest)
      .def("open", &Renderer::open)
      .def("set_up", &Renderer::set_up)
      .def_prop_ro("frames", &Renderer::frames)
      .def("render", &Renderer::render, "call"_a, "frame"_a = nb::none())
      .def("write", &Renderer::write);
}

}  // namespace raywright::python
