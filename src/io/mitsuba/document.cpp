#include "io/mitsuba/document.h"

#include <fmt/core.h>

#include <pugixml.hpp>

#include "base/spelling.h"
#include "io/interchange/camera.h"
#include "io/text.h"

namespace raywright::mitsuba {
namespace {

constexpr auto kFamilies = std::to_array<std::string_view>(
    {"shape", "bsdf", "texture", "emitter", "sensor", "film", "sampler", "rfilter", "integrator", "medium",
     "phase", "volume", "spectrum", "subsurface"});
/// The numbers of a transform, and before them in an animation its time.
constexpr size_t kMatrixNumbers = 12;

/// "intIOR" becomes "int_ior".
std::string with_underscores(std::string_view name) {
  std::string result;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && to_lower(name[i]) != name[i] && name[i - 1] >= 'a' && name[i - 1] <= 'z') result += '_';
    result += to_lower(name[i]);
  }
  return result;
}

Transform matrix_at(const double* m) {
  return {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

}  // namespace

/// Of one file.
class DocumentReader {
 public:
  using Defaults = std::map<std::string, std::string, std::less<>>;

  DocumentReader(Document& document, Defaults& defaults, std::string_view text, const Place& start,
                 size_t depth)
      : document_(document), defaults_(defaults), text_(text), place_(start), depth_(depth) {}

  /// What the file holds goes into `parent`.
  void read_into(Plugin& parent, bool is_first) {
    pugi::xml_document tree;
    const pugi::xml_parse_result result =
        tree.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result)
      move_to(result.offset)
          .fail(fmt::format("the XML is malformed or truncated: {}", lower_case(result.description())));
    const pugi::xml_node root = tree.document_element();
    const Place place = move_to(root.offset_debug());
    const std::string_view version = root.attribute("version").value();
    is_old_ = version.empty() ? parent.is_old : version.starts_with("0.") || version.starts_with("1.");
    if (std::string_view(root.name()) == "scene") {
      if (is_first) std::tie(parent.place, parent.is_old) = std::tie(place, is_old_);
      return read_children(root, parent);
    }
    if (is_first && std::ranges::count(kFamilies, root.name()) == 0)
      place.fail(
          fmt::format("this is no Mitsuba scene: it starts with {}, and not <scene>", quote(root.name())));
    parent.place = is_first ? place : parent.place;
    place.naming([&] { read_element(root, parent); });
  }

 private:
  /// Elements come in order, so lines are counted onwards.
  const Place& move_to(ptrdiff_t offset) {
    const size_t end = std::clamp<size_t>(std::max<ptrdiff_t>(offset, 0), counted_, text_.size());
    place_.line += count_line_breaks(text_.substr(counted_, end - counted_));
    counted_ = end;
    return place_;
  }

  std::string substituted(std::string_view text) const {
    constexpr size_t kMostAdded = 1 << 16;
    const size_t most = text.size() + kMostAdded;
    std::string result;
    for (size_t mark = 0; (mark = text.find('$')) != std::string_view::npos;) {
      result += text.substr(0, mark);
      text.remove_prefix(mark + 1);
      const std::string_view whole(text.begin(),
                                   std::ranges::find_if(text.substr(0, interchange::kMaxNesting), [](char c) {
                                     return c != '_' && std::isalnum(static_cast<unsigned char>(c)) == 0;
                                   }));
      std::string_view name = whole;
      while (!name.empty() && !defaults_.contains(name)) name.remove_suffix(1);
      if (name.empty() && !whole.empty())
        throw Error(fmt::format("${0} has no value; add <default name=\"{0}\" value=\"...\"/>", whole));
      result += name.empty() ? "$" : defaults_.find(name)->second;
      text.remove_prefix(name.size());
      if (result.size() > most) throw Error("its defaults make a value longer than the limit of 64 KiB");
    }
    return result += text;
  }

  std::string optional_text(const pugi::xml_node& element, const char* name) const {
    return substituted(element.attribute(name).value());
  }
  std::string text(const pugi::xml_node& element, const char* name) const {
    if (element.attribute(name).empty())
      throw Error(fmt::format("<{}> needs the attribute '{}'", printable(element.name()), name));
    return optional_text(element, name);
  }
  std::vector<double> numbers(const pugi::xml_node& element, const char* name,
                              std::initializer_list<size_t> counts) const {
    std::vector<double> all = interchange::numbers_in(text(element, name));
    if (std::ranges::count(counts, all.size()) == 0)
      throw Error(
          fmt::format("'{}' of <{}> cannot be {} numbers", name, printable(element.name()), all.size()));
    return all;
  }
  Vec3d triple(const pugi::xml_node& element, const char* name) const {
    const std::vector<double> all = numbers(element, name, {1, 3});
    return all.size() == 1 ? Vec3d::all(all[0]) : Vec3d{all[0], all[1], all[2]};
  }
  /// From `value`, or from `x`, `y` and `z`.
  Vec3d vector(const pugi::xml_node& element, double fallback) const {
    if (!element.attribute("value").empty()) return triple(element, "value");
    const auto along = [&](const char* axis) {
      return element.attribute(axis).empty() ? fallback : numbers(element, axis, {1})[0];
    };
    return {along("x"), along("y"), along("z")};
  }

  Transform step_of(const pugi::xml_node& element) const {
    const std::string tag = lower_case(element.name());
    if (tag == "translate") return Transform::translation(vector(element, 0));
    if (tag == "scale") return Transform::scaling(vector(element, 1));
    if (tag == "rotate") {
      const double degrees = numbers(element, "angle", {1})[0];
      if (degrees == 0) return {};
      if (!is_finite(normalize(vector(element, 0))))
        throw Error("<rotate> needs an axis that has some length");
      return Transform::rotation(vector(element, 0), degrees);
    }
    if (tag == "lookat") {
      const Vec3d from = triple(element, "origin"), to = triple(element, "target");
      const Vec3d up = element.attribute("up").empty() ? Vec3d{} : triple(element, "up");
      return interchange::look_at(
          from, to, up != Vec3d{} || from == to ? up : Frame<double>::around(normalize(to - from)).x);
    }
    if (tag != "matrix") throw Error(fmt::format("{} is no step of a transform", quote(element.name())));
    const std::vector<double> m = numbers(element, "value", {9, 16});
    const size_t row = m.size() == 9 ? 3 : 4;
    const auto column = [&](size_t i) { return i < row ? Vec3d{m[i], m[row + i], m[2 * row + i]} : Vec3d{}; };
    return {column(0), column(1), column(2), column(3)};
  }

  template <typename Visit>
  void for_each_element(const pugi::xml_node& parent, const Visit& visit) {
    for (const pugi::xml_node& element : parent.children()) {
      if (element.type() == pugi::node_element)
        Place(move_to(element.offset_debug())).naming([&] { visit(element); });
    }
  }

  void read_transform(const pugi::xml_node& element, std::vector<double>& out) {
    Transform all;
    for_each_element(element,
                     [&](const pugi::xml_node& step) { all = interchange::checked(step_of(step) * all); });
    for (const Vec3d column : {all.x, all.y, all.z, all.origin})
      out.insert(out.end(), {column.x, column.y, column.z});
  }

  void read_value(const pugi::xml_node& element, Parameter& value) {
    const std::string& tag = value.type;
    if (tag == "transform") return read_transform(element, value.numbers);
    if (tag == "animation") {
      return for_each_element(element, [&](const pugi::xml_node& key) {
        value.numbers.push_back(numbers(key, "time", {1})[0]);
        read_transform(key, value.numbers);
      });
    }
    if (tag == "point" || tag == "vector") {
      const Vec3d own = vector(element, 0);
      value.numbers = {own.x, own.y, own.z};
    } else if (tag == "ref") {
      value.words = {text(element, "id")};
    } else if (tag == "blackbody") {
      std::string kelvin = text(element, "temperature");
      std::erase_if(kelvin, [](char c) { return to_lower(c) == 'k'; });
      value.numbers = interchange::numbers_in(kelvin + ' ' + optional_text(element, "scale"));
    } else if (tag == "spectrum" && !element.attribute("filename").empty()) {
      value.words = {text(element, "filename")};
    } else if (tag == "string" || tag == "boolean" ||
               (tag.ends_with("rgb") && text(element, "value").starts_with('#'))) {
      value.words = {text(element, "value")};
    } else if (tag == "float" || tag == "integer" || tag == "rgb" || tag == "srgb" || tag == "spectrum") {
      value.numbers = interchange::numbers_in(text(element, "value"));
      // Three plain numbers are a colour.
      if (tag == "spectrum" && value.numbers.size() == 3) value.type = "rgb";
    } else {
      std::vector<std::string> known{"float",  "integer",   "string", "boolean", "rgb",    "point",
                                     "vector", "transform", "ref",    "include", "default"};
      known.insert(known.end(), kFamilies.begin(), kFamilies.end());
      throw Error(fmt::format("the element {} is unknown{}", quote(tag), suggest(tag, known)));
    }
  }

  void name_plugin(const std::string& id, size_t number) {
    if (!id.empty() && !document_.ids_.try_emplace(id, number).second)
      throw Error("two things have the id " + quote(id));
  }

  size_t read_plugin(const pugi::xml_node& element) {
    const size_t number = document_.plugins_.size();
    Plugin& plugin = document_.plugins_.emplace_back();
    plugin.family = element.name();
    plugin.type = lower_case(text(element, "type"));
    plugin.place = place_;
    plugin.id = optional_text(element, "id");
    plugin.is_old = is_old_;
    name_plugin(plugin.id, number);
    read_children(element, plugin);
    return number;
  }

  void read_element(const pugi::xml_node& element, Plugin& parent) {
    const std::string_view tag = element.name();
    if (tag == "default") {
      defaults_.try_emplace(text(element, "name"), text(element, "value"));
    } else if (tag == "include") {
      document_.importer_.include(text(element, "filename"), [&](std::string_view inner, Place start) {
        DocumentReader(document_, defaults_, inner, start, depth_).read_into(parent, false);
      });
    } else if (tag == "path") {
      document_.importer_.add_search_folder(std::filesystem::path(*place_.file).parent_path() /
                                            text(element, "value"));
    } else if (tag == "alias") {
      const auto known = document_.ids_.find(text(element, "id"));
      if (known == document_.ids_.end()) throw Error("nothing has the id " + quote(text(element, "id")));
      name_plugin(text(element, "as"), known->second);
    } else {
      Parameter parameter{std::string(tag), optional_text(element, "name"), place_};
      if (is_old_) parameter.name = with_underscores(parameter.name);
      if (std::ranges::count(kFamilies, tag) > 0 &&
          (tag != "spectrum" || !element.attribute("type").empty())) {
        parameter.plugin = read_plugin(element);
      } else {
        read_value(element, parameter);
      }
      parent.add() = std::move(parameter);
    }
  }

  void read_children(const pugi::xml_node& element, Plugin& plugin) {
    if (++depth_ > interchange::kMaxNesting)
      place_.fail(fmt::format("elements nest deeper than the limit of {}", interchange::kMaxNesting));
    for_each_element(element, [&](const pugi::xml_node& child) { read_element(child, plugin); });
    --depth_;
  }

  Document& document_;
  Defaults& defaults_;
  std::string_view text_;
  Place place_;
  size_t depth_, counted_ = 0;
  bool is_old_ = false;
};

Transform Plugin::transform(std::string_view name, double time) const {
  const Parameter* found = find(name);
  if (found == nullptr) return {};
  if (found->type == "transform") return matrix_at(found->numbers.data());
  if (found->type != "animation" || found->numbers.empty()) found->fail("must be a <transform>");
  constexpr size_t kStride = kMatrixNumbers + 1;
  const double* key = found->numbers.data();
  const double* last = key + found->numbers.size() - kStride;
  while (key != last && key[kStride] <= time) key += kStride;
  if (key == last || time <= *key) return matrix_at(key + 1);
  return between(matrix_at(key + 1), matrix_at(key + kStride + 1), (time - *key) / (key[kStride] - *key));
}

Document::Document(std::string bytes, Importer& importer) : importer_(importer) {
  Plugin& scene = plugins_.emplace_back();
  scene.family = "element";
  scene.type = "scene";
  DocumentReader::Defaults defaults;
  importer.read_first(std::move(bytes), [&](std::string_view text, Place start) {
    DocumentReader(*this, defaults, text, start, 0).read_into(scene, true);
  });
}

const Plugin* Document::plugin_of(const Parameter& parameter) const {
  if (parameter.type != "ref") return parameter.plugin != SIZE_MAX ? &plugins_[parameter.plugin] : nullptr;
  const auto known = ids_.find(parameter.word());
  if (known == ids_.end()) parameter.place.fail("nothing has the id " + quote(parameter.word()));
  return &plugins_[known->second];
}

std::vector<const Plugin*> Document::children(const Plugin& parent, std::string_view family) const {
  std::vector<const Plugin*> found;
  for (const Parameter& parameter : parent.all()) {
    const Plugin* plugin = plugin_of(parameter);
    if (plugin == nullptr || plugin->family != family) continue;
    parameter.is_read = true;
    found.push_back(plugin);
  }
  return found;
}

const Plugin* Document::child(const Plugin& parent, std::string_view family) const {
  const std::vector<const Plugin*> all = children(parent, family);
  return all.empty() ? nullptr : all.front();
}

void Document::enter(const Plugin& plugin) {
  if (std::ranges::count(open_, &plugin) > 0)
    plugin.place.fail(plugin.title() + " refers to itself, in a cycle");
  if (open_.size() > interchange::kMaxNesting)
    plugin.place.fail(fmt::format("references nest deeper than the limit of {}", interchange::kMaxNesting));
  open_.push_back(&plugin);
}

}  // namespace raywright::mitsuba
