#include "bind/python/pictures.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/file.h"
#include "base/packing.h"
#include "job/layers.h"
#include "job/option_values.h"

namespace raywright::python {
namespace {

/// The array takes over the pixels that `make` gives.
template <typename Channel, typename Make>
nb::ndarray<nb::numpy, Channel> array_of(const Make& make) {
  using Made = decltype(make());
  auto image = std::make_unique<Made>();
  {
    const nb::gil_scoped_release released;
    *image = make();
  }
  static_assert(sizeof(image->pixels[0]) == 4 * sizeof(Channel));
  const nb::capsule owner(image.get(), [](void* dying) noexcept { delete static_cast<Made*>(dying); });
  Made& kept = *image.release();
  return {kept.pixels.data(),
          {static_cast<size_t>(kept.size.height), static_cast<size_t>(kept.size.width), 4},
          owner};
}

/// An EXR of the picture holds the other passes too.
std::string encode(const Layers& layers, size_t layer, const std::filesystem::path& file) {
  const nb::gil_scoped_release released;
  const bool takes_all = layer == 0 && image_format_for(file) == ImageFormat::kExr;
  return encode_for(file, layers.encoder,
                    takes_all ? std::span(layers.pictures) : std::span(&layers.pictures.at(layer), 1));
}

nb::bytes to_bytes(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

// For other processes with the same package, and so with no version.

std::string pack(const Layers& layers) {
  Packer packer;
  packer.put(layers.encoder).put_list(layers.cameras).put(layers.parts.size()).put(layers.pictures.size());
  for (const std::string& name : layers.parts) packer.put_list(name);
  for (const auto& [subject, shadow, pass] : layers.pictures)
    packer.put(pass).put(subject.size).put_list(subject.pixels).put(shadow.size).put_list(shadow.pixels);
  return std::move(packer.bytes);
}

template <typename Pixel>
void unpack(Unpacker& unpacker, Image<Pixel>& image) {
  image.size = unpacker.get<Size>();
  image.pixels = unpacker.get_list<Pixel>();
}

Layers unpack(std::string_view bytes) {
  Unpacker unpacker(bytes);
  Layers layers;
  layers.encoder = unpacker.get<PictureEncoder>();
  layers.cameras = unpacker.get_list<CameraMatrices>();
  layers.parts.resize(unpacker.get<size_t>());
  layers.pictures.resize(unpacker.get<size_t>());
  for (std::string& name : layers.parts) name = unpacker.get_text();
  for (auto& [subject, shadow, pass] : layers.pictures) {
    pass = unpacker.get<Pass>();
    unpack(unpacker, subject);
    unpack(unpacker, shadow);
  }
  return layers;
}

}  // namespace

void bind_pictures(nb::module_& module) {
  nb::class_<CameraMatrices>(module, "CameraMatrices")
      .def_ro("intrinsics", &CameraMatrices::intrinsics)
      .def_ro("world_to_camera", &CameraMatrices::world_to_camera)
      .def_ro("orthographic", &CameraMatrices::is_orthographic);
  nb::class_<Layers>(module, "Layers")
      .def_ro("cameras", &Layers::cameras)
      .def_prop_ro("parts", [](const Layers& own) { return to_python(own.parts); })
      .def_prop_ro("names",
                   [](const Layers& own) {
                     std::vector<std::string> names;
                     names.reserve(own.pictures.size());
                     for (const Picture& picture : own.pictures)
                       names.push_back(pass_names()[static_cast<size_t>(picture.pass)]);
                     return names;
                   })
      .def("srgb",
           [](const Layers& own, size_t layer) {
             return array_of<uint8_t>([&] { return own.encoder.for_display(own.pictures.at(layer)); });
           })
      .def("linear",
           [](const Layers& own, size_t layer) {
             return array_of<float>([&] { return own.encoder.linear(own.pictures.at(layer)); });
           })
      .def("encode", [](const Layers& own, size_t layer,
                        const std::filesystem::path& file) { return to_bytes(encode(own, layer, file)); })
      .def("save", [](const Layers& own, size_t layer,
                      const std::filesystem::path& file) { write_file(file, encode(own, layer, file)); })
      .def("__getstate__", [](const Layers& own) { return to_bytes(pack(own)); })
      .def("__setstate__", [](Layers& place, const nb::bytes& state) {
        new (&place) Layers(unpack({state.c_str(), state.size()}));
      });
}

}  // namespace raywright::python
