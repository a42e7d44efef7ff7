// OpenEXR files, written as lossless 32-bit floats.
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "image/codecs.h"
#include "image/image_file.h"

namespace raywright {
namespace {

constexpr int kRowsPerRead = 256;

Image<Color> read_pixels(Imf::InputFile& file, size_t file_bytes) {
  const Imath::Box2i window = file.header().dataWindow();
  const auto has = [&](const char* name) { return file.header().channels().findChannel(name) != nullptr; };
  const bool grey = has("Y") && !has("R") && !has("RY");
  if (!grey && !(has("R") && has("G") && has("B"))) {
    throw Error("the picture has neither R, G and B channels nor a lone Y; save it as RGB, without layers");
  }

  Image<Color> image;
  image.size = {window.size().x + 1, window.size().y + 1};
  check_claimed_size(image.size, file_bytes, kInfinity);
  image.pixels.reserve(image.size.area());
  // Memory is touched only as rows arrive, since a header proves nothing.
  for (int row = 0; row < image.size.height; row += kRowsPerRead) {
    const int end = std::min(row + kRowsPerRead, image.size.height);
    image.pixels.resize(Size{image.size.width, end}.area());
    Imf::FrameBuffer buffer;
    const auto read_into = [&](const char* name, float& first) {
      buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &first, window, sizeof(Color)));
    };
    read_into(grey ? "Y" : "R", image.pixels[0].x);
    read_into("G", image.pixels[0].y);
    read_into("B", image.pixels[0].z);
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y + row, window.min.y + end - 1);
  }
  if (grey) {
    for (Color& pixel : image.pixels) pixel = Color::all(pixel.x);
  }
  return image;
}

}  // namespace

std::string encode_exr(const Image<Rgba>& image) {
  Imf::Header header(image.size.width, image.size.height);
  Imf::FrameBuffer buffer;
  const auto add_channel = [&](const char* name, const float& first) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &first, header.dataWindow(), sizeof(Rgba)));
  };
  const Rgba& first = image.pixels.front();
  add_channel("R", first.color.x);
  add_channel("G", first.color.y);
  add_channel("B", first.color.z);
  if (std::ranges::any_of(image.pixels, [](const Rgba& pixel) { return pixel.alpha != 1; })) {
    add_channel("A", first.alpha);
  }

  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // Finishes the file as it goes out of scope.
    file.setFrameBuffer(buffer);
    file.writePixels(image.size.height);
  }
  return stream.str();
}

std::string exr_with_comment(const std::string& file, const std::string& text) {
  Imf::StdISStream in;
  in.str(file);
  Imf::InputFile original(in);
  Imf::Header header = original.header();
  Imf::addComments(header, text);
  Imf::StdOSStream out;
  Imf::OutputFile(out, header).copyPixels(original);
  return out.str();
}

Image<Color> decode_exr(std::string_view bytes) {
  // The library sizes its own buffers as it opens a file, before we can see the header.
  static std::once_flag limits_set;
  std::call_once(limits_set, [] {
    Imf::Header::setMaxImageSize(kMaxImageSide, kMaxImageSide);
    Imf::Header::setMaxTileSize(kMaxImageSide, kMaxImageSide);
  });
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  try {
    Imf::InputFile file(stream);
    return read_pixels(file, bytes.size());
  } catch (const Iex::BaseExc& error) {
    // The library's message opens by naming the stream, which means nothing to the user.
    constexpr std::string_view kEndOfName = "\". ";
    const std::string& message = error.message();
    const size_t name = message.find(kEndOfName);
    throw Error("cannot read the EXR picture: " +
                message.substr(name == std::string::npos ? 0 : name + kEndOfName.size()));
  }
}

}  // namespace raywright
