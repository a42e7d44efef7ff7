// The values of options, from their text. Each function throws UsageError with what it expected.
#pragma once

#include <string>
#include <vector>

#include "job/job.h"

namespace raywright {

double parse_number(const std::string& text, double least, double most);
int64_t parse_integer(const std::string& text, int64_t least, int64_t most);

/// Exactly `count` finite numbers, between commas.
std::vector<double> parse_numbers(const std::string& text, size_t count);
Vec3d parse_vector(const std::string& text);

/// A direction: a letter, perhaps with a minus, or three numbers.
Vec3d parse_axis(const std::string& text);

/// "10:19", or one number.
FrameRange parse_frame_range(const std::string& text);

/// "1280x720".
Size parse_size(const std::string& text);

std::vector<std::string> color_names();

/// A name, or sRGB as "#rrggbb" or "#rgb", with or without the sign.
Color parse_color(const std::string& text);

/// Where `text` stands among `names`, in either case.
size_t parse_choice(const std::string& text, const std::vector<std::string>& names);

}  // namespace raywright
