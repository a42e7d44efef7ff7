// Encoding frames as a video, with the ffmpeg program.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/error.h"
#include "image/image.h"
#include "job/session.h"

namespace raywright {

enum class VideoFormat : uint8_t { kMp4, kWebm, kGif };

/// By the extension, in either case.
std::optional<VideoFormat> video_format_for(const std::filesystem::path& path);

struct Video {
  VideoFormat format;
  Size size;
  double fps;
  bool transparent;
  /// Trades size for time.
  bool hurried;
};

/// For the session's frames. Throws if it is known beforehand that it cannot be made.
Video video_for(const Session& session, VideoFormat format);

/// The name that `encode_video` expects a frame's PNG to have.
std::string video_frame_name(int number);

/// The file's bytes, which are the same every time. ffmpeg sees no name but those of its own files in
/// `folder`.
std::string encode_video(const Video& video, const std::filesystem::path& folder, int first_frame,
                         int frames);

/// One frame's share of the progress of all.
ProgressSink progress_of_frame(const Session& session, int frame, const ProgressSink& whole);

/// All the session's frames in one go, with no checkpoint. The file has a video's extension.
void write_video(Session& session, Pass pass, const std::filesystem::path& file,
                 const ProgressSink& progress);

}  // namespace raywright
