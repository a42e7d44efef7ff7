#include "io/gltf/motion.h"

#include <algorithm>
#include <numeric>

#include "io/gltf/accessor.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

using Numbers = std::vector<double>;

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

Numbers value_at(const Track& track, double seconds) {
  const bool cubic = track.interpolation == Track::Interpolation::kCubic;
  // `slope` is -1 or 1 for those into and out of a key.
  const auto key = [&](size_t index, int slope = 0) {
    return std::span(track.numbers)
        .subspan((cubic ? 3 * index + 1 + slope : index) * track.width, track.width);
  };
  const size_t next = std::ranges::upper_bound(track.times, seconds) - track.times.begin();
  const size_t last = std::max<size_t>(next, 1) - 1;
  Numbers value(key(last).begin(), key(last).end());
  if (next == 0 || next == track.times.size() || track.interpolation == Track::Interpolation::kStep)
    return value;

  // Written as changes to the earlier value, so that what holds still does so exactly.
  const double span = track.times[next] - track.times[last], t = (seconds - track.times[last]) / span;
  if (track.property == Track::Property::kRotation && !cubic && !std::ranges::equal(key(last), key(next))) {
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

void add_tracks(Document& document, const Json& animation, std::vector<Track>& tracks,
                LimitCounter& allowance) {
  constexpr std::array<std::string_view, 4> kPaths{"translation", "rotation", "scale", "weights"};
  for (const Json& channel : animation["channels"].items()) {
    const Json node = channel["target"]["node"];
    const size_t path = std::ranges::find(kPaths, channel["target"]["path"].text()) - kPaths.begin();
    // Those belong to an extension, of which the warning tells.
    if (!node || path == kPaths.size()) continue;
    const Json sampler = animation["samplers"].item(channel["sampler"].index_in(animation["samplers"]));
    Track track{node.index_in("nodes"), static_cast<Track::Property>(path),
                interpolation_of(sampler["interpolation"]), 3};
    if (track.property == Track::Property::kRotation) track.width = 4;
    if (track.property == Track::Property::kWeights) track.width = count_morph_targets(node.follow("nodes"));
    if (track.width == 0) continue;
    read_keys(document, sampler, track, allowance);
    if (!track.times.empty()) tracks.push_back(std::move(track));
  }
}

}  // namespace

Pose Pose::of(const Json& node) {
  Pose pose{vector_of(node["translation"], 0), node["rotation"].numbers<4>({0, 0, 0, 1}),
            vector_of(node["scale"], 1)};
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

void Track::apply(double seconds, Pose& pose) const {
  Numbers value = value_at(*this, seconds);
  if (property != Property::kWeights) pose.matrix.reset();
  switch (property) {
    case Property::kTranslation: pose.translation = {value[0], value[1], value[2]}; break;
    case Property::kRotation: std::ranges::copy(value, pose.rotation.begin()); break;
    case Property::kScale: pose.scale = {value[0], value[1], value[2]}; break;
    case Property::kWeights: pose.weights = std::move(value); break;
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
  std::set<size_t> moved;
  for (const Json& candidate : animations.items()) {
    std::set<size_t> nodes;
    for (const Json& channel : candidate["channels"].items()) {
      if (const Json node = channel["target"]["node"]) nodes.insert(node.whole());
    }
    if (std::ranges::any_of(nodes, [&](size_t node) { return moved.contains(node); })) continue;
    moved.merge(nodes);
    add_tracks(document, candidate, tracks, allowance);
  }
  return tracks;
}

}  // namespace raywright::gltf
