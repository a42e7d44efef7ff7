// OpenEXR files, written as lossless 32-bit floats.
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/error.h"
#include "image/codecs.h"
#include "image/image_file.h"

namespace raywright {
namespace {

constexpr int kRowsPerRead = 256;

/// The names of red, green and blue, or of one channel that is grey; and the name that alpha would have.
struct ExrChannels {
  std::vector<std::string> colors;
  std::string alpha = "A";
};

ExrChannels choose_channels(const Imf::ChannelList& channels) {
  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  std::vector<std::string> layers, others;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name(), layer = name.substr(0, name.rfind('.') + 1);
    if (name == layer + "R" && has(layer + "G") && has(layer + "B")) layers.push_back(layer);
    if (name != "A") others.push_back(name);
  }
  // Blender calls the picture itself Combined, among its other passes.
  const auto best = std::ranges::min_element(layers, {}, [](const std::string& layer) {
    return std::pair(!layer.empty(), !layer.ends_with("Combined."));
  });
  if (has("Y") && !has("R")) return {{"Y"}};
  if (best != layers.end()) return {{*best + "R", *best + "G", *best + "B"}, *best + "A"};
  if (others.size() == 1) return {others};
  throw Error("the picture has neither R, G and B channels nor a lone grey one; save it as RGB");
}

/// Keeps each colour's CIE XYZ, so a white of another temperature keeps its tint.
void convert_to_rec709(Image<Color>& image, const Imf::Header& header) {
  if (!Imf::hasChromaticities(header)) return;
  const Imf::Chromaticities rec709;
  Imath::M44f matrix;
  try {
    matrix = Imf::RGBtoXYZ(Imf::chromaticities(header), 1) * Imf::XYZtoRGB(rec709, 1);
  } catch (const std::invalid_argument&) {
    return;  // They span no colours, as when a program writes zeros for none.
  }
  if (matrix.equalWithAbsError({}, 1e-3F)) return;
  const auto finite = [](float value) { return std::isfinite(value) ? value : usable_radiance(value); };
  for (Color& pixel : image.pixels) {
    Imath::V3f color;
    matrix.multDirMatrix(Imath::V3f(finite(pixel.x), finite(pixel.y), finite(pixel.z)), color);
    pixel = {color.x, color.y, color.z};
  }
}

/// Has `read_rows` fill a band at a time. Memory is touched only as rows arrive, since a header proves
/// nothing.
template <typename ReadRows>
LinearImage read_in_bands(const Imath::Box2i& window, bool has_alpha, const ReadRows& read_rows) {
  LinearImage image;
  const Size size = image.colors.size = {window.size().x + 1, window.size().y + 1};
  check_claimed_size(size, 1, kInfinity);
  image.colors.pixels.reserve(size.area());
  for (int row = 0; row < size.height; row += kRowsPerRead) {
    const int end = std::min(row + kRowsPerRead, size.height);
    image.colors.pixels.resize(Size{size.width, end}.area());
    if (has_alpha) image.alpha.resize(image.colors.pixels.size());
    read_rows(image, window.min.y + row, window.min.y + end - 1);
  }
  return image;
}

LinearImage read_channels(Imf::InputFile& file) {
  const Imath::Box2i window = file.header().dataWindow();
  const ExrChannels channels = choose_channels(file.header().channels());
  const bool has_alpha = file.header().channels().findChannel(channels.alpha) != nullptr;
  LinearImage whole = read_in_bands(window, has_alpha, [&](LinearImage& image, int first, int last) {
    Imf::FrameBuffer buffer;
    Color& pixel = image.colors.pixels[0];
    const std::array places{&pixel.x, &pixel.y, &pixel.z};
    for (size_t i = 0; i < channels.colors.size(); ++i)
      buffer.insert(channels.colors[i], Imf::Slice::Make(Imf::FLOAT, places[i], window, sizeof(Color)));
    if (has_alpha) buffer.insert(channels.alpha, Imf::Slice::Make(Imf::FLOAT, image.alpha.data(), window));
    file.setFrameBuffer(buffer);
    file.readPixels(first, last);
  });
  if (channels.colors.size() == 1) {
    for (Color& pixel : whole.colors.pixels) pixel = Color::all(pixel.x);
  } else {
    convert_to_rec709(whole.colors, file.header());
  }
  return whole;
}

/// Only this interface of the library, which gives 16-bit floats, turns luminance and chroma into colours.
LinearImage read_luminance_and_chroma(Imf::IStream& stream) {
  stream.seekg(0);
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i window = file.dataWindow();
  LinearImage whole = read_in_bands(window, true, [&](LinearImage& image, int first, int last) {
    const int width = image.colors.size.width;
    std::vector<Imf::Rgba> row(width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = first; y <= last; ++y) {
      file.readPixels(y);
      size_t i = Size{width, y - window.min.y}.area();
      for (const Imf::Rgba& pixel : row) {
        image.colors.pixels[i] = {pixel.r, pixel.g, pixel.b};
        image.alpha[i++] = pixel.a;
      }
    }
  });
  convert_to_rec709(whole.colors, file.header());
  return whole;
}

}  // namespace

std::string encode_exr(std::span<const ImageLayer> layers) {
  const Size size = layers.front().image.size;
  Imf::Header header(size.width, size.height);
  Imf::FrameBuffer buffer;
  for (const ImageLayer& layer : layers) {
    const auto add_channel = [&](const char* letter, const float& first) {
      const std::string name = layer.name.empty() ? letter : layer.name + "." + letter;
      header.channels().insert(name, Imf::Channel(Imf::FLOAT));
      buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &first, header.dataWindow(), sizeof(Rgba)));
    };
    const Rgba& first = layer.image.pixels.front();
    add_channel(layer.is_grey ? "Y" : "R", first.color.x);
    if (!layer.is_grey) {
      add_channel("G", first.color.y);
      add_channel("B", first.color.z);
    }
    if (std::ranges::any_of(layer.image.pixels, [](const Rgba& pixel) { return pixel.alpha != 1; }))
      add_channel("A", first.alpha);
  }

  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // Finishes the file as it goes out of scope.
    file.setFrameBuffer(buffer);
    file.writePixels(size.height);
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

LinearImage decode_exr(std::string_view bytes) {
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
    const bool has_chroma = file.header().channels().findChannel("RY") != nullptr;
    LinearImage image = has_chroma ? read_luminance_and_chroma(stream) : read_channels(file);
    // Some programs write the channel and never fill it.
    if (std::ranges::all_of(image.alpha, [](float alpha) { return alpha == 0; })) image.alpha.clear();
    return image;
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
