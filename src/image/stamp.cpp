#include "image/stamp.h"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "base/digest.h"
#include "base/error.h"
#include "base/file.h"
#include "base/packing.h"
#include "image/codecs.h"

namespace raywright {
namespace {

/// A mark, and then the recipe, the frame and a checksum, in decimal.
struct StampLayout {
  static constexpr size_t kFrameDigits = 6;

  std::string_view mark;
  size_t recipe_digits, checksum_digits;

  size_t checksum_start() const { return recipe_digits + kFrameDigits; }
  size_t digits() const { return checksum_start() + checksum_digits; }
  std::string blank() const { return std::string(mark).append(digits(), '0'); }
};

constexpr StampLayout kCommentStamp{"Raywright:", 20, 20};
/// PFM has no comments, and many readers take nothing after the pixels. So the digits go at the end of its
/// scale, past all that a float holds. FFmpeg reads no more than 31 characters of that.
constexpr StampLayout kPfmStamp{"-1.00000000", 9, 5};

/// A stamp lies within this many bytes of the file's start or end.
constexpr size_t kStampWindow = 2048;
/// The signature and the header chunk.
constexpr size_t kPngHeadBytes = 33;

bool is_png(std::string_view file) {
  return file.starts_with("\x89PNG");
}

bool is_pfm(std::string_view file) {
  return file.starts_with("PF\n");
}

const StampLayout& layout_of(std::string_view file) {
  return is_pfm(file) ? kPfmStamp : kCommentStamp;
}

std::string last_digits(uint64_t number, size_t count) {
  const std::string digits = fmt::format("{:0{}}", number, count);
  return digits.substr(digits.size() - count);
}

/// Where the digits start, or npos.
size_t find_stamp(std::string_view file) {
  const StampLayout& layout = layout_of(file);
  for (const size_t start : {size_t{0}, file.size() - std::min(file.size(), kStampWindow)}) {
    const size_t found = file.substr(start, kStampWindow).find(layout.mark);
    if (found == std::string_view::npos) continue;
    const size_t at = start + found + layout.mark.size();
    if (std::min(file.find_first_not_of("0123456789", at), file.size()) >= at + layout.digits()) return at;
  }
  return std::string_view::npos;
}

std::string with_blank_stamp(std::string file) {
  const std::string text = blank_stamp();
  if (is_png(file)) return file.insert(kPngHeadBytes, png_comment_chunk(text));
  if (file.starts_with("RIFF")) return webp_with_comment(file, text);
  if (file.starts_with(kExrSignature)) return exr_with_comment(file, text);
  if (file.starts_with("\xFF\xD8")) {
    // A COM segment, after the JFIF one that must come first (ITU-T T.81, B.2.4.5).
    constexpr size_t kJfifEnd = 20;
    return file.insert(kJfifEnd, "\xFF\xFE" + big_endian(text.size() + 2).substr(2) + text);
  }
  if (constexpr std::string_view kScale = "-1.0"; is_pfm(file))
    return file.replace(file.find(kScale), kScale.size(), kPfmStamp.blank());
  if (file.starts_with("ply\n")) return file.insert(file.find("element"), "comment " + text + "\n");
  // A comment extension, before the trailer (GIF89a, section 24).
  if (file.starts_with("GIF"))
    return file.insert(file.size() - 1, "\x21\xFE" + (static_cast<char>(text.size()) + text) + '\0');
  // A free space box (ISO/IEC 14496-12, 8.1.2).
  if (file.find("ftyp") == 4) return file + big_endian(text.size() + 8) + "free" + text;
  throw Error("the encoder wrote a file of an unknown format");
}

/// Of all but its own digits, and a PNG chunk's CRC, which depends on those.
std::string stamp_checksum(std::string_view file, size_t stamp) {
  const StampLayout& layout = layout_of(file);
  const size_t end = std::min(stamp + layout.digits() + (is_png(file) ? 4 : 0), file.size());
  const std::array halves{digest(file.substr(0, stamp + layout.checksum_start())), digest(file.substr(end))};
  return last_digits(digest(Packer().put(halves).bytes), layout.checksum_digits);
}

uint64_t number_in(std::string_view digits) {
  uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

}  // namespace

uint64_t recipe_for(uint64_t hash, ImageFormat format) {
  return format == ImageFormat::kPfm ? number_in(last_digits(hash, kPfmStamp.recipe_digits)) : hash;
}

std::string blank_stamp() {
  return kCommentStamp.blank();
}

std::string stamped(std::string file, const Stamp& stamp) {
  if (find_stamp(file) == std::string::npos) file = with_blank_stamp(std::move(file));
  const StampLayout& layout = layout_of(file);
  const size_t at = find_stamp(file);
  file.replace(at, layout.checksum_start(),
               last_digits(stamp.recipe, layout.recipe_digits) +
                   last_digits(stamp.frame.value_or(-1) + 1, StampLayout::kFrameDigits));
  file.replace(at + layout.checksum_start(), layout.checksum_digits, stamp_checksum(file, at));
  if (is_png(file)) {
    const std::string chunk = png_comment_chunk(std::string(layout.mark).append(file, at, layout.digits()));
    file.replace(kPngHeadBytes, chunk.size(), chunk);
  }
  return file;
}

std::optional<Stamp> stamp_in(std::string_view file) {
  const StampLayout& layout = layout_of(file);
  const size_t at = find_stamp(file);
  if (at == std::string_view::npos ||
      file.substr(at + layout.checksum_start(), layout.checksum_digits) != stamp_checksum(file, at))
    return std::nullopt;
  const int frame =
      static_cast<int>(number_in(file.substr(at + layout.recipe_digits, StampLayout::kFrameDigits))) - 1;
  return Stamp{number_in(file.substr(at, layout.recipe_digits)),
               frame >= 0 ? std::optional(frame) : std::nullopt};
}

std::optional<Stamp> read_stamp(const std::filesystem::path& path) {
  std::error_code not_a_file;
  const size_t size = file_size(path, not_a_file);
  if (not_a_file) return std::nullopt;
  try {
    std::string head, tail;
    const size_t count = std::min(size, kStampWindow);
    read_file_part(path, 0, count, head);
    read_file_part(path, size - count, count, tail);
    return find_stamp(head + tail) != std::string::npos ? stamp_in(read_file(path)) : std::nullopt;
  } catch (const Error&) {
    // What cannot be read is not known to be ours.
    return std::nullopt;
  }
}

}  // namespace raywright
