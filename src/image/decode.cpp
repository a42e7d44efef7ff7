// Handing a picture to the reader that its first bytes call for.
#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "base/module.h"
#include "image/codecs.h"
#include "image/texture_file.h"

namespace raywright {
namespace {

using ModuleDecoder = decltype(&raywright_decode_tiff);

/// `needs` opens the error for a module that cannot be loaded.
ModuleDecoder decoder_in(const std::string& module, std::string_view needs) {
  try {
    return reinterpret_cast<ModuleDecoder>(module_function(module, ("raywright_decode_" + module).c_str()));
  } catch (const Error& error) {
    throw Error(fmt::format("{} ({})", needs, error.what()));
  }
}

ModuleDecoder ktx2_decoder() {
  return decoder_in("ktx2",
                    "KTX2 needs Basis Universal, which this build lacks; docs/install.md says how to get it");
}

DecodedImage decode_with(ModuleDecoder decode, std::string_view bytes) {
  DecodedImage image;
  decode(bytes, image);
  return image;
}

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  // In either byte order, and BigTIFF.
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

DecodedImage decode_by_signature(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.starts_with(kExrSignature)) return decode_exr(bytes);
  if (bytes.starts_with("#?")) return LinearImage{decode_hdr(bytes)};
  if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return LinearImage{decode_pfm(bytes)};
  if (bytes.starts_with("\xff\xd8")) return decode_jpeg(bytes);
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  if (bytes.starts_with("\xabKTX 2")) return decode_with(ktx2_decoder(), bytes);
  if (is_tiff(bytes))
    return decode_with(decoder_in("tiff", "the module that reads TIFF cannot be loaded"), bytes);
  return decode_with_stb(bytes);
}

}  // namespace

DecodedImage decode_any(std::string_view bytes) {
  DecodedImage image = decode_by_signature(bytes);
  if (auto* linear = std::get_if<LinearImage>(&image)) {
    for (Color& c : linear->colors.pixels)
      c = {usable_radiance(c.x), usable_radiance(c.y), usable_radiance(c.z)};
  }
  return image;
}

bool can_decode_ktx2() {
  try {
    return ktx2_decoder() != nullptr;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace raywright
