// Files that gzip has compressed.
#pragma once

#include <string>
#include <string_view>

#include "io/unpacking_limit.h"

namespace raywright {

inline constexpr std::string_view kGzipSignature = "\x1f\x8b\x08";

/// All its members, one after another. Errors name `file`.
std::string unpack_gzip(std::string_view packed, UnpackingLimit limit, const std::string& file);

}  // namespace raywright
