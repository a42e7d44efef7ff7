#include "job/video.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <sstream>

#include "base/file.h"
#include "base/process.h"
#include "base/temp_folder.h"
#include "base/words.h"
#include "image/stamp.h"

namespace raywright {
namespace {

struct VideoCodec {
  std::string_view extension, encoder;
};

/// By VideoFormat.
constexpr std::array kVideoCodecs{VideoCodec{".mp4", "libx264"}, VideoCodec{".webm", "libvpx-vp9"},
                                  VideoCodec{".gif", "gif"}};

constexpr std::string_view kWithoutVideo = "or write frames, as in -o frames/f_####.png";

/// No argument has a space in it.
ProcessResult run_ffmpeg(const std::string& arguments, const std::filesystem::path& folder) {
  std::vector<std::string> command{"ffmpeg", "-nostdin", "-hide_banner", "-v", "error", "-y"};
  std::istringstream words(arguments);
  for (std::string word; words >> word;) command.push_back(word);
  if (std::optional<ProcessResult> result = run_process(std::move(command), folder)) return *result;
  throw Error(
      fmt::format("a video needs the ffmpeg program, which was not found; install it, {}", kWithoutVideo));
}

std::string last_words(const ProcessResult& result) {
  constexpr size_t kMostLetters = 400;
  std::string text = result.output.substr(0, result.output.find_last_not_of("\r\n") + 1);
  std::ranges::replace(text, '\n', ' ');
  return text.empty() ? "it gave no reason" : text.substr(text.size() - std::min(text.size(), kMostLetters));
}

/// Players take an untagged video's colours for those of old television, and some show BT.709's transfer
/// curve lighter than the frames' sRGB. From 7.1, ffmpeg heeds only the tags that setparams gives.
std::string tagged_as_srgb(std::string_view before, std::string_view pixels) {
  return fmt::format(
      "-vf {}scale=out_color_matrix=bt709:out_range=tv:"
      "flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp+bitexact,format={},"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv",
      before, pixels);
}

std::string encoder_options(const Video& video) {
  if (video.format == VideoFormat::kGif) {
    // Players slow a GIF down if it is any faster than this.
    constexpr double kFastestGif = 50;
    // A dither that depends only on the place does not crawl from frame to frame.
    return fmt::format(
        "-filter_complex "
        "movie=palette.png[colors];[0]{}[frames];[frames][colors]paletteuse=dither=bayer:bayer_scale=4 -loop "
        "0",
        video.fps > kFastestGif ? fmt::format("fps={}", kFastestGif) : "null");
  }
  if (video.format == VideoFormat::kWebm) {
    return tagged_as_srgb("", video.transparent ? "yuva420p" : "yuv420p") +
           fmt::format(" -crf 20 -b:v 0 -auto-alt-ref 0 -row-mt 1 -cpu-used {} -metadata comment={}",
                       video.hurried ? 5 : 3, blank_stamp());
  }
  // Players want even sizes, so an odd one gets its last row or column twice.
  const int right = video.size.width % 2, bottom = video.size.height % 2;
  const std::string evened =
      right + bottom == 0
          ? ""
          : fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
  return tagged_as_srgb(evened, "yuv420p") +
         fmt::format(" -crf 16 -preset {} -movflags +faststart", video.hurried ? "superfast" : "fast");
}

}  // namespace

std::optional<VideoFormat> video_format_for(const std::filesystem::path& path) {
  for (size_t i = 0; i < kVideoCodecs.size(); ++i) {
    if (equals_ignoring_case(path.extension().string(), kVideoCodecs[i].extension))
      return static_cast<VideoFormat>(i);
  }
  return std::nullopt;
}

Video video_for(const Session& session, VideoFormat format) {
  const Request& request = session.request();
  const Video video{format, session.settings().size, session.fps(),
                    request.background.kind == Background::Kind::kTransparent,
                    request.quality == Quality::kDraft};
  if (video.transparent && video.format == VideoFormat::kMp4)
    throw Error("an MP4 cannot be transparent: write a WebM, or choose a background colour");
  const std::string_view encoder = kVideoCodecs[static_cast<size_t>(video.format)].encoder;
  const ProcessResult known = run_ffmpeg("-encoders", ".");
  if (!known.succeeded) {
    request.load.warn("ffmpeg does not seem to work, but the frames will be kept if it fails: " +
                      last_words(known));
  } else if (known.output.starts_with("Encoders:") &&
             known.output.find(fmt::format(" {} ", encoder)) == std::string::npos) {
    throw Error(
        fmt::format("this ffmpeg was built without {}; choose another format, {}", encoder, kWithoutVideo));
  }
  return video;
}

std::string video_frame_name(int number) {
  return fmt::format("{:06}.png", number);
}

std::string encode_video(const Video& video, const std::filesystem::path& folder, int first_frame,
                         int frames) {
  const VideoCodec& codec = kVideoCodecs[static_cast<size_t>(video.format)];
  const auto encode = [&](const std::string& options) {
    const ProcessResult result =
        run_ffmpeg(fmt::format("-f image2 -framerate {} -start_number {} -i %06d.png {}", video.fps,
                               first_frame, options),
                   folder);
    if (!result.succeeded) throw Error("ffmpeg failed: " + last_words(result));
  };
  if (video.format == VideoFormat::kGif)
    encode(fmt::format("-vf palettegen=reserve_transparent={:d} -update 1 palette.png", video.transparent));
  // The ffmpeg of a run that was killed may still be at work, so each has a name of its own.
  const std::string name = fmt::format("video-{}{}", getpid(), codec.extension);
  // The bytes depend on the number of threads, so that is fixed.
  encode(fmt::format("{} -frames:v {} -c:v {} -threads 4 -fflags +bitexact -flags:v +bitexact {}",
                     encoder_options(video), frames, codec.encoder, name));
  return read_file(folder / name);
}

ProgressSink progress_of_frame(const Session& session, int frame, const ProgressSink& whole) {
  const double frames = session.frames();
  return part_of(whole, frame / frames, (frame + 1) / frames);
}

void write_video(Session& session, Pass pass, const std::filesystem::path& file,
                 const ProgressSink& progress) {
  const Video whole = naming_file(file.string(), [&] { return video_for(session, *video_format_for(file)); });
  const TempFolder folder;
  for (int frame = 0; frame < session.frames(); ++frame) {
    const std::vector<Picture> picture =
        session.render(frame, std::array{pass}, {progress_of_frame(session, frame, progress)});
    folder.write(video_frame_name(frame), session.encoder().encode(picture, ImageFormat::kPng));
  }
  write_file(file, naming_file(file.string(),
                               [&] { return encode_video(whole, folder.path(), 0, session.frames()); }));
}

}  // namespace raywright
