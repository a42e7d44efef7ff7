#include "io/threemf/project.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

namespace raywright::threemf {
namespace {

constexpr std::string_view kPrusaObjects = "Metadata/Slic3r_PE_model.config";
constexpr std::string_view kPrusaSettings = "Metadata/Slic3r_PE.config";
constexpr std::string_view kBambuObjects = "Metadata/model_settings.config";
constexpr std::string_view kBambuSettings = "Metadata/project_settings.config";

Volume::Role role_named(std::string_view type) {
  if (type == "NegativeVolume" || type == "negative_part") return Volume::Role::kNegative;
  for (const std::string_view hidden : {"ParameterModifier", "SupportBlocker", "SupportEnforcer",
                                        "modifier_part", "support_blocker", "support_enforcer"}) {
    if (type == hidden) return Volume::Role::kHidden;
  }
  return Volume::Role::kPart;
}

Children read_volume(const Element& element, Volume& volume) {
  volume = {.role = role_named(element.text("subtype")), .object = element.index("id", kNoId)};
  if (element.find("firstid") != nullptr) {
    volume.first_triangle = element.index("firstid");
    volume.end_triangle = size_t{element.index("lastid")} + 1;
  }
  return {[&volume](const Element& setting) -> Children {
    const std::string_view key = setting.text("key");
    const std::string_view value = setting.text("value");
    if (key == "name") volume.name = value;
    if (key == "extruder") volume.filament = setting.index("value", 0);
    if (key == "volume_type" || key == "part_type") volume.role = role_named(value);
    // Older files have this alone; newer ones follow it with the type.
    if (key == "modifier" && value == "1" && volume.role == Volume::Role::kPart)
      volume.role = Volume::Role::kHidden;
    return {};
  }};
}

Children read_object_settings(ObjectSettings& object) {
  return {[&object](const Element& child) -> Children {
    if (child.name() == "part" || child.name() == "volume")
      return read_volume(child, object.volumes.emplace_back());
    if (child.text("key") == "name") object.name = child.text("value");
    if (child.text("key") == "extruder") object.filament = child.index("value", 0);
    return {};
  }};
}

/// A plate knows an item by its object, and by how many earlier items place the same one.
struct ListedPlate {
  struct Instance {
    uint32_t object = kNoId, number = 0;
  };

  std::string name;
  std::vector<Instance> instances;
};

Children read_plate(ListedPlate& plate) {
  return {[&plate](const Element& child) -> Children {
    if (child.text("key") == "plater_name") plate.name = child.text("value");
    if (child.name() != "model_instance") return {};
    return {[&instance = plate.instances.emplace_back()](const Element& setting) -> Children {
      if (setting.text("key") == "object_id") instance.object = setting.index("value");
      if (setting.text("key") == "instance_id") instance.number = setting.index("value");
      return {};
    }};
  }};
}

void read_objects_and_plates(const Package& package, std::string_view part, const ModelPart& root,
                             Project& project) {
  std::map<uint32_t, ObjectSettings> objects;
  std::vector<ListedPlate> plates;
  const auto read_section = [&](const Element& section) -> Children {
    if (section.name() == "object") return read_object_settings(objects[section.index("id")]);
    return section.name() == "plate" ? read_plate(plates.emplace_back()) : Children{};
  };
  read_xml(package, part, {[&](const Element& /*config*/) { return Children{read_section}; }});
  project.objects = std::move(objects);

  std::map<uint32_t, std::vector<size_t>> items_of;
  for (size_t i = 0; i < root.items.size(); ++i) items_of[root.items[i].object].push_back(i);
  for (const ListedPlate& listed : plates) {
    BuildPlate& plate = project.plates.emplace_back(BuildPlate{listed.name, {}});
    for (const auto& [object, number] : listed.instances) {
      if (number < items_of[object].size()) plate.items.push_back(items_of[object][number]);
    }
  }
}

void add_filament(std::optional<Rgba> color, std::string_view type, Project& project) {
  project.filaments.push_back(color ? filament_material(project.filaments.size() + 1, color->color, type)
                                    : nullptr);
}

void read_bambu_settings(const Package& package, Project& project) {
  using Json = nlohmann::json;
  const Json settings = Json::parse(package.read(kBambuSettings), nullptr, false);
  if (!settings.is_object()) throw Error(package.place(kBambuSettings), "this is not a JSON object");
  const auto entry = [&](const char* key, size_t i) -> std::optional<std::string> {
    const auto list = settings.find(key);
    if (list == settings.end() || !list->is_array() || i >= list->size()) return std::nullopt;
    return (*list)[i].is_string() ? (*list)[i].get<std::string>() : "";
  };
  for (size_t i = 0; const auto color = entry("filament_colour", i); ++i)
    add_filament(parse_hex_color(*color), entry("filament_type", i).value_or(""), project);
}

/// From lines such as `; extruder_colour = "";#FF8000`: the values between the semicolons, without quotes.
std::vector<std::string_view> prusa_setting(std::string_view settings, std::string_view key) {
  const std::string start = fmt::format("; {} = ", key);
  const size_t at = settings.find(start);
  if (at == std::string_view::npos) return {};
  std::string_view line = settings.substr(at + start.size());
  line = line.substr(0, line.find_first_of("\r\n"));
  std::vector<std::string_view> values;
  for (size_t from = 0; from <= line.size();) {
    const std::string_view value = line.substr(from, line.find(';', from) - from);
    from += value.size() + 1;
    values.push_back(value.size() >= 2 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value);
  }
  return values;
}

/// From corners such as "0x0,250x0,250x210,0x210".
Bounds3d bed_of(std::string_view shape) {
  const std::vector<std::string_view> numbers = split_list(shape, "x,");
  Bounds3d bed;
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
    Vec3d corner;
    std::from_chars(numbers[i].data(), numbers[i].data() + numbers[i].size(), corner.x);
    std::from_chars(numbers[i + 1].data(), numbers[i + 1].data() + numbers[i + 1].size(), corner.y);
    bed.extend(corner);
  }
  return bed;
}

/// PrusaSlicer lists no plates. Since 2.9 it lays up to nine beds out in a grid, and an item is on the bed
/// where it stands. If an item is on none, or a bed is passed over, the project is not of that kind.
std::vector<BuildPlate> beds_in_use(const Bounds3d& bed, const ModelPart& root) {
  constexpr std::array<std::array<int, 2>, 9> kGrid{
      {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}};
  const Vec3d pitch = bed.size() + Vec3d::all(std::min(100.0, 0.3 * length(bed.size())));
  std::map<uint32_t, Bounds3d> bounds;
  for (const auto& [id, object] : root.objects) {
    Bounds3d& box = bounds[id];
    for (const Vec3d position : object.positions) box.extend(position);
  }
  std::vector<BuildPlate> plates;
  for (size_t i = 0; i < root.items.size(); ++i) {
    const Vec3d middle = root.items[i].transform.point(bounds[root.items[i].object].center());
    const auto* cell = std::ranges::find_if(kGrid, [&](const std::array<int, 2>& at) {
      const Vec3d off = abs(middle - bed.center() - Vec3d{pitch.x * at[0], pitch.y * at[1], 0});
      return 2 * off.x <= bed.size().x && 2 * off.y <= bed.size().y;
    });
    if (cell == kGrid.end()) return {};
    const auto number = static_cast<size_t>(cell - kGrid.begin());
    plates.resize(std::max(plates.size(), number + 1));
    plates[number].items.push_back(i);
  }
  if (std::ranges::any_of(plates, [](const BuildPlate& plate) { return plate.items.empty(); })) return {};
  return plates;
}

void read_prusa_settings(const Package& package, const ModelPart& root, Project& project) {
  const std::string settings = package.read(kPrusaSettings);
  // A colour given to the extruder overrules its filament's.
  std::vector<std::string_view> extruders = prusa_setting(settings, "extruder_colour");
  std::vector<std::string_view> filaments = prusa_setting(settings, "filament_colour");
  std::vector<std::string_view> types = prusa_setting(settings, "filament_type");
  const size_t count = std::min<size_t>(std::max(extruders.size(), filaments.size()), UINT8_MAX);
  for (auto* list : {&extruders, &filaments, &types}) list->resize(count);
  for (size_t i = 0; i < count; ++i)
    add_filament(parse_hex_color(extruders[i].empty() ? filaments[i] : extruders[i]), types[i], project);

  const std::vector<std::string_view> shape = prusa_setting(settings, "bed_shape");
  if (!shape.empty() && root.items.size() > 1) project.plates = beds_in_use(bed_of(shape[0]), root);
}

}  // namespace

MaterialPtr filament_material(size_t number, Color color, std::string_view type) {
  Material material{kPrintedPlastic, fmt::format("filament {}", number)};
  if (!type.empty()) material.name += fmt::format(", {}", type);
  material.color = color;
  return std::make_shared<Material>(std::move(material));
}

Project read_project(const Package& package, const ModelPart& root, const WarningSink& warn) {
  Project project;
  const auto attempt = [&](std::string_view part, std::string_view loss, const auto& read) {
    try {
      if (package.has(part)) read();
    } catch (const Error& error) {
      warn(fmt::format("{}; {}", error.what(), loss));
    }
  };
  const bool is_bambu = package.has(kBambuObjects) || package.has(kBambuSettings);
  const std::string_view objects = is_bambu ? kBambuObjects : kPrusaObjects;
  attempt(objects, "the slicer's parts and plates are not told apart",
          [&] { read_objects_and_plates(package, objects, root, project); });
  attempt(is_bambu ? kBambuSettings : kPrusaSettings, "the filaments' colours are left out", [&] {
    is_bambu ? read_bambu_settings(package, project) : read_prusa_settings(package, root, project);
  });
  return project;
}

}  // namespace raywright::threemf
