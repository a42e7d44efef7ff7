// pbrt-v4's scenes: the directives, and the state that they change.
#include <fmt/core.h>

#include "base/spelling.h"
#include "base/words.h"
#include "io/interchange/camera.h"
#include "io/interchange/meshes.h"
#include "io/pbrt/looks.h"
#include "io/pbrt/options.h"
#include "io/pbrt/shapes.h"
#include "scene/model_limits.h"
#include "scene/shape_nodes.h"

namespace raywright::pbrt {
namespace {

struct GraphicsState {
  TransformPair transforms{};
  std::array<bool, 2> is_active{true, true};
  bool is_reversed = false;
  Look look{};
  /// Null for sRGB.
  Shared<Transform> color_space{};
  /// What `Attribute` has set, by the family that it is for. Null if nothing.
  Shared<std::multimap<std::string, Parameter>> attributes{};
};

/// What the world or an object holds.
struct NodeList {
  std::vector<NodePtr> nodes{};
  size_t placements = 0;
  /// Whether its last shape was a 'trianglemesh'.
  bool ends_in_listed_mesh = false;
};

class SceneReader {
 public:
  explicit SceneReader(ModelFile file) : importer_(file), values_(importer_), looks_(values_) {
    importer_.read_first(std::move(file.bytes), [&](std::string_view text, Place place) {
      options_.emplace(importer_, place_ = place);
      read(text, place);
    });
  }

  Scene finish() && {
    if (!saved_.empty())
      saved_.back().place.fail(fmt::format("{}Begin has no end; is the file truncated?", saved_.back().kind));
    if (world_.nodes.empty() && !is_in_world_) place_.fail("the file has no WorldBegin and no shapes");
    for (const auto& [name, object] : objects_) {
      if (!object.is_defined) object.place.fail("no object is named " + quote(name));
      world_.placements += object.uses * object.placements;
    }
    place_.naming([&] { check_limit(world_.placements, kMaxPlacements, "instances"); });
    scene_.medium = looks_.finish(options_->has_media(), camera_medium_);
    importer_.finish_files();
    scene_.root = group_of(std::move(world_.nodes));
    // A file of shapes alone is a model.
    scene_.wants_studio = !is_in_world_;
    if (is_in_world_) options_->apply_to(scene_);
    return std::move(scene_);
  }

 private:
  struct Directive {
    std::string_view name;
    void (SceneReader::*run)();
  };
  struct Saved {
    GraphicsState state;
    /// "Attribute", "Transform" or "Object".
    std::string_view kind;
    Place place;
  };
  struct Object {
    std::shared_ptr<Node> node = std::make_shared<Node>();
    Place place{};
    bool is_defined = false;
    size_t uses = 0, placements = 0;
  };

  static std::span<const Directive> directives();

  void read(std::string_view text, const Place& first_line) {
    Tokenizer tokens(text, first_line);
    Tokenizer* const outer = std::exchange(tokens_, &tokens);
    for (std::string_view word; !(word = tokens.bare_word()).empty();) {
      const Place place = place_ = tokens.place();
      const auto found = std::ranges::find(directives(), word, &Directive::name);
      if (found == directives().end())
        place.fail(
            fmt::format("the directive {} is unknown{}", quote(word), suggest(word, names_in(directives()))));
      directive_ = found->name;
      place.naming([&] { (this->*found->run)(); });
    }
    tokens_ = outer;
  }

  template <size_t kCount>
  std::array<double, kCount> numbers() {
    std::array<double, kCount> values{};
    tokens_->read(values);
    return values;
  }
  Vec3d vector() {
    const auto [x, y, z] = numbers<3>();
    return {x, y, z};
  }

  /// Good until the next call.
  Parameters& parameters(std::string_view family, std::string type) {
    Parameters& own = parameters_;
    own.clear();
    own.family = family;
    own.type = std::move(type);
    own.place = place_;
    tokens_->read_parameters(own);
    if (state_.color_space) convert_colors(own, *state_.color_space);
    if (!state_.attributes) return own;
    for (auto [entry, end] = state_.attributes->equal_range(own.family); entry != end; ++entry)
      (own.add() = entry->second).is_read = true;
    return own;
  }
  Parameters& typed(std::string_view family) { return parameters(family, tokens_->quoted()); }
  /// Of something whose type is one of its parameters. It takes the memory that it has with it.
  Parameters with_named_type(std::string_view family) {
    Parameters own = std::exchange(parameters(family, ""), {});
    own.type = own.need("type").word();
    return own;
  }

  // Transforms.

  template <typename Change>
  void change_transforms(const Change& change) {
    for (size_t i = 0; i < 2; ++i) {
      if (state_.is_active[i]) state_.transforms[i] = change(state_.transforms[i]);
    }
  }
  void concatenate(const Transform& inner) {
    change_transforms([&](const Transform& own) { return own * inner; });
  }
  Transform matrix() {
    const std::array<double, 16> m = numbers<16>();
    constexpr double kRounding = 1e-4;
    if (!(std::abs(m[3]) + std::abs(m[7]) + std::abs(m[11]) < kRounding * std::abs(m[15])))
      throw Error("the matrix is not affine; it is written column by column");
    const auto column = [&](size_t first) { return Vec3d{m[first], m[first + 1], m[first + 2]} / m[15]; };
    return {column(0), column(4), column(8), column(12)};
  }
  const Transform& still_transform() {
    if (state_.transforms[0] != state_.transforms[1])
      importer_.approximate(place_, fmt::format("the motion of a {}", directive_), "by its start");
    return interchange::checked(state_.transforms[0]);
  }

  void identity() {
    change_transforms([](const Transform&) { return Transform{}; });
  }
  void translate() { concatenate(Transform::translation(vector())); }
  void scale() { concatenate(Transform::scaling(vector())); }
  void rotate() {
    const auto [degrees, x, y, z] = numbers<4>();
    if (degrees == 0) return;
    if (!is_finite(normalize(Vec3d{x, y, z}))) throw Error("Rotate needs an axis that has some length");
    concatenate(Transform::rotation({x, y, z}, degrees));
  }
  void look_at() {
    const Vec3d from = vector(), to = vector(), up = vector();
    concatenate(interchange::look_at(from, to, up).inverse());
  }
  void concat_transform() { concatenate(matrix()); }
  void transform() {
    identity();
    concat_transform();
  }
  void coordinate_system() { systems_[tokens_->quoted()] = state_.transforms; }
  void use_coordinate_system() {
    const std::string name = tokens_->quoted();
    if (!systems_.contains(name))
      return importer_.warn(place_, "no coordinate system is named " + quote(name));
    state_.transforms = systems_[name];
  }
  void active_transform() {
    const std::string_view which = tokens_->bare_word();
    state_.is_active = {which == "StartTime" || which == "All", which == "EndTime" || which == "All"};
    if (state_.is_active == std::array{false, false})
      throw Error("ActiveTransform takes StartTime, EndTime or All");
  }
  void transform_times() {
    const auto [start, end] = numbers<2>();
    options_->set_times(start, end);
  }

  // The state as a whole.

  void begin() {
    constexpr size_t kMostSaved = 1 << 16;
    if (saved_.size() == kMostSaved)
      throw Error(fmt::format("blocks nest deeper than the limit of {}", kMostSaved));
    saved_.push_back(
        {state_, directive_.substr(0, directive_.size() - std::string_view("Begin").size()), place_});
  }
  void end() {
    if (saved_.empty() || (directive_ == "ObjectEnd") != (saved_.back().kind == "Object")) {
      throw Error(saved_.empty() ? fmt::format("{} ends nothing", directive_)
                                 : fmt::format("{} cannot end the {}Begin of {}", directive_,
                                               saved_.back().kind, saved_.back().place.text()));
    }
    state_ = std::move(saved_.back().state);
    saved_.pop_back();
  }
  void attribute() {
    const std::string family = tokens_->quoted();
    auto all = state_.attributes ? *state_.attributes : std::multimap<std::string, Parameter>();
    for (const Parameter& added : parameters("", "").all()) {
      std::erase_if(
          all, [&](const auto& entry) { return entry.first == family && entry.second.name == added.name; });
      all.emplace(family, added);
      check_limit(all.size(), interchange::kMaxNesting, "attributes");
    }
    state_.attributes = std::make_shared<decltype(all)>(std::move(all));
  }
  void color_space() {
    state_.color_space = std::make_shared<Transform>(color_space_named(tokens_->quoted()));
  }
  void reverse_orientation() { state_.is_reversed = !state_.is_reversed; }

  void include() {
    importer_.include(tokens_->quoted(), [&](std::string_view text, Place place) { read(text, place); });
  }
  void import_file() {
    GraphicsState before = state_;
    include();
    state_ = std::move(before);
  }

  // Options.

  void option() {
    if (is_in_world_) throw Error(fmt::format("{} must come before WorldBegin", directive_));
    options_->set(directive_, typed(""));
    if (directive_ != "Camera") return;
    options_->place_camera(
        systems_["camera"] = {state_.transforms[0].inverse(), state_.transforms[1].inverse()});
    camera_medium_ = state_.look.outside;
  }
  /// pbrt's parser takes a bare name, and its manual shows a type too.
  void global_option() {
    const std::string name = lower_case(tokens_->quoted());
    const std::string value = tokens_->any_value();
    if (name.ends_with("displacementedgescale") || (name.ends_with("forcediffuse") && value == "true"))
      importer_.warn(place_, "the option " + quote(name) + " is left out");
  }
  void world_begin() {
    if (std::exchange(is_in_world_, true)) throw Error("there is a second WorldBegin");
    state_.transforms = systems_["world"] = {};
    state_.is_active = {true, true};
  }
  void world_end() { refuse_version_3(place_, "WorldEnd"); }

  // What shapes look like.

  void texture() {
    const std::string name = tokens_->quoted(), kind = tokens_->quoted();
    if (kind == "color") refuse_version_3(place_, "a texture of the kind 'color'");
    if (kind != "float" && kind != "spectrum")
      throw Error("a texture is 'float' or 'spectrum', not " + quote(kind));
    values_.define_texture(name, kind == "spectrum", typed("texture"), still_transform());
  }
  void material() { state_.look.material = looks_.materials.add(typed("material")); }
  void make_named_material() {
    const std::string name = tokens_->quoted();
    looks_.materials.define(name, with_named_type("material"));
  }
  void named_material() { state_.look.material = &looks_.materials.named(tokens_->quoted(), place_); }
  void make_named_medium() {
    const std::string name = tokens_->quoted();
    looks_.define_medium(name, with_named_type("medium"), still_transform());
  }
  void medium_interface() {
    state_.look.inside = state_.look.outside = looks_.medium_named(tokens_->quoted(), place_);
    if (tokens_->is_at_string()) state_.look.outside = looks_.medium_named(tokens_->quoted(), place_);
  }
  void area_light() {
    state_.look.light = looks_.add_light(typed("light"));
    importer_.report_unread(parameters_);
  }
  void light() {
    add_light(typed("light"), still_transform(), values_, scene_);
    importer_.report_unread(parameters_);
  }

  // Shapes.

  NodeList& holder() { return open_object_ != nullptr ? object_ : world_; }

  /// From its own space to where the state puts it.
  void place(Node& node) const {
    if (state_.transforms[0] == state_.transforms[1]) {
      node.transform = interchange::checked(state_.transforms[0] * node.transform);
      return;
    }
    std::vector<Transform> keys = options_->while_open(state_.transforms);
    for (const Transform& key : keys) interchange::checked(key * node.transform);
    node = {.transform = keys.front(),
            .children = {std::make_shared<Node>(std::move(node))},
            .trajectory = std::make_shared<Trajectory>(Trajectory{keys})};
  }

  Look look_of(const Parameters& own, const Node& node) {
    Look look = state_.look;
    if (look.light != nullptr && open_object_ != nullptr)
      importer_.warn(place_, "a lamp inside an object lights the scene here, which it does not in pbrt");
    if (!look.parts_media()) look.inside = look.outside = nullptr;
    if (const Parameter* alpha = own.find("alpha"); alpha != nullptr && alpha->type == "texture") {
      look.alpha_texture = alpha->word();
    } else if (alpha != nullptr) {
      look.alpha = static_cast<float>(alpha->number());
    }
    if (look.light == nullptr || !look.light->power) return look;
    importer_.finish_files();
    // Each triangle or patch is a light of its own, with all of that power.
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    const Parameter* indices = own.find("indices");
    const size_t patches = indices != nullptr ? indices->numbers.size() / 4 : 1;
    const double area =
        mesh == nullptr
            ? interchange::area_of(node)
            : interchange::area_of({.transform = state_.transforms[0], .shape = *mesh}) /
                  static_cast<double>(own.type == "bilinearmesh" ? patches : (*mesh)->face_count());
    const double brightness =
        *look.light->power / (std::numbers::pi * area * (look.light->is_two_sided ? 2 : 1));
    look.brightness = brightness < kMaxCoordinate ? static_cast<float>(brightness) : 0;
    return look;
  }

  void shape() {
    const Parameters& own = typed("shape");
    Node node = make_shape(own, state_.transforms[0], state_.is_reversed, values_);
    const Look look = look_of(own, node);
    importer_.report_unread(own);
    if (std::holds_alternative<std::monostate>(node.shape)) return;
    MaterialPtr material = looks_.material_for(look, place_);
    place(node);
    const bool is_listed_mesh = own.type == std::string_view("trianglemesh");
    const bool follows_one = std::exchange(holder().ends_in_listed_mesh, is_listed_mesh);
    if (joins_last(node, material, is_listed_mesh && follows_one)) return;
    // A medium's grids lie in the world.
    if (look.parts_media()) node = {.children = {std::make_shared<Node>(std::move(node))}};
    node.material = std::move(material);
    holder().nodes.push_back(std::make_shared<Node>(std::move(node)));
    check_limit(++holder().placements, kMaxPlacements, "shapes");
  }

  /// Adds a piece of a curve or of a mesh to the shape before it, if it can.
  bool joins_last(const Node& node, const MaterialPtr& material, bool are_listed_meshes) {
    if (holder().nodes.empty()) return false;
    const Node& last = *holder().nodes.back();
    if (last.material != material || last.shape.index() != node.shape.index() ||
        last.transform != node.transform)
      return false;
    // No one else has it yet, and it was not made constant.
    if (const auto* curve = std::get_if<Shared<Curve>>(&last.shape))
      return extend_curve(*std::const_pointer_cast<Curve>(*curve), *std::get<Shared<Curve>>(node.shape));
    const auto* mesh = std::get_if<MeshPtr>(&last.shape);
    return mesh != nullptr && are_listed_meshes &&
           extend_mesh(*std::const_pointer_cast<Mesh>(*mesh), *std::get<MeshPtr>(node.shape));
  }

  void object_begin() {
    const std::string name = tokens_->quoted();
    if (open_object_ != nullptr) throw Error("an object cannot be defined inside another");
    begin();
    open_object_ = &objects_[name];
    if (std::exchange(open_object_->is_defined, true))
      throw Error("the object " + quote(name) + " is defined twice");
    open_object_->node->name = name;
  }
  void object_end() {
    end();
    open_object_->node->children = std::move(object_.nodes);
    open_object_->placements = std::exchange(object_, {}).placements;
    open_object_ = nullptr;
  }
  void object_instance() {
    if (open_object_ != nullptr) throw Error("an object cannot hold an instance");
    Object& object = objects_[tokens_->quoted()];
    if (object.uses++ == 0) object.place = place_;
    Node node{.children = {object.node}};
    place(node);
    world_.nodes.push_back(std::make_shared<Node>(std::move(node)));
    check_limit(world_.nodes.size(), kMaxPlacements, "instances");
  }

  Importer importer_;
  Values values_;
  Looks looks_;
  std::optional<Options> options_;
  Scene scene_{.root = nullptr};

  Tokenizer* tokens_ = nullptr;
  /// Of the directive that is being read.
  std::string_view directive_;
  Place place_;
  Parameters parameters_;

  GraphicsState state_;
  std::vector<Saved> saved_;
  std::map<std::string, TransformPair> systems_;
  const MediumName* camera_medium_ = nullptr;
  bool is_in_world_ = false;
  NodeList world_, object_;
  std::map<std::string, Object> objects_;
  Object* open_object_ = nullptr;
};

std::span<const SceneReader::Directive> SceneReader::directives() {
  using R = SceneReader;
  // The commonest come first.
  static constexpr auto kAll = std::to_array<Directive>({{"Shape", &R::shape},
                                                         {"AttributeBegin", &R::begin},
                                                         {"AttributeEnd", &R::end},
                                                         {"Translate", &R::translate},
                                                         {"ObjectInstance", &R::object_instance},
                                                         {"ConcatTransform", &R::concat_transform},
                                                         {"Transform", &R::transform},
                                                         {"NamedMaterial", &R::named_material},
                                                         {"Scale", &R::scale},
                                                         {"Rotate", &R::rotate},
                                                         {"Material", &R::material},
                                                         {"MakeNamedMaterial", &R::make_named_material},
                                                         {"Texture", &R::texture},
                                                         {"AreaLightSource", &R::area_light},
                                                         {"LightSource", &R::light},
                                                         {"ObjectBegin", &R::object_begin},
                                                         {"ObjectEnd", &R::object_end},
                                                         {"TransformBegin", &R::begin},
                                                         {"TransformEnd", &R::end},
                                                         {"Identity", &R::identity},
                                                         {"LookAt", &R::look_at},
                                                         {"CoordinateSystem", &R::coordinate_system},
                                                         {"CoordSysTransform", &R::use_coordinate_system},
                                                         {"ActiveTransform", &R::active_transform},
                                                         {"TransformTimes", &R::transform_times},
                                                         {"ReverseOrientation", &R::reverse_orientation},
                                                         {"Attribute", &R::attribute},
                                                         {"ColorSpace", &R::color_space},
                                                         {"MakeNamedMedium", &R::make_named_medium},
                                                         {"MediumInterface", &R::medium_interface},
                                                         {"Include", &R::include},
                                                         {"Import", &R::import_file},
                                                         {"Camera", &R::option},
                                                         {"Film", &R::option},
                                                         {"PixelFilter", &R::option},
                                                         {"Sampler", &R::option},
                                                         {"Integrator", &R::option},
                                                         {"Accelerator", &R::option},
                                                         {"Option", &R::global_option},
                                                         {"WorldBegin", &R::world_begin},
                                                         {"WorldEnd", &R::world_end}});
  return kAll;
}

}  // namespace
}  // namespace raywright::pbrt

raywright::Scene raywright::read_pbrt(ModelFile file) {
  return pbrt::SceneReader(std::move(file)).finish();
}
