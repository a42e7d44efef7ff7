#include "io/gltf/motion.h"

#include <algorithm>
#include <numeric>

#include "io/gltf/accessor.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

/// The shares of two unit quaternions on the shorter arc between them (Shoemake 1985, "Animating rotation
/// with quaternion curves").
std::pair<double, double> arc_shares(std::span<const float> from, std::span<const float> to, double along) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const auto share = [&](double part) {
    return angle < 1e-6 ? part : std::sin(part * angle) / std::sin(angle);
  };
  return {share(1 - along), std::copysign(share(along), cosine)};
}

Vec3d vector_of(const Json& numbers, double fallback) {
  const auto [x, y, z] = numbers.numbers<3>({fallback, fallback, fallback});
  return {x, y, z};
}

size_t count_morph_targets(const Json& node) {
  size_t count = 0;
  if (!node["mesh"]) return count;
  for (const Json& primitive : node["mesh"].follow("meshes")["primitives"].items())
    count = std::max(count, primitive["targets"].size());
  return count;
}

Track::Interpolation interpolation_of(const Json& name) {
  if (name.text("LINEAR") == "LINEAR") return Track::Interpolation::kLinear;
  if (name.text() == "STEP") return Track::Interpolation::kStep;
  if (name.text() == "CUBICSPLINE") return Track::Interpolation::kCubic;
  name.fail("must be LINEAR, STEP or CUBICSPLINE");
}

void read_keys(Document& document, const Json& sampler, Track& track, LimitCounter& allowance) {
  const Accessor times(document, sampler["input"], 1);
  const size_t values = times.size() * (track.interpolation == Track::Interpolation::kCubic ? 3 : 1);
  allowance.spend(values);
  allowance.spend(values * (track.width - 1));
  // Each weight is an element of its own.
  const size_t element_width = track.property == Track::Property::kWeights ? 1 : track.width;
  const Accessor output(document, sampler["output"], element_width, values * track.width / element_width);
  for (size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times.raw(i)) || (i > 0 && times.raw(i) < track.times.back()))
      sampler["input"].fail("must be times that rise");
    track.times.push_back(times.raw(i));
  }
  track.numbers.resize(values * track.width);
  for (size_t i = 0; i < track.numbers.size(); ++i)
    track.numbers[i] = static_cast<float>(output.at(i / element_width, i % element_width));
}

/// The property that a channel changes. Its owner is the first thing on the way that is in a list.
struct ChannelTarget {
  std::vector<std::string> steps{};
  /// The way to that list, and from the owner on.
  std::string list{}, rest{};
  std::optional<size_t> owner{};
};

/// A plain channel is read as the pointer that means the same.
ChannelTarget target_of(const Json& channel) {
  const Json source = channel["target"];
  const std::string_view path = source["path"].text();
  ChannelTarget target;
  if (path == "pointer") {
    target.steps = Json::steps_of(source.extension("KHR_animation_pointer")["pointer"].text(""));
  } else if (source["node"]) {
    target.steps = {"nodes", std::to_string(source["node"].index_in("nodes")), std::string(path)};
  }
  for (const std::string& step : target.steps) {
    const std::optional<size_t> index = index_of_step(step);
    if (target.owner) {
      target.rest += "/" + step;
    } else if (index) {
      target.owner = index;
    } else {
      target.list += "/" + step;
    }
  }
  return target;
}

/// Without its keys. Its width is 0 if there is nothing to change.
std::optional<Track> node_track(const Json& node, const ChannelTarget& target) {
  using enum Track::Property;
  const size_t index = *target.owner;
  if (!node) return std::nullopt;
  if (target.rest == "/translation") return Track{index, kTranslation, 3};
  if (target.rest == "/rotation") return Track{index, kRotation, 4};
  if (target.rest == "/scale") return Track{index, kScale, 3};
  if (target.rest == "/extensions/KHR_node_visibility/visible") return Track{index, kVisible, 1};
  if (target.rest == "/weights") return Track{index, kWeights, count_morph_targets(node)};
  const std::optional<size_t> weight = index_of_step(target.steps.back());
  if (target.rest == "/weights/" + target.steps.back() && weight && *weight < count_morph_targets(node))
    return Track{index, kWeights, 1, *weight};
  return std::nullopt;
}

/// Likewise. Nothing if the target is of no kind that can be changed.
std::optional<Track> track_for(Document& document, const ChannelTarget& target, const Json& sampler) {
  using enum Track::Property;
  if (!target.owner || target.rest.empty()) return std::nullopt;
  if (target.list == "/nodes") return node_track(document.root()["nodes"].item(*target.owner), target);
  const auto any_property = [&](Track::Property kind) {
    return Track{*target.owner, kind, Accessor(document, sampler["output"], 1).width(), 0, target.steps};
  };
  if (target.list == "/materials") return any_property(kMaterial);
  if (target.list == "/extensions/KHR_lights_punctual/lights") return any_property(kLight);
  if (target.list == "/cameras") return any_property(kCamera);
  return std::nullopt;
}

/// Each of the track's numbers, at its greatest among the keys.
std::vector<double> greatest_value(const Track& track) {
  std::vector<double> greatest = track.value_at(track.times.front());
  for (const double time : track.times)
    std::ranges::transform(greatest, track.value_at(time), greatest.begin(), std::ranges::max);
  return greatest;
}

void add_tracks(Document& document, const Json& animation, std::vector<Track>& tracks,
                LimitCounter& allowance) {
  for (const Json& channel : animation["channels"].items()) {
    const ChannelTarget target = target_of(channel);
    // The first belongs to an extension, of which the warning tells, and the second to some other program.
    if (target.steps.empty() || std::ranges::count(target.steps, "extras") > 0) continue;
    const Json sampler = animation["samplers"].item(channel["sampler"].index_in(animation["samplers"]));
    if (std::optional<Track> track = track_for(document, target, sampler)) {
      if (track->width == 0) continue;
      track->interpolation = interpolation_of(sampler["interpolation"]);
      read_keys(document, sampler, *track, allowance);
      if (track->times.empty()) continue;
      if (track->is_of_node() || document.write(track->steps, greatest_value(*track))) {
        tracks.push_back(std::move(*track));
        continue;
      }
    }
    document.leave_out("animations of properties that the file lacks, or that cannot change");
  }
}

}  // namespace

Pose Pose::of(const Json& node) {
  Pose pose{vector_of(node["translation"], 0), node["rotation"].numbers<4>({0, 0, 0, 1}),
            vector_of(node["scale"], 1)};
  pose.visible = node.extension("KHR_node_visibility")["visible"].flag(true);
  if (node["matrix"]) {
    const auto m = node["matrix"].numbers<16>({});
    const Transform matrix{
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    // Some exporters write an idle matrix beside the others.
    if (matrix != Transform{}) pose.matrix = matrix;
  }
  if (!node["mesh"]) return pose;
  for (const Json& weight : (node["weights"] ? node : node["mesh"].follow("meshes"))["weights"].items())
    pose.weights.push_back(weight.number());
  return pose;
}

Transform Pose::transform() const {
  if (matrix) return *matrix;
  const Vec3d axis{rotation[0], rotation[1], rotation[2]};
  const double real = rotation[3], norm = dot(axis, axis) + real * real;
  const auto turned = [&](Vec3d v) {
    return norm > 0 ? v + cross(axis, cross(axis, v) + v * real) * (2 / norm) : v;
  };
  return {turned({scale.x, 0, 0}), turned({0, scale.y, 0}), turned({0, 0, scale.z}), translation};
}

std::vector<double> Track::value_at(double seconds) const {
  const bool cubic = interpolation == Interpolation::kCubic;
  // `slope` is -1 or 1 for those into and out of a key.
  const auto key = [&](size_t index, int slope = 0) {
    return std::span(numbers).subspan((cubic ? 3 * index + 1 + slope : index) * width, width);
  };
  const size_t next = std::ranges::upper_bound(times, seconds) - times.begin();
  const size_t last = std::max<size_t>(next, 1) - 1;
  std::vector<double> value(key(last).begin(), key(last).end());
  if (next == 0 || next == times.size() || interpolation == Interpolation::kStep) return value;

  // Written as changes to the earlier value, so that what holds still does so exactly.
  const double span = times[next] - times[last], t = (seconds - times[last]) / span;
  if (property == Property::kRotation && !cubic && !std::ranges::equal(key(last), key(next))) {
    const auto [from, to] = arc_shares(key(last), key(next), t);
    for (size_t i = 0; i < value.size(); ++i) value[i] = from * value[i] + to * key(next)[i];
    return value;
  }
  for (size_t i = 0; i < value.size(); ++i) {
    value[i] += (key(next)[i] - value[i]) * (cubic ? t * t * (3 - 2 * t) : t);
    if (cubic) value[i] += span * t * (1 - t) * (key(last, 1)[i] * (1 - t) - key(next, -1)[i] * t);
  }
  return value;
}

void Track::apply(double seconds, Pose& pose) const {
  const std::vector<double> value = value_at(seconds);
  if (property < Property::kWeights) pose.matrix.reset();
  switch (property) {
    case Property::kTranslation: pose.translation = {value[0], value[1], value[2]}; break;
    case Property::kRotation: std::ranges::copy(value, pose.rotation.begin()); break;
    case Property::kScale: pose.scale = {value[0], value[1], value[2]}; break;
    case Property::kWeights:
      pose.weights.resize(std::max(pose.weights.size(), first_weight + width));
      std::ranges::copy(value, &pose.weights[first_weight]);
      break;
    default: pose.visible = value[0] != 0;
  }
}

std::vector<Track> read_tracks(Document& document, std::optional<size_t> animation) {
  const Json animations = document.root()["animations"];
  LimitCounter allowance(kMaxKeyNumbers, "numbers in keyframes");
  std::vector<Track> tracks;
  if (animation) {
    add_tracks(document, animations.item(*animation), tracks, allowance);
    return tracks;
  }
  using Owner = std::pair<std::string, size_t>;
  std::set<Owner> changed;
  for (const Json& candidate : animations.items()) {
    std::set<Owner> owners;
    for (const Json& channel : candidate["channels"].items()) {
      if (const ChannelTarget target = target_of(channel); target.owner)
        owners.emplace(target.list, *target.owner);
    }
    if (std::ranges::any_of(owners, [&](const Owner& owner) { return changed.contains(owner); })) continue;
    changed.merge(owners);
    add_tracks(document, candidate, tracks, allowance);
  }
  return tracks;
}

}  // namespace raywright::gltf
