// JPEG files. They are written with colour at full resolution, so that edges stay clean.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

// Each needs what is above it.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

/// The library's errors become exceptions. It keeps all that it allocates in its own pools, so none leaks.
struct JpegErrors : jpeg_error_mgr {
  bool ran_out = false;

  JpegErrors() {
    jpeg_std_error(this);
    emit_message = [](j_common_ptr, int) {};
    error_exit = [](j_common_ptr codec) {
      if (static_cast<JpegErrors*>(codec->err)->ran_out) throw Error(kCutShort);
      std::array<char, JMSG_LENGTH_MAX> message{};
      codec->err->format_message(codec, message.data());
      const char* verb = codec->is_decompressor != 0 ? "read" : "encode";
      throw Error(std::string("cannot ") + verb + " the JPEG picture: " + message.data());
    };
  }
};

/// Stray bytes, odd headers and a missing end marker cost no pixels. Nor does a scan that ends early cost
/// many, if a restart marker follows or it has reached its last row of blocks.
void judge_jpeg_warning(j_common_ptr codec, int /*level*/) {
  const jpeg_decompress_struct& decoder = *reinterpret_cast<j_decompress_ptr>(codec);
  JpegErrors& errors = *static_cast<JpegErrors*>(codec->err);
  errors.ran_out |= errors.msg_code == JWRN_JPEG_EOF;
  if (errors.msg_code != JWRN_HIT_MARKER && errors.msg_code != JWRN_MUST_RESYNC) return;
  const bool restarts = (decoder.unread_marker & ~7) == JPEG_RST0;
  const bool in_last_row =
      decoder.input_iMCU_row > 0 && decoder.input_iMCU_row + 1 == decoder.total_iMCU_rows;
  if (errors.ran_out || !(restarts || in_last_row)) throw Error(kCutShort);
}

/// Each scan of a progressive file costs a pass over the picture, however few its bytes.
void limit_jpeg_scans(j_common_ptr codec) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > kMostScans)
    throw Error("the JPEG picture has more than " + std::to_string(kMostScans) + " scans");
}

/// Whether the scans that were read are known to be all. Arithmetic coding takes a scan's end for zeros.
bool has_every_scan(const jpeg_decompress_struct& decoder) {
  if (decoder.arith_code != 0) return false;
  for (int i = 0; i < decoder.num_components; ++i) {
    if (decoder.comp_info[i].quant_table == nullptr) return false;
    if (decoder.coef_bits != nullptr && std::ranges::count(decoder.coef_bits[i], 0) < DCTSIZE2) return false;
  }
  return true;
}

/// Without a colour profile, as browsers do it. Adobe's programs store 255 for no ink.
Rgba8 from_inks(Rgba8 inks, bool is_inverted) {
  const auto light = [&](int ink) { return is_inverted ? ink : 255 - ink; };
  const auto level = [&](int ink) { return static_cast<uint8_t>((light(ink) * light(inks.a) + 127) / 255); };
  return {level(inks.r), level(inks.g), level(inks.b)};
}

}  // namespace

std::string encode_jpeg(const Image<Rgba8>& image) {
  constexpr int kQuality = 95;
  JpegErrors errors;
  jpeg_compress_struct encoder{};
  encoder.err = &errors;
  jpeg_create_compress(&encoder);
  const std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner(&encoder,
                                                                                      jpeg_destroy_compress);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &bytes, &size);
  encoder.image_width = image.size.width;
  encoder.image_height = image.size.height;
  encoder.input_components = sizeof(Rgba8);
  encoder.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, kQuality, TRUE);
  encoder.comp_info[0].h_samp_factor = encoder.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&encoder, TRUE);
  for (int y = 0; y < image.size.height; ++y) {
    auto* row = const_cast<JSAMPROW>(&image.at(0, y).r);
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  const std::unique_ptr<unsigned char, decltype(&std::free)> buffer(bytes, std::free);
  return {bytes, bytes + size};
}

Image<Rgba8> decode_jpeg(std::string_view bytes) {
  JpegErrors errors;
  errors.emit_message = judge_jpeg_warning;
  jpeg_progress_mgr progress{};
  progress.progress_monitor = limit_jpeg_scans;
  jpeg_decompress_struct decoder{};
  decoder.err = &errors;
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &decoder, jpeg_destroy_decompress);
  decoder.progress = &progress;
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&decoder, TRUE);
  const Size size{static_cast<int>(decoder.image_width), static_cast<int>(decoder.image_height)};
  check_claimed_size(size, bytes.size(), kDeflatedPixelsPerByte);
  const bool has_inks = decoder.out_color_space == JCS_CMYK;
  if (!has_inks) decoder.out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(&decoder);

  Image<Rgba8> image(size);
  for (int y = 0; y < size.height; ++y) {
    JSAMPROW row = &image.at(0, y).r;
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  if (errors.ran_out && !has_every_scan(decoder)) throw Error(kCutShort);
  if (has_inks) {
    for (Rgba8& pixel : image.pixels) pixel = from_inks(pixel, decoder.saw_Adobe_marker != 0);
  }
  return image;
}

}  // namespace raywright
