// glTF 2.0 and GLB: what a file needs, what is chosen of it, and the scene that comes of that.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "base/spelling.h"
#include "base/words.h"
#include "io/gltf/optics.h"
#include "io/gltf/player.h"
#include "scene/animation.h"
#include "scene/contents.h"

namespace raywright {
namespace gltf {
namespace {

/// Those that are read, or that change nothing in the picture.
constexpr auto kKnownExtensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
});

void check_requirements(Document& document) {
  const Json root = document.root();
  if (!root["asset"]) throw Error("this is JSON, but not glTF: it has no 'asset'");
  if (const std::string_view version = root["asset"]["version"].text(); !version.starts_with('2'))
    throw Error(fmt::format("this is glTF of version {}; only 2.0 is read", quote(version)));
  for (const bool required : {true, false}) {
    for (const Json& extension : root[required ? "extensionsRequired" : "extensionsUsed"].items()) {
      const std::string_view name = extension.text();
      if (std::ranges::count(kKnownExtensions, name) > 0) continue;
      if (required)
        throw Error(fmt::format("it requires the extension {}, which is not supported", quote(name)));
      document.leave_out("the extension " + quote(name));
    }
  }
}

/// What has no name is called by its number.
void add_name(std::vector<std::string>& names, std::string_view name) {
  names.push_back(name.empty() ? std::to_string(names.size() + 1) : std::string(name));
}

/// The index of a name, or of a number that counts from 1.
size_t choose_from(const std::vector<std::string>& names, const std::string& wanted, std::string_view kind) {
  if (const auto named = std::ranges::find(names, wanted); named != names.end()) return named - names.begin();
  size_t number = 0;
  const char* end = wanted.data() + wanted.size();
  if (std::from_chars(wanted.data(), end, number).ptr == end && number >= 1 && number <= names.size())
    return number - 1;
  constexpr size_t kMostListed = 20;
  std::vector<std::string> listed;
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i) listed.push_back(quote(names[i]));
  if (names.size() > kMostListed) listed.emplace_back("...");
  if (names.empty()) listed.emplace_back("none");
  throw Error(fmt::format("there is no {} {}: the file has {}{}", kind, quote(wanted),
                          fmt::join(listed, ", "), suggest(wanted, names)));
}

void choose_camera(const Document& document, Rig& rig, Contents& contents) {
  const std::optional<std::string>& wanted = document.file().options.camera;
  std::vector<size_t> nodes;
  std::optional<size_t> by_lens;
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    const Json camera = document.root()["nodes"].item(i)["camera"];
    if (!camera || !rig.nodes[i].shown) continue;
    const std::string_view lens = camera.follow("cameras")["name"].text("");
    if (!by_lens && !lens.empty() && lens == wanted) by_lens = i;
    add_name(contents.cameras, rig.nodes[i].name.empty() ? lens : rig.nodes[i].name);
    nodes.push_back(i);
  }
  if (!wanted) return;
  // The node and the camera that it holds each have a name.
  if (std::ranges::count(contents.cameras, *wanted) > 0) by_lens.reset();
  rig.camera =
      camera_of(document, by_lens ? *by_lens : nodes[choose_from(contents.cameras, *wanted, "camera")]);
}

std::vector<Track> choose_animation(Document& document, Contents& contents) {
  const std::optional<std::string>& wanted = document.file().options.animation;
  for (const Json& animation : document.root()["animations"].items())
    add_name(contents.animations, animation["name"].text(""));
  if (wanted == "none" && std::ranges::count(contents.animations, *wanted) == 0) return {};
  return read_tracks(document, wanted ? std::optional(choose_from(contents.animations, *wanted, "animation"))
                                      : std::nullopt);
}

std::optional<size_t> choose_variant(const Document& document, Contents& contents) {
  const std::optional<std::string>& wanted = document.file().options.variant;
  for (const Json& variant : document.root().extension("KHR_materials_variants")["variants"].items())
    add_name(contents.variants, variant["name"].text(""));
  return wanted ? std::optional(choose_from(contents.variants, *wanted, "variant")) : std::nullopt;
}

Scene read_scene(const std::shared_ptr<Asset>& asset) {
  Document& document = asset->document();
  check_requirements(document);
  const auto contents = std::make_shared<Contents>(Contents{.unit = "m"});
  asset->materials().variant = choose_variant(document, *contents);
  Rig rig = read_rig(document, asset->materials(), choose_animation(document, *contents));
  const std::string left_out = fmt::format("{}", fmt::join(document.left_out(), "; "));
  if (std::ranges::all_of(rig.meshes, &MeshParts::empty)) {
    throw Error("the file's scene has no faces or points, so nothing to draw" +
                (left_out.empty() ? "" : " (left out: " + left_out + ")"));
  }
  choose_camera(document, rig, *contents);

  const auto player = std::make_shared<Player>(std::move(rig), asset);
  Scene scene = player->scene_at(0);
  scene.contents = contents;
  if (player->seconds() > 0) {
    const auto scene_at = [player, contents, file = document.file().name()](double seconds) {
      Scene frame = naming_file(file, [&] { return player->scene_at(seconds); });
      frame.contents = contents;
      return frame;
    };
    scene.animation =
        std::make_shared<Animation>(Animation{.seconds = player->seconds(), .scene_at = scene_at});
  }
  if (!left_out.empty()) document.file().warn("left out " + left_out);
  return scene;
}

}  // namespace
}  // namespace gltf

Scene read_gltf(ModelFile file) {
  const std::string name = file.name();
  const auto asset = std::make_shared<gltf::Asset>(std::move(file));
  return naming_file(name, [&] { return gltf::read_scene(asset); });
}

}  // namespace raywright
